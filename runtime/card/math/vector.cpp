#include "card/math/vector.hpp"

#include "card/math/functions.hpp"
#include "card/math/simd.hpp"

namespace km::math {
namespace {

using abi::VectorOp;

// A store to a 16-bit dest truncates. Some of tt-metal's routines round first, in one of two ways.
enum class Rounding { kNone, kTiesAway, kTiesEven };

class Lanes {
public:
    Lanes(const VectorWork& work, const Tile& a, const Tile& b, Tile& out)
        : work_(work), a_(a), b_(b), out_(out) {}

    // out = function(a, b) on bit patterns.
    template <class Function>
    void words(Function function) const {
        for (size_t face = 0; face < 4; ++face) {
            if (!(work_.flags >> face & 1)) continue;
            const uint32_t *a = a_.face(face), *b = b_.face(face);
            uint32_t results[kFaceValues];
            vectorised([&] {
                for (size_t i = 0; i < kFaceValues; ++i) results[i] = function(a[i], b[i]);
            });
            std::copy_n(results, kFaceValues, out_.face(face));
        }
    }

    // The same for floats that are only moved or compared.
    template <class Function>
    void moves(Function function) const {
        const uint32_t kept = work_.wide_dest ? ~0u : kBfloat16Bits;
        words([=](uint32_t a, uint32_t b) { return flushed(function(a, b)) & kept; });
    }

    template <class Function>
    void floats(Rounding wanted, Function function) const {
        const Rounding rounding = work_.wide_dest ? Rounding::kNone : wanted;
        moves([=](uint32_t a, uint32_t b) {
            const uint32_t raw = as_word(function(as_float(flushed(a)), as_float(flushed(b))));
            const uint32_t result = is_nan(raw) ? 0x7fc00000 : flushed(raw);
            const uint32_t even = result + 0x7fff + (result >> 16 & 1);
            return rounding == Rounding::kTiesAway   ? rounded_away(result, 7)
                   : rounding == Rounding::kTiesEven ? even
                                                     : result;
        });
    }

    template <class Function>
    void of_one(Rounding rounding, Function function) const {
        floats(rounding, [=](float x, float) -> float { return function(x); });
    }

