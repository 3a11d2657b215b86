// What every compute kernel needs: start-up, buffers, dest and the packer, and the
// low-level calls of the CPU that it is built for.
#pragma once

#include "api/compute/cb_api.h"
#include "api/compute/common_globals.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/pack.h"
#include "api/compute/reconfig_data_format.h"
#include "api/compute/reg_api.h"

namespace ckernel {

// Math's half of an init, which kernels write inside MATH(()) to turn accumulation on.
template <EltwiseBinaryType kType, BroadcastType kAxis, MathFidelity kFidelity = MathFidelity::LoFi,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE>
ALWI void llk_math_eltwise_binary_init(uint32_t /*in0*/, uint32_t /*in1*/,
                                       uint32_t accumulate = 0) {
    km::detail::math_init(
        {km::detail::binary_op<kType>(), km::abi::Axis(kAxis), km::abi::Reuse(kReuse)}, accumulate,
        kType == EltwiseBinaryType::ELWMUL ? kFidelity : MATH_FIDELITY);
}

}  // namespace ckernel

#if COMPILE_FOR_TRISC == 0
#include "komorebi/virtual/llk/unpack.h"
#elif COMPILE_FOR_TRISC == 1
#include "komorebi/virtual/llk/math.h"
#else
#include "komorebi/virtual/llk/pack.h"
#endif
