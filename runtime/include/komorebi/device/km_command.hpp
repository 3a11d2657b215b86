// A command, as every kernel of its group receives it.
#pragma once

#include <stdint.h>

#define KM_HANDLER_NOP 0u
#define KM_HANDLER_USER_MAX 239u
#define KM_HANDLER_EXIT 255u
#define KM_FLAG_EXCLUSIVE 2u
#define KM_FLAG_RESULT 4u
#define KM_FLAG_QUEUE 8u

struct km_command_t {
    uint32_t sequence;
    uint32_t hdr;    // handler in bits 0-7, flags in 8-15, slot in 16-23
    uint32_t group;  // first core in bits 0-15, count in 16-31
    uint32_t a0, a1, a2, a3, a4, a5, a6, a7, a8, a9;
    uint32_t unused[3];
};
static_assert(sizeof(km_command_t) == 64);

namespace km {

constexpr uint32_t handler(const km_command_t& command) { return command.hdr & 0xFF; }
constexpr uint32_t first(const km_command_t& command) { return command.group & 0xFFFF; }
constexpr uint32_t count(const km_command_t& command) { return command.group >> 16; }

}  // namespace km
