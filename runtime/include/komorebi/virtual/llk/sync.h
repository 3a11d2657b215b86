// How the three compute CPUs wait for their units and for each other, below the level of
// tile_regs_wait and its kin. These are the only Tensix instructions that the virtual card takes.
#pragma once

namespace ckernel {

// The Tensix unit's own eight semaphores, which count from 0 to 15.
struct semaphore {
    // clang-format off
    static constexpr uint32_t FPU_SFPU = 0, MATH_PACK = 1, UNPACK_TO_DEST = 2,
        UNPACK_OPERAND_SYNC = 3, PACK_DONE = 4, UNPACK_SYNC = 5, UNPACK_MATH_DONE = 6, MATH_DONE = 7;
    // clang-format on
    static constexpr uint8_t NUM_SEMAPHORES = 8, SEMAPHORE_MAX_VALUE = 15;
    static constexpr uint16_t t6_sem(uint8_t index) { return 1 << index; }
};

struct p_stall {
    // What a stall waits for.
    static constexpr uint32_t NONE = 0, THCON = 1, UNPACK0 = 2, UNPACK1 = 4, UNPACK = 6, PACK0 = 8,
                              PACK = 8, MATH = 0x10, XMOV = 0x200, TRISC_CFG = 0x400, SFPU1 = 0x800,
                              WAIT_SFPU = 0x800, CFGEXU = 0x1000, ALL_THREAD_RES = 0x21f;
    // What it holds back until then.
    static constexpr uint32_t STALL_TDMA = 1, STALL_SYNC = 2, STALL_PACK = 4, STALL_UNPACK = 8,
                              STALL_XMOV = 0x10, STALL_THCON = 0x20, STALL_MATH = 0x40,
                              STALL_CFG = 0x80, STALL_SFPU = 0x100, STALL_THREAD = 0x1ff;
    // While a semaphore is so.
    static constexpr uint32_t STALL_ON_ZERO = 1, STALL_ON_MAX = 2;
};

}  // namespace ckernel

namespace km::detail {

FORCE_INLINE void await_units(uint32_t units) {
    if (units) call(abi::kAwaitUnits, units);
}

// MATH_PACK is the count of dest's parts that math has committed.
FORCE_INLINE void await_semaphores(uint32_t mask, uint32_t conditions) {
    using ckernel::p_stall, ckernel::semaphore;
    for (; mask; mask &= mask - 1) {
        const uint32_t index = __builtin_ctz(mask);
        const bool is_dest = index == semaphore::MATH_PACK;
        if (conditions & p_stall::STALL_ON_ZERO) {
            COMPILE_FOR_TRISC == 2 && is_dest ? call(abi::kWaitForMath)
                                              : call(abi::kTensixSemaphore, abi::kAwaitSome, index);
        }
        if (conditions & p_stall::STALL_ON_MAX) {
            COMPILE_FOR_TRISC == 1 && is_dest ? call(abi::kAcquire)
                                              : call(abi::kTensixSemaphore, abi::kAwaitRoom, index);
        }
    }
}

// What select_dest_half is given: the half that this CPU holds.
struct OwnDestHalf {};
enum DestOffsetRegister { kDestOffsetRegister };
// Each vector operation selects its CPU's half again, here as on a card.
FORCE_INLINE void select_dest_half(DestOffsetRegister, OwnDestHalf) {}

}  // namespace km::detail

namespace ckernel {

template <uint32_t kAfter = p_stall::NONE>
FORCE_INLINE void t6_semaphore_post(uint8_t index) {
    km::detail::await_units(kAfter);
    km::detail::call(km::abi::kTensixSemaphore, km::abi::kPostOne, index);
}
template <uint32_t kAfter = p_stall::NONE>
FORCE_INLINE void t6_semaphore_get(uint8_t index) {
    km::detail::await_units(kAfter);
    km::detail::call(km::abi::kTensixSemaphore, km::abi::kGetOne, index);
}
template <uint32_t kAfter = p_stall::NONE>
FORCE_INLINE void t6_semaphore_init(uint8_t index, uint8_t value, uint8_t most) {
    km::detail::await_units(kAfter);
    km::detail::call(km::abi::kTensixSemaphore, km::abi::kStartAt, index, value, most);
}
// The virtual card holds back all of a CPU's work, whatever kHeldBack names.
template <uint32_t kHeldBack>
FORCE_INLINE void t6_semaphore_wait_on_zero(uint8_t index) {
    km::detail::await_semaphores(semaphore::t6_sem(index), p_stall::STALL_ON_ZERO);
}
template <uint32_t kHeldBack>
FORCE_INLINE void t6_semaphore_wait_on_max(uint8_t index) {
    km::detail::await_semaphores(semaphore::t6_sem(index), p_stall::STALL_ON_MAX);
}

// Waits until the units have done all that this CPU gave them.
FORCE_INLINE void tensix_sync() {
    km::detail::await_units(p_stall::ALL_THREAD_RES | p_stall::WAIT_SFPU);
}

#if defined(TRISC_PACK)
namespace packer {
constexpr km::detail::OwnDestHalf get_packer_dest_offset() { return {}; }
}  // namespace packer
#endif

}  // namespace ckernel

#define DEST_TARGET_REG_CFG_MATH_Offset_ADDR32 km::detail::kDestOffsetRegister
#define TT_SETC16(address, value) km::detail::select_dest_half(address, value)
#define TTI_STALLWAIT(held_back, units) km::detail::await_units(units)
#define TTI_SEMWAIT(held_back, mask, conditions) km::detail::await_semaphores(mask, conditions)
