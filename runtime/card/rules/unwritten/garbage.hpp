// Where a run's garbage lies and where it came from, and the findings about it.
#pragma once

#include "card/machine.hpp"
#include "card/rules/unwritten/shadow.hpp"

namespace km::unwritten {

extern const Rule kUsed, kAddedOnto, kUnfilledPage, kUnwrittenDest;

struct Origin {
    uint32_t buffer = 0;  // where nobody wrote
    Site pushed = kNoSite;
    bool unfilled = false;  // its page had nothing else, so it is no padding
    // Once something has computed with it, it is padding no longer.
    Site computed = kNoSite;
    uint32_t core = 0;
    Role role = kReader;
    // Set if that place unpacked a whole tile of it, from this buffer. That is then what is named.
    std::optional<uint32_t> unpacked_from;

    auto operator<=>(const Origin&) const = default;
};

class Garbage {
public:
    explicit Garbage(Machine& machine) : machine_(machine) {}

    // At first every buffer is garbage. The host has written everything else that may be used.
    Shadow& l1(uint32_t core) { return l1_[core] ? *l1_[core] : make_l1(core); }
    Shadow& of(Node node) { return node.kind == Node::kCore ? l1(node.index) : banks_[node.index]; }

    Origin origin(OriginId id) const { return origins_[id]; }
    // The same garbage, once this place has computed with it. The first such place is kept.
    OriginId computed(OriginId id, Place place);
    // Likewise, for a tile of which nothing has been written.
    OriginId unpacked(OriginId id, Place place, uint32_t buffer);
    void note_push(Cpu& cpu, const BufferSpec& buffer, Range page);

    // The garbage in bytes that are being copied, as it is now.
    Stretches take_from(Node node, Range bytes);
    // Puts garbage there. If that is in a tensor, all but padding is named.
    void deliver(Node node, const Stretch& stretch, Place writer);
    // A buffer on a tensor may hold a step on the way, so only what stays there is judged.
    void note_pack(Cpu& cpu, const BufferSpec& buffer);

    // "buffer 3 that nothing has written".
    std::string source_of(OriginId id) const;
    void name(const Rule& rule, Place place, std::string message, OriginId id = kClean,
              std::vector<Related> related = {});
    void name_unfilled(Place unpack, uint32_t buffer, OriginId id);
    // Bytes that are used too early also look unwritten. So findings wait until the command has
    // ended, and are dropped if a race or an error explains them better.
    void report();

private:
    Shadow& make_l1(uint32_t core);
    // Null for the part of a shard that is beyond its tensor's edge.
    const Tensor* tensor_at(Location location) const;
    void name_result(const Tensor& tensor, OriginId id, Site writer);
    void judge_packed();
    bool is_unfilled(Range bytes, const Stretches& found) const;
    OriginId id_of(const Origin& origin, OriginId if_full);

    Machine& machine_;
    std::array<std::unique_ptr<Shadow>, kCores> l1_;
    std::array<Shadow, kBanks> banks_;
    std::vector<Origin> origins_{1};
    std::map<Origin, OriginId> ids_;
    std::set<std::pair<uint32_t, Site>> named_;
    std::vector<Finding> waiting_;
    std::map<std::pair<uint32_t, uint32_t>, Site> packed_;  // by core and buffer
};

}  // namespace km::unwritten
