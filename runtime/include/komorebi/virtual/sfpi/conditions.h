// Comparisons, and the blocks that run in only some lanes.
#pragma once

#include "komorebi/virtual/sfpi/operators.h"

namespace sfpi {

class vBool {
public:
    sfpi_inline explicit vBool(impl_::sfpu_t lanes) : lanes_(lanes) {}
    sfpi_inline vBool(impl_::OneOf<vInt, vUInt, vSMag> auto value)
        : lanes_(impl_::make(impl_::Sfpi::kIsNot,
                             impl_::make(impl_::Sfpi::kIsSame, value, impl_::constant(0)))) {}
    sfpi_inline impl_::sfpu_t get() const { return lanes_; }

private:
    impl_::sfpu_t lanes_;
};

sfpi_inline vBool operator!(vBool a) { return vBool(impl_::make(impl_::Sfpi::kIsNot, a.get())); }
sfpi_inline vBool operator&&(vBool a, vBool b) {
    return vBool(impl_::make(impl_::Sfpi::kAreBoth, a.get(), b.get()));
}
sfpi_inline vBool operator||(vBool a, vBool b) { return !(!a && !b); }
// A promise that the compared integers are less than 2^31 apart, which a card assumes anyway.
sfpi_inline vBool nearby(vBool condition) { return condition; }

namespace impl_ {
template <class A, class B>
concept MixesSigns = OneOf<A, vInt> && (Unsigned<B> || __is_same(B, unsigned));
}

#define KM_COMPARISON(sign, outcome, of_floats, of_integers, first, second)                \
    sfpi_inline vBool operator sign(vFloat a, vFloat b) {                                  \
        return outcome vBool(impl_::make(impl_::Sfpi::of_floats, first, second));          \
    }                                                                                      \
    template <class A, class B>                                                            \
        requires impl_::IntegerPair<A, B>                                                  \
    sfpi_inline vBool operator sign(A a, B b) {                                            \
        return outcome vBool(impl_::on_integers(impl_::Sfpi::of_integers, first, second)); \
    }                                                                                      \
    template <class A, class B>                                                            \
        requires impl_::IntegerPair<A, B> && impl_::MixesSigns<A, B>                       \
    KM_REMOVED("operands that are both signed or both unsigned")                           \
    sfpi_inline vBool operator sign(A a, B b) {                                            \
        return a sign impl_::loaded<vInt>(b);                                              \
    }
KM_COMPARISON(==, , kIsSame, kIsSame, a, b)
KM_COMPARISON(!=, !, kIsSame, kIsSame, a, b)
KM_COMPARISON(<, , kIsBelow, kIsBelowAsInteger, a, b)
KM_COMPARISON(>, , kIsBelow, kIsBelowAsInteger, b, a)
KM_COMPARISON(>=, !, kIsBelow, kIsBelowAsInteger, a, b)
KM_COMPARISON(<=, !, kIsBelow, kIsBelowAsInteger, b, a)
#undef KM_COMPARISON

sfpi_inline vBool operator==(impl_::OneOf<vSMag> auto a, auto b) {
    return as<vInt>(a) == as<vInt>(vSMag(b));
}
sfpi_inline vBool operator!=(impl_::OneOf<vSMag> auto a, auto b) { return !(a == b); }

namespace impl_ {

// From a v_if or a v_block to its end. Each v_elseif begins a further block.
class Blocks {
public:
    sfpi_inline Blocks() { begin(); }
    Blocks(const Blocks&) = delete;
    sfpi_inline ~Blocks() { km::detail::issue(Sfpi::kEndBlocks, count_); }

    sfpi_inline void begin() { km::detail::issue(Sfpi::kBeginBlock), ++count_; }
    sfpi_inline void narrow(vBool condition) { make(Sfpi::kNarrowBlock, condition.get()); }
    sfpi_inline void invert() { km::detail::issue(Sfpi::kInvertBlock); }

private:
    uint32_t count_ = 0;
};

}  // namespace impl_
}  // namespace sfpi

// clang-format off
#define v_block { sfpi::impl_::Blocks km_blocks;
#define v_and(...) km_blocks.narrow(__VA_ARGS__);
#define v_endblock }
#define v_if(...) v_block v_and(__VA_ARGS__) {
#define v_elseif(...) } km_blocks.invert(); km_blocks.begin(); v_and(__VA_ARGS__) {
#define v_else } km_blocks.invert(); {
#define v_endif } v_endblock
// clang-format on
