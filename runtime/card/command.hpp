// A command, as the dispatcher keeps it.
#pragma once

#include <array>
#include <cstdint>

#include "card/chip.hpp"

namespace km {

struct CommandRequest {
    uint32_t handler = 0;
    uint32_t first = 0;
    uint32_t count = 0;
    std::array<uint32_t, 10> words{};
    bool exclusive = false;
    bool wants_result = false;
    bool queued = false;  // the dispatcher chooses `first`
};

struct Command : CommandRequest {
    uint64_t handle = 0;
    uint32_t sequence = 0;  // from 1, in order of issue
    uint32_t slot = 0;
    Cycle issued = 0;
    Cycle completed = 0;
    uint32_t cores_left = 0;
    uint32_t result = 0;
    bool rejected = false;
    uint32_t cluster = 0;  // whose thread submitted it; 0 for the host

    Range cores() const { return Range::at(first, count); }
};

}  // namespace km
