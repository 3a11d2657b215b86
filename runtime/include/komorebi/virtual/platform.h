// All that komorebi/device/ needs beyond tt-metal's calls. Every wait here parks the CPU.
#pragma once

#include "komorebi/device/km_command.hpp"
#include "komorebi/device/km_marks.hpp"
#include "komorebi/virtual/kernel_common.h"

namespace km::platform {

using detail::call;

FORCE_INLINE uint32_t core() { return detail::core_number; }
FORCE_INLINE void spin(uint32_t cycles) { call(abi::kSpin, cycles); }
FORCE_INLINE uint32_t wall() { return call(abi::kClock); }

// False once the run ends.
FORCE_INLINE bool take_command(km_command_t& command) {
    return call(abi::kTakeCommand, reinterpret_cast<uintptr_t>(&command));
}
FORCE_INLINE void finish_command(bool report, uint32_t result) {
    call(abi::kFinishCommand, report, result);
}
// Refuses a bad request and ends this core's kernels. The numbers are for the report.
FORCE_INLINE bool give_up(const char* where, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0) {
    call(abi::kGiveUp, reinterpret_cast<uintptr_t>(where), a, b, c);
    return false;
}
FORCE_INLINE void mark(detail::Mark what, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0) {
    call(abi::kMark, what, a, b, c);
}

// These give up, and return false, after `limits` times the run's wait limit. `where` names the
// wait in the record of that.
FORCE_INLINE uint32_t at_least_one(uint32_t limits) { return limits ? limits : 1; }
FORCE_INLINE bool wait_room(uint32_t cb, uint32_t pages, uint32_t limits) {
    return call(abi::kReserve, cb, pages, at_least_one(limits));
}
FORCE_INLINE bool wait_data(uint32_t cb, uint32_t pages, uint32_t limits) {
    return call(abi::kWaitFront, cb, pages, at_least_one(limits));
}
FORCE_INLINE bool wait_at_least(uint32_t address, uint32_t value, uint32_t limits,
                                const char* where = nullptr) {
    return call(abi::kWaitWord, address, value, abi::kAtLeast, at_least_one(limits),
                reinterpret_cast<uintptr_t>(where));
}
// Until one of `count` words is not as in `seen`; with `cycles`, for no longer than that.
FORCE_INLINE bool wait_change(uint32_t address, const uint32_t* seen, uint32_t count,
                              const char* where, uint32_t cycles = 0) {
    return call(abi::kWaitChange, address, reinterpret_cast<uintptr_t>(seen), count,
                reinterpret_cast<uintptr_t>(where), cycles);
}

// The modelled time of a batch of routed messages, at the sender and at the receiver.
FORCE_INLINE void time_turn() { call(abi::kTakeTurn); }
FORCE_INLINE void time_binning(uint32_t words) { call(abi::kBinWords, words); }
FORCE_INLINE void time_fetching() { call(abi::kFetchBatch); }

// For a kernel that polls several buffers: note the moves, poll, and if none was ready, wait.
FORCE_INLINE uint32_t buffer_moves() { return call(abi::kBufferMoves); }
FORCE_INLINE bool wait_buffer_move(uint32_t seen, uint32_t cb, uint32_t pages, bool for_room,
                                   const char* where = nullptr) {
    return call(abi::kWaitBufferChange, cb, pages, for_room, seen,
                reinterpret_cast<uintptr_t>(where));
}
// Pushed and not yet popped.
FORCE_INLINE uint32_t buffer_full_pages(uint32_t cb) { return call(abi::kFullPages, cb); }

FORCE_INLINE uint32_t buffer_address(uint32_t cb) {
    return call(abi::kBufferField, cb, abi::kBufferAddress);
}
FORCE_INLINE uint32_t buffer_page_bytes(uint32_t cb) {
    return call(abi::kBufferField, cb, abi::kBufferPageBytes);
}
FORCE_INLINE uint32_t buffer_pages(uint32_t cb) {
    return call(abi::kBufferField, cb, abi::kBufferPages);
}
// None if no tensor starts there.
FORCE_INLINE uint32_t tensor_pages(uint32_t address) { return call(abi::kTensorPages, address); }
constexpr uint32_t port_address(uint32_t port) {
    return abi::kPortBase + port * abi::kSemaphoreStride;
}
// L1 words for broadcast and routed messages. They are zero at load.
constexpr uint32_t kLibraryBytes = abi::kLibraryBytes;
constexpr uint32_t library_address() { return abi::kLibraryBase; }

#if !defined(COMPILE_FOR_TRISC)
constexpr uint32_t kCores = 120;
FORCE_INLINE uint64_t noc_address(uint32_t core, uint32_t address) {
    return get_noc_addr(abi::noc_x_of_column(core % 12), abi::noc_y_of_row(core / 12), address);
}
#endif

}  // namespace km::platform
