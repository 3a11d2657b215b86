// Circular buffers in a compute kernel: unpack waits and pops, pack reserves and pushes.
#pragma once

#include "komorebi/virtual/call.h"

#if !defined(COMPILE_FOR_TRISC)
#error "api/compute/ headers are for the compute kernel; a mover uses api/dataflow/dataflow_api.h"
#else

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

}  // namespace ckernel

using namespace ckernel;
#endif
