// The few functions of tt-metal's own SFPI code that ttnn's kernels build theirs from.
#pragma once

#include "sfpi.h"

namespace ckernel::sfpu {

struct Converter {
    static constexpr float as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }
};
struct PolynomialEvaluator {
    sfpi_inline static sfpi::vFloat eval(sfpi::vFloat x, auto... coefficients) {
        return sfpi::polynomial(x, coefficients...);
    }
};

template <bool kApproximate = false>
sfpi_inline void sfpu_reciprocal_init() {
    using namespace sfpi::impl_;
    if (!kApproximate) with(Sfpi::kSetConstant, km::abi::kTwoOfReciprocal, sfpi::vFloat(2));
}

// Newton's method from the unit's table. The first error is a NaN for a zero or an infinity, whose
// guess is right already.
template <int kSteps = 2, bool kIsNormal = false>
sfpi_inline sfpi::vFloat sfpu_reciprocal_iter(sfpi::vFloat x) {
    sfpi::vFloat guess = sfpi::approx_recip(x);
    if constexpr (kSteps > 0) {
        const sfpi::vFloat factor = sfpi::vConstFloatPrgm0 - x * guess;
        sfpi::vFloat better = guess * factor;
        if (kSteps > 1) better *= sfpi::vConstFloatPrgm0 - x * better;
        if (kIsNormal) return better;
        v_if(sfpi::is_finite(factor)) { guess = better; }
        v_endif;
    }
    return guess;
}
template <bool kApproximate = false, bool = true>
sfpi_inline sfpi::vFloat sfpu_reciprocal(sfpi::vFloat x) {
    return sfpu_reciprocal_iter<kApproximate ? 0 : 2>(x);
}

// x times 2^23, for an x from 1 to 256.
sfpi_inline sfpi::vInt _float_to_int32_for_exp_21f_(sfpi::vFloat x) {
    return sfpi::exman(x, sfpi::MantissaMode::WithUnitBit) << sfpi::exexp(x);
}
template <bool kWide>
sfpi_inline sfpi::vFloat _sfpu_exp_21f_bf16_(sfpi::vFloat x) {
    const sfpi::vFloat power = sfpi::impl_::make(km::abi::Sfpi::kQuickExp, x);
    if (kWide) return power;
    return sfpi::convert<sfpi::vFloat16b>(power, sfpi::RoundMode::Nearest);
}
template <bool kWide>
sfpi_inline sfpi::vFloat _sfpu_exp_accurate_(sfpi::vFloat x) {
    return kWide ? sfpi::impl_::make(km::abi::Sfpi::kExp, x) : _sfpu_exp_21f_bf16_<false>(x).get();
}

template <bool kApproximate>
sfpi_inline void sigmoid_init() {
    static_assert(!kApproximate, "the approximate sigmoid_init is not on the virtual card");
    sfpu_reciprocal_init();
}
template <bool kWide = true>
sfpi_inline sfpi::vFloat _sfpu_sigmoid_(sfpi::vFloat x) {
    const sfpi::vFloat power =
        kWide ? _sfpu_exp_accurate_<true>(-x) : _sfpu_exp_21f_bf16_<true>(-x);
    return sfpu_reciprocal_iter<kWide ? 2 : 1>(power + 1.0f);
}

}  // namespace ckernel::sfpu
