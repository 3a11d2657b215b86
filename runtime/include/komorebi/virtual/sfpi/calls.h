// How a kernel runs a vector function of its own: once for each face, with dst_reg at that face.
#pragma once

#include "komorebi/virtual/sfpi/issue.h"
#include "komorebi/virtual/vector/abi.h"
#include "llk_defs.h"

// What an init is for. That only matters to instructions that the virtual card lacks.
// clang-format off
enum class SfpuType {
    abs, abs_int32, acos, acosh, add1, add_int32, add_top_row, add_uint16, add_uint32, addcdiv,
    addcmul, alt_complex_rotate90, asin, asinh, atan, atanh, bitwise_and, bitwise_not, bitwise_or,
    bitwise_xor, cast_fp32_to_fp16a, cbrt, ceil, celu, clamp, cosh, cosine, cpy_values, cumsum,
    dequant_int32, digamma, div_int32, div_int32_floor, div_int32_trunc, dropout, elu, eq, eq_int,
    equal_zero, erf, erfc, erfinv, exp2, exp_with_base, expm1, expm1_cw, exponential, fill, floor,
    fmod, fmod_int32, frac, gcd, ge, ge_int, gelu, gelu_appx, gelu_derivative, gelu_tanh,
    greater_than_equal_zero, greater_than_zero, gt, gt_int, hardmish, hardshrink, hardsigmoid,
    hardtanh, heaviside, i0, i1, identity, isclose, isfinite, isinf, isnan, isneginf, isposinf, lcm,
    le, le_int, left_shift, lerp, less_than_equal_zero, less_than_zero, lgamma, log, log1p,
    log_with_base, logical_not_unary, lrelu, lt, lt_int, mac, mask, max, max_int32,
    max_pool_with_indices, max_uint32, min, min_int32, min_uint32, mish, mul_int32, mul_uint16, ne,
    ne_int, negative, not_equal_zero, polygamma, power, prelu, quant_int32, rdiv, reciprocal,
    reduce, relu_max, relu_min, remainder, remainder_int32, remainder_uint32, requant_int32,
    reshuffle_rows, right_shift, round, rpow, rsqrt, selu, sigmoid, sigmoid_appx, sign, signbit,
    silu, sine, sinh, situ_glu, snake_beta, softcap, softplus, softshrink, softsign, sqrt,
    sqrt_custom, square, sub_int32, sub_uint16, tan, tanh, tanh_derivative, tanh_derivative_lut,
    tanhshrink, threshold, tiled_prod, topk_defuse, topk_local_sort, topk_merge, topk_rebuild,
    triangle_solve, trunc, typecast, unary_eq, unary_ge, unary_gt, unary_le, unary_lt, unary_max,
    unary_max_int32, unary_max_uint32, unary_min, unary_min_int32, unary_min_uint32, unary_ne,
    unused, where, xielu,
};
// clang-format on

FORCE_INLINE void _llk_math_eltwise_sfpu_start_(uint32_t dest) {
    km::detail::tell_vector_unit(km::abi::kSfpiSeek, dest);
}
FORCE_INLINE void _llk_math_eltwise_sfpu_inc_dst_face_addr_() {
    km::detail::issue(km::abi::Sfpi::kNextFace);
}
FORCE_INLINE void _llk_math_eltwise_sfpu_done_() {
    _llk_math_eltwise_sfpu_start_(km::abi::kNoRegister);
}

// R is the two upper faces, and C the two on the left. Any other mode but RC is a single call.
template <class Function, class... Arguments>
FORCE_INLINE void _llk_math_eltwise_sfpu_apply_vector_mode_(Function&& function,
                                                            ckernel::VectorMode mode,
                                                            Arguments&&... arguments) {
    using enum ckernel::VectorMode;
    const int calls = mode == RC ? 4 : mode == R || mode == C ? 2 : 1;
#pragma nounroll
    for (int call = 0; call < calls; ++call) {
        function(arguments...);
        if (calls > 1) _llk_math_eltwise_sfpu_inc_dst_face_addr_();
        if (mode == C) _llk_math_eltwise_sfpu_inc_dst_face_addr_();
    }
}

template <class Function, class... Arguments>
FORCE_INLINE void _llk_math_eltwise_unary_sfpu_params_(
    Function&& function, uint32_t dest, ckernel::VectorMode mode = ckernel::VectorMode::RC,
    Arguments&&... arguments) {
    _llk_math_eltwise_sfpu_start_(dest);
    _llk_math_eltwise_sfpu_apply_vector_mode_(function, mode, arguments...);
    _llk_math_eltwise_sfpu_done_();
}

// In these two, dst_reg starts at register 0, and the function is given the registers' numbers.
template <class Function, class... Arguments>
FORCE_INLINE void _llk_math_eltwise_binary_sfpu_params_(
    Function&& function, uint32_t a, uint32_t b, uint32_t out,
    ckernel::VectorMode mode = ckernel::VectorMode::RC, Arguments&&... arguments) {
    _llk_math_eltwise_unary_sfpu_params_(function, 0, mode, a, b, out, arguments...);
}
template <class Function, class... Arguments>
FORCE_INLINE void _llk_math_eltwise_ternary_sfpu_params_(
    Function&& function, uint32_t a, uint32_t b, uint32_t c, uint32_t out,
    ckernel::VectorMode mode = ckernel::VectorMode::RC, Arguments&&... arguments) {
    _llk_math_eltwise_unary_sfpu_params_(function, 0, mode, a, b, c, out, arguments...);
}

