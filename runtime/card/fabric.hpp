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

private:
    struct Link {
        Cycle free = 0;
        // The packet that last took it, and when: a multicast's branches share their stem.
        uint64_t packet = 0;
        Cycle entered = 0;
    };
    struct Router {
        Cycle from_node = 0, to_node = 0;  // when each is next free
        std::array<Link, 2> links;         // along x, along y
    };

    Router& router_at(Coordinates place, uint32_t noc) { return routers_[noc][place.y][place.x]; }
    // When the packet's first byte comes out at the far end.
    Cycle cross(Node from, Node to, uint32_t noc, Cycle flits, Cycle start, bool is_write);

    std::array<std::array<std::array<Router, kNocWidth>, kNocHeight>, kNocs> routers_{};
    std::array<Cycle, kBanks> banks_{};
    uint64_t packets_ = 0;
};

}  // namespace km
