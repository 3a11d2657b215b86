// One NoC transaction.
#pragma once

#include <optional>
#include <vector>

#include "card/core.hpp"
#include "card/memory.hpp"

namespace km {

// How a kernel came by a NoC address: from an accessor.
struct PageRequest {
    uint64_t noc_address = 0;
    uint32_t tensor_address = 0;
    uint32_t page = 0;
    uint32_t page_bytes = 0;
    bool in_dram = false;
    uint32_t mark = 0;  // a few bits that tell one way of sharding from another; 0 if unknown
};

struct Transfer {
    enum Kind : uint8_t { kRead, kWrite, kAtomic };

    uint64_t number = 0;  // from 1, in order of issue
    Kind kind = kRead;
    Cpu* cpu = nullptr;
    Site site = kNoSite;
    uint32_t noc = 0;
    uint32_t channel = 0;
    uint32_t id = 0;      // its transaction id
    bool posted = false;  // as asked: Blackhole acknowledges an atomic all the same
    bool one_packet = false;
    bool linked = false;
    // Of a `_with_state` call: no state was set, or this transfer has changed it since.
    bool state_unset = false;
    Site state_changed_at = kNoSite;

    uint32_t bytes = 0;
    std::optional<uint32_t> local;  // none when the request carries `value` itself
    uint32_t value = 0;
    uint32_t byte_enables = 0xF;  // as asked: to L1, Blackhole writes the whole word

    Coordinates place;  // of a multicast, the last corner
    uint64_t remote = 0;
    std::optional<PageRequest> page;
    std::vector<Node> nodes;  // what it really reaches

    bool multicast = false;
    bool loopback = false;
    Coordinates first_corner;
    uint32_t declared_destinations = 1;

    std::vector<uint8_t> payload;

    Range local_bytes() const { return local ? Range::at(*local, bytes) : Range{}; }
    Range remote_bytes() const { return Range::at(remote, bytes); }
};

}  // namespace km