    // Wraps around.
    template <class Function>
    void integers(Function function) const {
        if (!(work_.flags & abi::kUint16)) return words(function);
        if (work_.wide_dest) {
            return words([=](uint32_t a, uint32_t b) { return function(a, b) & 0xffff; });
        }
        words([=](uint32_t a, uint32_t b) {
            return word_of_uint16(function(uint16_of_word(a), uint16_of_word(b)));
        });
    }

private:
    const VectorWork& work_;
    const Tile &a_, &b_;
    Tile& out_;
};

// A product is a multiply-add of +0, so a zero factor never gives -0.
inline float times(float a, float b) { return function::multiply_add(a, b, 0); }

constexpr uint32_t larger(uint32_t a, uint32_t b) { return rank_of(a) < rank_of(b) ? b : a; }
constexpr uint32_t smaller(uint32_t a, uint32_t b) { return rank_of(a) < rank_of(b) ? a : b; }

bool apply_approximation(VectorOp op, const Lanes& lanes) {
    using namespace function;
    switch (op) {
        case VectorOp::kExp:
            // Not arithmetic: the result may be any bit pattern.
            lanes.moves([](uint32_t x, uint32_t) { return as_word(exp_approximate(as_float(x))); });
            return true;
        case VectorOp::kRecip: lanes.of_one(Rounding::kNone, recip_approximate); return true;
        case VectorOp::kSqrt: lanes.of_one(Rounding::kTiesAway, sqrt_approximate); return true;
        case VectorOp::kRsqrt: lanes.of_one(Rounding::kTiesAway, rsqrt_approximate); return true;
        case VectorOp::kGelu: lanes.of_one(Rounding::kNone, gelu_approximate); return true;
        case VectorOp::kSigmoid: lanes.of_one(Rounding::kNone, sigmoid_approximate); return true;
        case VectorOp::kTanh: lanes.of_one(Rounding::kNone, tanh_approximate); return true;
        default: return false;
    }
}

}  // namespace

void apply(const VectorWork& work, const Tile& first, const Tile& second, Tile& out) {
    const Lanes lanes(work, first, second, out);
    if (work.flags & abi::kApproximate && apply_approximation(work.op, lanes)) return;

    constexpr Rounding kNone = Rounding::kNone, kAway = Rounding::kTiesAway,
                       kEven = Rounding::kTiesEven;
    const Rounding asked = work.flags & abi::kNearestEven ? kEven : kNone;
    const bool wide = work.wide_dest;
    const uint32_t bits = work.scalar;
    const float scalar = as_float(flushed(bits));
    switch (work.op) {
        case VectorOp::kExp:
            if (wide)
                return lanes.of_one(kAway, [=](float x) { return function::exp(x * scalar); });
            return lanes.of_one(kAway,
                                [=](float x) { return function::exp_for_bfloat16(x * scalar); });
        case VectorOp::kLog: return lanes.of_one(kAway, [](double x) { return std::log(x); });
        case VectorOp::kRecip: return lanes.of_one(kAway, function::recip);
        case VectorOp::kSqrt: return lanes.of_one(kAway, [](float x) { return std::sqrt(x); });
        case VectorOp::kRsqrt:
            return lanes.of_one(kAway, [](double x) { return 1 / std::sqrt(x); });
        case VectorOp::kGelu: return lanes.of_one(kAway, function::gelu);
        case VectorOp::kSigmoid:
            return lanes.of_one(kAway, [=](float x) { return function::sigmoid(x, wide); });
        case VectorOp::kSilu:
            return lanes.of_one(kAway, [=](float x) { return x * function::sigmoid(x, wide); });
        case VectorOp::kTanh: return lanes.of_one(kAway, [](double x) { return std::tanh(x); });
        case VectorOp::kAbs:
            return lanes.moves([](uint32_t x, uint32_t) { return is_nan(x) ? x : x & ~kSignBit; });
        case VectorOp::kNegative:
            return lanes.moves([](uint32_t x, uint32_t) { return x ^ kSignBit; });
        case VectorOp::kSquare: return lanes.of_one(kEven, [](float x) { return x * x; });
        case VectorOp::kCopy: return lanes.words([](uint32_t x, uint32_t) { return x; });
        case VectorOp::kRelu:
            return lanes.moves(
                [=](uint32_t x, uint32_t) { return is_nan(x) ? x : larger(x, bits); });
        case VectorOp::kMaxScalar:
            return lanes.moves([=](uint32_t x, uint32_t) { return larger(x, bits); });
        case VectorOp::kMinScalar:
            return lanes.moves([=](uint32_t x, uint32_t) { return smaller(x, bits); });
        case VectorOp::kReluMax:
            return lanes.moves([=](uint32_t x, uint32_t) { return larger(smaller(x, bits), 0); });
        case VectorOp::kLeakyRelu:
            return lanes.of_one(kNone, [=](float x) { return x < 0 ? x * scalar : x; });
        case VectorOp::kFill: return lanes.moves([=](uint32_t, uint32_t) { return bits; });
        case VectorOp::kFillInt: return lanes.integers([=](uint32_t, uint32_t) { return bits; });
        case VectorOp::kAddScalar: return lanes.of_one(kNone, [=](float x) { return x + scalar; });
        case VectorOp::kSubScalar: return lanes.of_one(kNone, [=](float x) { return x - scalar; });
        case VectorOp::kMulScalar:
            return lanes.of_one(kNone, [=](float x) { return times(x, scalar); });
        case VectorOp::kRsubScalar: return lanes.of_one(kEven, [=](float x) { return scalar - x; });
        case VectorOp::kAddScalarInt:
            return lanes.integers([=](uint32_t x, uint32_t) { return x + bits; });
        case VectorOp::kAdd: return lanes.floats(asked, [](float a, float b) { return a + b; });
        case VectorOp::kSub: return lanes.floats(asked, [](float a, float b) { return a - b; });
        case VectorOp::kRsub: return lanes.floats(asked, [](float a, float b) { return b - a; });
        case VectorOp::kMul:
            return lanes.floats(kEven, [=](float a, float b) {
                return wide || (as_word(a) && as_word(b)) ? times(a, b) : 0;
            });
        case VectorOp::kDiv: return lanes.floats(kEven, [](float a, float b) { return a / b; });
        case VectorOp::kMax: return lanes.moves(larger);
        case VectorOp::kMin: return lanes.moves(smaller);
        case VectorOp::kAddInt: return lanes.integers([](uint32_t a, uint32_t b) { return a + b; });
        case VectorOp::kSubInt: return lanes.integers([](uint32_t a, uint32_t b) { return a - b; });
        case VectorOp::kMulInt: return lanes.integers([](uint32_t a, uint32_t b) { return a * b; });
        case VectorOp::kCount: return;
    }
}

}  // namespace km::math
