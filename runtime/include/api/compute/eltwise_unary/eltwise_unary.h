// The older all-in-one set-up of a kernel that copies tiles to dest for the vector unit.
#pragma once

#include "api/compute/common.h"
#include "api/compute/tile_move_copy.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void unary_op_init_common(uint32_t in, uint32_t out) {
    km::detail::start_up(in, in, out, km::abi::kMayRepeat);
    copy_init<kWide>(in);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void init_sfpu(uint32_t in, uint32_t out) {
    unary_op_init_common<kWide>(in, out);
}

}  // namespace ckernel
