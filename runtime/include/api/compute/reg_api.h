// Handing dest from math to pack and back.
#pragma once

#include "komorebi/virtual/compute.h"

namespace ckernel {

// Math: waits until pack has released a part of dest.
ALWI void tile_regs_acquire() {
#ifdef KM_UNPACK_ALONE
    asm(".error \"math has work\"");
#endif
    km::detail::on_math(km::abi::kAcquire);
}

// Math: hands that part to pack.
template <bool kWide = DST_ACCUM_MODE>
ALWI void tile_regs_commit() {
    km::detail::expect_dest<kWide>();
    km::detail::on_math(km::abi::kCommit);
}

// Pack: waits until math has committed.
ALWI void tile_regs_wait() { km::detail::on_pack(km::abi::kWaitForMath); }

// Pack: clears the part and hands it back.
template <bool kWide = DST_ACCUM_MODE>
ALWI void tile_regs_release() {
    km::detail::expect_dest<kWide>();
    km::detail::on_pack(km::abi::kRelease);
}

// Older spellings.
ALWI void acquire_dst() {
    tile_regs_acquire();
    tile_regs_wait();
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void release_dst() {
    tile_regs_commit<kWide>();
    tile_regs_release<kWide>();
}

}  // namespace ckernel
