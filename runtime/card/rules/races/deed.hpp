// One access to memory, as the search for races remembers it.
#pragma once

#include "card/findings.hpp"
#include "card/rules/races/causality.hpp"

namespace km::races {

// A core's L1, a DRAM bank, or a cluster's own memory.
struct Space {
    static constexpr uint32_t kAll = kCores + kBanks + x280::kClusters;

    static Space of(Node node) { return {node.index + (node.kind == Node::kBank ? kCores : 0)}; }
    static Space of_cluster(uint32_t number) { return {kCores + kBanks + number}; }
    bool is_l1() const { return index < kCores; }
    bool is_dram() const { return !is_l1() && index < kCores + kBanks; }
    Node node() const { return is_l1() ? Node::core(index) : Node::bank(index - kCores); }

    uint32_t index = 0;
};

// The accesses that one line of a CPU makes in one stretch are one deed.
struct Deed {
    enum Kind : uint8_t {
        kLoad,
        kUnpack,
        kSend,       // a NoC write takes its source
        kFetch,      // a NoC read takes its source
        kIncrement,  // it races only with a load that takes the count as data
        kFlush,      // a thread's store leaves its cache, which only kernels notice
        kStore,
        kPack,
        kFill,     // a NoC read fills its destination
        kDeliver,  // a NoC write fills its destination
    };

    bool writes() const { return kind >= kStore; }
    bool is_transfer() const { return flight != nullptr; }
    bool is_on_its_way() const { return flight && flight->transfer && flight->issued == begun; }
    bool is_by(const Place& other) const {
        return place.core == other.core && place.role == other.role;
    }
    template <typename Knower>
    bool is_known_to(const Knower& knower) const {
        if (knower.knows(done)) return true;
        if (!is_transfer()) return false;
        const auto counts_it = [&](Slot slot) {
            return slot.index && knower.knows({slot, done.count});
        };
        return (stream && counts_it(stream->seen)) || counts_it(slot_of_id());
    }
    // Deeds of one series are known to be over in the order in which they began.
    std::pair<uint32_t, const Tagged*> series() const { return {done.slot.index, tagged}; }
    Slot slot_of_id() const {
        if (kind == kSend) return is_posted ? tagged->posted_sent : tagged->sent;
        return kind != kDeliver ? tagged->read : is_posted ? Slot{} : tagged->landed;
    }

    Kind kind = kLoad;
    uint8_t noc : 1 = 0;
    bool is_posted : 1 = false;
    bool is_blamed = false;  // a missing barrier after it has been reported
    uint8_t spacing = 0;     // if not 0, each further word was used by an instruction this far on
    uint32_t bytes = 0;
    uint32_t address = 0;  // where it began; for a transfer, at the far end
    Moment begun;          // by its CPU
    Moment done;
    Place place;
    uint64_t command = 0;
    // Only a transfer has a flight and an id, and only a write's far end a stream.
    const Flight* flight = nullptr;
    const Tagged* tagged = nullptr;
    Stream* stream = nullptr;
};

}  // namespace km::races