// An init may go on to call a function that sets constants. The older form of each call took
// whether it is approximate as a template argument.
#define KM_CALLS_OF(kind)                                                                    \
    template <SfpuType>                                                                      \
    FORCE_INLINE void _llk_math_eltwise_##kind##_sfpu_init_() {                              \
        km::detail::tell_vector_unit(km::abi::kVectorInit, km::abi::VectorOp::kSfpi, false); \
    }                                                                                        \
    namespace ckernel {                                                                      \
    template <SfpuType kType, bool kWide = false>                                            \
    FORCE_INLINE void llk_math_eltwise_##kind##_sfpu_init() {                                \
        _llk_math_eltwise_##kind##_sfpu_init_<kType>();                                      \
    }                                                                                        \
    template <SfpuType kType, class Function, class... Arguments>                            \
    FORCE_INLINE void llk_math_eltwise_##kind##_sfpu_init(Function&& init,                   \
                                                          Arguments&&... arguments) {        \
        _llk_math_eltwise_##kind##_sfpu_init_<kType>();                                      \
        init(arguments...);                                                                  \
    }                                                                                        \
    }                                                                                        \
    template <bool kApproximate, class Function, class... Arguments>                         \
    KM_REMOVED("the same call without its template argument")                                \
    FORCE_INLINE void _llk_math_eltwise_##kind##_sfpu_params_(Function&& function,           \
                                                              Arguments... arguments) {      \
        _llk_math_eltwise_##kind##_sfpu_params_(function, arguments...);                     \
    }
KM_CALLS_OF(unary)
KM_CALLS_OF(binary)
KM_CALLS_OF(ternary)
#undef KM_CALLS_OF

namespace ckernel::sfpu {
FORCE_INLINE void _init_sfpu_config_reg() {
    _llk_math_eltwise_unary_sfpu_init_<SfpuType::unused>();
}
}  // namespace ckernel::sfpu

// The macros find their function in ckernel::sfpu. Its template arguments come in parentheses.
#define KM_LIST(...) __VA_ARGS__
#define KM_SFPU_CALL(kind, function, ...) \
    _llk_math_eltwise_##kind##_sfpu_params_(::ckernel::sfpu::KM_LIST function, __VA_ARGS__)
#define KM_SFPU_INIT(kind, type) ::ckernel::llk_math_eltwise_##kind##_sfpu_init<::SfpuType::type>

#define SFPU_UNARY_CALL(sync, wide, function, templates, ...) \
    KM_SFPU_CALL(unary, (function<KM_LIST templates>), __VA_ARGS__)
#define SFPU_UNARY_CALL_NO_TEMPLATE_ARGS(sync, wide, function, ...) \
    KM_SFPU_CALL(unary, (function), __VA_ARGS__)
#define SFPU_UNARY_INIT(type) KM_SFPU_INIT(unary, type)()
#define SFPU_UNARY_INIT_FN(type, init, templates) KM_SFPU_INIT(unary, type)(init<KM_LIST templates>)
#define SFPU_UNARY_INIT_FN_ARGS(type, init, templates, ...) \
    KM_SFPU_INIT(unary, type)(init<KM_LIST templates>, __VA_ARGS__)

#define SFPU_BINARY_CALL(sync, wide, function, templates, ...) \
    KM_SFPU_CALL(binary, (function<KM_LIST templates>), __VA_ARGS__)
#define SFPU_BINARY_CALL_NO_TEMPLATE_ARGS(sync, wide, function, ...) \
    KM_SFPU_CALL(binary, (function), __VA_ARGS__)
#define SFPU_BINARY_INIT(type) KM_SFPU_INIT(binary, type)()
#define SFPU_BINARY_INIT_FN_NO_ARGS(type, init) KM_SFPU_INIT(binary, type)(init)
#define SFPU_BINARY_INIT_FN(type, init, templates) \
    KM_SFPU_INIT(binary, type)(init<KM_LIST templates>)
#define SFPU_BINARY_INIT_FN_ARGS(type, init, templates, ...) \
    KM_SFPU_INIT(binary, type)(init<KM_LIST templates>, __VA_ARGS__)

#define SFPU_TERNARY_CALL(sync, wide, function, templates, ...) \
    KM_SFPU_CALL(ternary, (function<KM_LIST templates>), __VA_ARGS__)
#define SFPU_TERNARY_CALL_NO_TEMPLATE_ARGS(sync, wide, function, ...) \
    KM_SFPU_CALL(ternary, (function), __VA_ARGS__)
#define SFPU_TERNARY_INIT(type) KM_SFPU_INIT(ternary, type)()
#define SFPU_TERNARY_INIT_FN_NO_ARGS(type, init) KM_SFPU_INIT(ternary, type)(init)
#define SFPU_TERNARY_INIT_FN(type, init, templates) \
    KM_SFPU_INIT(ternary, type)(init<KM_LIST templates>)
#define SFPU_TERNARY_INIT_FN_ARGS(type, init, templates, ...) \
    KM_SFPU_INIT(ternary, type)(init<KM_LIST templates>, __VA_ARGS__)
