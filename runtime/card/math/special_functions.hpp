// Functions that the vector unit has and C++'s library lacks, in double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace km::math::function {

constexpr float kLogOfPi = 1.14472988585f;

inline double log_add_exp(double x, double y) {
    if (std::isnan(x - y)) return x + y;
    return std::max(x, y) + std::log1p(std::exp(-std::abs(x - y)));
}

inline double gelu_by_tanh(double x) {
    const double inner = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    return x / (1 + std::exp(-2 * inner));
}

inline double gelu_derivative(double x) {
    if (std::isinf(x)) return x > 0;
    const double density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
    return std::erfc(-x / std::numbers::sqrt2) / 2 + x * density;
}

// Winitzki's formula, as in tt-metal: 0.2% off at worst.
inline double erf_inverse(double x) {
    constexpr double kShape = 0.147;
    const double log = std::log1p(-x * x), middle = 2 / (std::numbers::pi * kShape) + log / 2;
    const double root = std::sqrt(middle * middle - log / kShape);
    // The first form is the second, without its cancellation.
    return std::copysign(std::sqrt(middle > 0 ? -log / kShape / (root + middle) : root - middle),
                         x);
}

// The modified Bessel function of order 0 or 1, from so many terms of its series.
inline double bessel(int order, double x, int terms) {
    double term = order ? x / 2 : 1, sum = 0;
    for (int n = 1; n <= terms; ++n) {
        sum += term;
        term *= x * x / (4.0 * n * (n + order));
    }
    return sum;
}

// Of order 0, the digamma function. Of a higher order n, the sum of 1 / (x + k)^(n + 1), which the
// caller scales. It adds up the first terms, and takes the rest from the Euler-Maclaurin formula.
inline double polygamma(double n, double x) {
    constexpr int kTerms = 16;
    double sum = 0;
    for (int k = 0; k < kTerms; ++k) sum += std::pow(x + k, -n - 1);
    const double z = x + kTerms, second = (n + 1) / (12 * z * z);
    const double fourth = second * (n + 2) * (n + 3) / (60 * z * z);
    const double sixth = fourth * (n + 4) * (n + 5) / (42 * z * z);
    const double tail = 1 / (2 * z) + second - fourth + sixth;
    return n == 0 ? std::log(z) - tail - sum : sum + std::pow(z, -n) * (1 / n + tail);
}

// Away from 1/2, 1 and 2, tt-metal uses Stirling's series, with the logarithm that it is given.
inline double lgamma_from_log(double z, double log) {
    const bool needs_log = z >= 0.51 && std::abs(z - 1) > 0.25 && std::abs(z - 2) > 0.25;
    return std::lgamma(z) + (needs_log ? (z - 0.5) * (log - std::log(z)) : 0);
}

}  // namespace km::math::function
