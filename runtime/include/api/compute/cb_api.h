// Circular buffers in a compute kernel: unpack waits and pops, pack reserves and pushes.
#pragma once

#include "komorebi/virtual/call.h"

#if !defined(COMPILE_FOR_TRISC)
#error "api/compute/ headers are for the compute kernel; a mover uses api/dataflow/dataflow_api.h"
#else
#include "api/compute/common_globals.h"

namespace ckernel {

FORCE_INLINE void cb_wait_front(uint32_t cb, uint32_t pages) {
    if constexpr (COMPILE_FOR_TRISC == 0) km::detail::call(km::abi::kWaitFront, cb, pages, 0);
}
FORCE_INLINE void cb_pop_front(uint32_t cb, uint32_t pages) {
    if constexpr (COMPILE_FOR_TRISC == 0) km::detail::call(km::abi::kPop, cb, pages);
}
FORCE_INLINE void cb_reserve_back(uint32_t cb, uint32_t pages) {
    if constexpr (COMPILE_FOR_TRISC == 2) km::detail::call(km::abi::kReserve, cb, pages, 0);
}
FORCE_INLINE void cb_push_back(uint32_t cb, uint32_t pages) {
    if constexpr (COMPILE_FOR_TRISC == 2) km::detail::call(km::abi::kPush, cb, pages);
}

namespace detail {

// All three CPUs return what unpack alone can work out.
FORCE_INLINE uint32_t told_by_unpack([[maybe_unused]] uint32_t word) {
#ifdef KM_UNPACK_ALONE
    asm(".error \"math has work\"");
#endif
    if constexpr (COMPILE_FOR_TRISC != 0) return mailbox_read(UnpackThreadId);
    mailbox_write(MathThreadId, word);
    mailbox_write(PackThreadId, word);
    return word;
}

FORCE_INLINE uint32_t address_at_front(uint32_t cb, uint32_t page) {
    if constexpr (COMPILE_FOR_TRISC != 0) return 0;
    const auto& buffer = get_local_cb_interface(cb);
    return (buffer.fifo_rd_ptr + page * buffer.fifo_page_size) * 16;
}

template <typename Value>
FORCE_INLINE Value value_at_front(uint32_t cb, uint32_t page, uint32_t index) {
    const auto* values = reinterpret_cast<volatile Value*>(address_at_front(cb, page));
    return told_by_unpack(COMPILE_FOR_TRISC == 0 ? values[index] : 0);
}

}  // namespace detail

FORCE_INLINE uint32_t get_tile_address(uint32_t cb, uint32_t page) {
    return detail::told_by_unpack(detail::address_at_front(cb, page));
}
// `word` counts four bytes at a time, whatever the buffer's format.
FORCE_INLINE uint32_t read_tile_value(uint32_t cb, uint32_t page, uint32_t word) {
    return detail::value_at_front<uint32_t>(cb, page, word);
}

}  // namespace ckernel

#endif
