#include "card/fabric.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "card/costs.hpp"

namespace km {
namespace {

// Takes a turn, and returns when it begins.
Cycle queue_at(Cycle& free, Cycle earliest, Cycle length) {
    const Cycle start = std::max(free, earliest);
    free = start + length;
    return start;
}

Cycle cycles_for(uint32_t bytes, Cycle rate) { return (bytes + rate - 1) / rate; }
Cycle flits_of(uint32_t bytes) { return 1 + cycles_for(bytes, cost::kLinkBytesPerCycle); }

Cycle unhindered(Node from, Node to, uint32_t noc) {
    return cost::kNocInterface + cost::kHop * hops(from, to, noc);
}

// NoC 0 goes along x and then y; NoC 1 along y and then x.
bool goes_along_y(Coordinates at, Coordinates end, uint32_t noc) {
    return noc == 0 ? at.x == end.x : at.y != end.y;
}

Coordinates next_on_route(Coordinates at, Coordinates end, uint32_t noc) {
    const bool along_y = goes_along_y(at, end, noc);
    uint32_t& moving = along_y ? at.y : at.x;
    const uint32_t around = along_y ? kNocHeight : kNocWidth;
    moving = (moving + (noc == 0 ? 1 : around - 1)) % around;
    return at;
}

}  // namespace

Cycle Fabric::Way::take(Cycle earliest, Cycle flits, Cycle lost) {
    carried += flits;
    return queue_at(free, earliest, flits + lost);
}

Cycle Fabric::busiest(uint32_t noc, Cycle end) const {
    // Packets are counted as they join the queue, and some may still be in it.
    const auto carried = [end](const Way& way) {
        return way.carried - std::min(way.carried, std::max(way.free, end) - end);
    };
    Cycle most = 0;
    for (const auto& row : routers_[noc]) {
        for (const Router& router : row) {
            most = std::max({most, carried(router.from_node), carried(router.to_node),
                             carried(router.links[0]), carried(router.links[1])});
        }
    }
    return most;
}

void Fabric::count_afresh() {
    for (auto& rows : routers_) {
        for (auto& row : rows) {
            for (Router& router : row) {
                router.from_node.carried = router.to_node.carried = 0;
                for (Link& link : router.links) link.carried = 0;
            }
        }
    }
}

// Each queue is joined at the time that an unhindered packet would reach it, so that a long wait
// in one does not leave the next standing idle.
Cycle Fabric::cross(Node from, Node to, uint32_t noc, Cycle flits, Cycle start, bool is_write) {
    Coordinates at = physical(from, noc);
    const Coordinates end = physical(to, noc);
    Cycle head = start;
    for (; at != end; at = next_on_route(at, end, noc), start += cost::kHop) {
        const bool along_y = goes_along_y(at, end, noc);
        Link& link = router_at(at, noc).links[along_y];
        if (std::exchange(link.packet, packets_) != packets_) {
            const bool merges = is_write && along_y == (noc == 0) && link.free > start + flits;
            const Cycle length = merges ? flits * 100 / cost::kMergedWritePercent : flits;
            link.entered = link.take(start, flits, length - flits);
        }
        head = std::max(head, link.entered) + cost::kHop;
    }
    return std::max(head, router_at(end, noc).to_node.take(start, flits)) + cost::kNocInterface;
}

Cycle Fabric::read(Node reader, Node source, uint32_t noc, uint32_t bytes, Cycle issued) {
    ++packets_;
    const Cycle flits = flits_of(bytes);
    const Cycle asked = issued + unhindered(reader, source, noc);
    if (source.kind == Node::kCore) {
        const Cycle leaves = router_at(physical(source, noc), noc).from_node.take(asked, flits);
        return leaves - asked + cross(source, reader, noc, flits, asked, false) + flits;
    }
    const Cycle in_bank = cycles_for(bytes, cost::kBankReadBytesPerCycle);
    const Cycle fetched = queue_at(banks_[source.index], asked, in_bank) + cost::kDramRead;
    return std::max(cross(source, reader, noc, flits, asked + cost::kDramRead, false) + flits,
                    fetched + in_bank + unhindered(source, reader, noc));
}

Fabric::Passage Fabric::write(Node writer, std::span<const Node> targets, uint32_t noc,
                              uint32_t bytes, Cycle issued) {
    ++packets_;
    const Cycle flits = flits_of(bytes);
    const Cycle leaves = router_at(physical(writer, noc), noc).from_node.take(issued, flits);
    const Cycle sent = leaves + flits;
    Passage passage{sent, sent, sent};
    for (const Node target : targets) {
        Cycle stored = cross(writer, target, noc, flits, leaves, true) + flits;
        if (target.kind == Node::kBank) {
            const Cycle in_bank = cycles_for(bytes, cost::kBankWriteBytesPerCycle);
            const Cycle earliest = leaves + unhindered(writer, target, noc);
            stored = std::max(stored, queue_at(banks_[target.index], earliest, in_bank) + in_bank);
        }
        passage.landed = std::max(passage.landed, stored);
        passage.answered = std::max(passage.answered, stored + unhindered(target, writer, noc));
    }
    return passage;
}

Cycle Fabric::claim_path(Node writer, std::span<const Node> targets, uint32_t noc, uint32_t bytes,
                         Cycle issued) {
    const Coordinates root = physical(writer, noc);
    std::vector<Router*> tree{&router_at(root, noc)};
    std::bitset<kNocWidth * kNocHeight> in_tree;
    Cycle furthest = 0;
    for (const Node target : targets) {
        furthest = std::max<Cycle>(furthest, hops(writer, target, noc));
        const Coordinates end = physical(target, noc);
        for (Coordinates at = root; at != end;) {
            at = next_on_route(at, end, noc);
            if (!in_tree[at.y * kNocWidth + at.x]) tree.push_back(&router_at(at, noc));
            in_tree[at.y * kNocWidth + at.x] = true;
        }
    }
    Cycle asked = issued;
    for (const Router* router : tree) asked = std::max(asked, router->claimed);
    const Cycle granted = asked + cost::kPathClaim + 2 * cost::kHop * furthest;
    for (Router* router : tree) router->claimed = granted + flits_of(bytes);
    return granted;
}

}  // namespace km
