// When bytes get where they are going. Ports, links and DRAM banks each serve one packet at a
// time, so a transfer is as slow as the busiest thing on its route.
#pragma once

#include <array>
#include <span>

#include "card/chip.hpp"

namespace km {

class Fabric {
public:
    struct Passage {
        Cycle sent;      // its last byte has left the sender
        Cycle landed;    // everywhere
        Cycle answered;  // every acknowledgement is back
    };

    // When the last byte reaches the core that asked.
    Cycle read(Node reader, Node source, uint32_t noc, uint32_t bytes, Cycle issued);
    // To one node, or as a multicast to several.
    Passage write(Node writer, std::span<const Node> targets, uint32_t noc, uint32_t bytes,
                  Cycle issued);
    // When a multicast may leave: every router on its way must first have promised it a channel.
    Cycle claim_path(Node writer, std::span<const Node> targets, uint32_t noc, uint32_t bytes,
                     Cycle issued);

    // For how many cycles before `end` the busiest link or port of a NoC has carried flits.
    Cycle busiest(uint32_t noc, Cycle end) const;
    void count_afresh();

private:
    struct Way {
        Cycle free = 0;
        Cycle carried = 0;

        // Takes a turn, which may be longer than its flits, and returns when it begins.
        Cycle take(Cycle earliest, Cycle flits, Cycle lost = 0);
    };
    struct Link : Way {
        // The packet that last took it, and when: a multicast's branches share their stem.
        uint64_t packet = 0;
        Cycle entered = 0;
    };
    struct Router {
        Way from_node, to_node;
        Cycle claimed = 0;          // until when a multicast holds it
        std::array<Link, 2> links;  // along x, along y
    };

    Router& router_at(Coordinates place, uint32_t noc) { return routers_[noc][place.y][place.x]; }
    // When the packet's first byte comes out at the far end.
    Cycle cross(Node from, Node to, uint32_t noc, Cycle flits, Cycle start, bool is_write);

    std::array<std::array<std::array<Router, kNocWidth>, kNocHeight>, kNocs> routers_{};
    std::array<Cycle, kBanks> banks_{};
    uint64_t packets_ = 0;
};

}  // namespace km
