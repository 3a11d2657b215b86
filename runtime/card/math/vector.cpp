#include "card/math/vector.hpp"

#include "card/math/functions.hpp"
#include "card/math/simd.hpp"

namespace km::math {
namespace {

using abi::VectorOp;

// A store to a 16-bit dest truncates. Some of tt-metal's routines round first, with ties away from
// zero or to even.
enum class Rounding { kCut, kAway, kEven };

// A product is a multiply-add of +0, so a zero factor never gives -0.
inline float times(float a, float b) { return function::multiply_add(a, b, 0); }

constexpr uint32_t larger(uint32_t a, uint32_t b) { return rank_of(a) < rank_of(b) ? b : a; }
constexpr uint32_t smaller(uint32_t a, uint32_t b) { return rank_of(a) < rank_of(b) ? a : b; }

class Lanes {
public:
    Lanes(const VectorWork& work, const Tile& a, const Tile& b, Tile& out)
        : work_(work), a_(a), b_(b), out_(out) {}

    void apply() const;

private:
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
        const Rounding rounding = work_.wide_dest ? Rounding::kCut : wanted;
        moves([=](uint32_t a, uint32_t b) {
            const uint32_t raw = as_word(function(as_float(flushed(a)), as_float(flushed(b))));
            const uint32_t result = is_nan(raw) ? 0x7fc00000 : flushed(raw);
            const uint32_t even = result + 0x7fff + (result >> 16 & 1);
            return rounding == Rounding::kAway   ? rounded_away(result, 7)
                   : rounding == Rounding::kEven ? even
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

    const VectorWork& work_;
    const Tile &a_, &b_;
    Tile& out_;
};

void Lanes::apply() const {
    using namespace function;
    using enum Rounding;
    const Rounding asked = work_.flags & abi::kNearestEven ? kEven : kCut;
    const bool approximate = work_.flags & abi::kApproximate;
    const bool wide = work_.wide_dest;
    const uint32_t bits = work_.scalar;
    const float scalar = as_float(flushed(bits));
    switch (work_.op) {
#define KM_VECTOR_OPERATION(name, inputs, cost, init, constants, ...) \
    case VectorOp::name: return __VA_ARGS__;
#include "include/komorebi/virtual/vector_operations.h"
        case VectorOp::kCount: return;
    }
}

}  // namespace

void apply(const VectorWork& work, const Tile& a, const Tile& b, Tile& out) {
    Lanes(work, a, b, out).apply();
}

}  // namespace km::math
