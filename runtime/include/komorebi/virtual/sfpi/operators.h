// Arithmetic on vectors.
#pragma once

#include "komorebi/virtual/sfpi/registers.h"

namespace sfpi {

sfpi_inline vFloat operator+(vFloat a) { return a; }
sfpi_inline vFloat operator-(vFloat a) { return impl_::make(impl_::Sfpi::kNegate, a); }
sfpi_inline vFloat operator+(vFloat a, vFloat b) { return impl_::make(impl_::Sfpi::kAdd, a, b); }
sfpi_inline vFloat operator-(vFloat a, vFloat b) { return a + -b; }
sfpi_inline vFloat operator*(vFloat a, vFloat b) {
    return impl_::make(impl_::Sfpi::kMultiply, a, b);
}
// Nothing says whether these are floats or integers, so a card's compiler refuses them.
void operator+(impl_::DestVector<>, impl_::DestVector<>) = delete;
void operator-(impl_::DestVector<>, impl_::DestVector<>) = delete;
void operator-(impl_::DestVector<>) = delete;

namespace impl_ {

template <class T>
concept Signed = OneOf<T, vInt, Constant<vInt>>;
template <class T>
concept Integers = Signed<T> || OneOf<T, vUInt>;
template <class T>
concept IntegerOperand =
    Integers<T> || Whole<T> || (OneOf<T, Place> && !OneOf<T, Constant<vFloat>>);
template <class A, class B>
concept IntegerPair = (Integers<A> && IntegerOperand<B>) || (IntegerOperand<A> && Integers<B>);

// Beside a vInt, a vMag counts as one. Any other vUInt makes the result a vUInt.
template <class T>
concept Unsigned = OneOf<T, vUInt> && !OneOf<T, vMag>;
template <bool kSigned>
struct Integer {
    using Type = vUInt;
};
template <>
struct Integer<true> {
    using Type = vInt;
};
template <class A, class B = A>
using Joint = Integer<(Signed<A> || Signed<B>) && !Unsigned<A> && !Unsigned<B>>::Type;

template <class T, class Operand>
sfpi_inline T loaded(Operand operand) {
    if constexpr (OneOf<Operand, Constant<vInt>>) {
        return operand.operator vInt();
    } else {
        return operand;
    }
}

template <class A, class B>
sfpi_inline sfpu_t on_integers(Sfpi op, A a, B b) {
    return make(op, loaded<Joint<A, B>>(a), loaded<Joint<A, B>>(b));
}

template <class A, class B>
sfpi_inline Joint<A> shifted_left(A a, B by) {
    return with(Sfpi::kShift, Signed<A>, loaded<Joint<A>>(a), loaded<vInt>(by));
}

}  // namespace impl_

#define KM_ON_INTEGERS(sign, op)                             \
    template <class A, class B>                              \
        requires impl_::IntegerPair<A, B>                    \
    sfpi_inline impl_::Joint<A, B> operator sign(A a, B b) { \
        return impl_::on_integers(impl_::Sfpi::op, a, b);    \
    }
KM_ON_INTEGERS(+, kAddIntegers)
KM_ON_INTEGERS(-, kSubtractIntegers)
KM_ON_INTEGERS(|, kOr)
KM_ON_INTEGERS(^, kXor)
#undef KM_ON_INTEGERS

template <class A, class B>
    requires impl_::IntegerPair<A, B>
sfpi_inline auto operator&(A a, B b) {
    const impl_::sfpu_t lanes = impl_::on_integers(impl_::Sfpi::kAnd, a, b);
    if constexpr (impl_::OneOf<A, vMag> && (impl_::OneOf<B, vMag> || impl_::Whole<B>)) {
        return vMag(lanes);
    } else {
        return impl_::Joint<A, B>(lanes);
    }
}
sfpi_inline vUInt operator&(impl_::OneOf<vSMag> auto a, unsigned b) { return as<vUInt>(a) & b; }

template <impl_::Integers A>
sfpi_inline impl_::Joint<A> operator+(A a) {
    return a;
}
template <impl_::Integers A>
sfpi_inline impl_::Joint<A> operator-(A a) {
    return 0 - a;
}
template <impl_::Integers A>
sfpi_inline impl_::Joint<A> operator~(A a) {
    return impl_::make(impl_::Sfpi::kInvert, impl_::loaded<impl_::Joint<A>>(a));
}
template <impl_::Integers A>
sfpi_inline impl_::Joint<A> operator<<(A a, impl_::IntegerOperand auto by) {
    return impl_::shifted_left(a, by);
}
template <impl_::Integers A>
sfpi_inline auto operator>>(A a, impl_::IntegerOperand auto by) {
    if constexpr (impl_::OneOf<A, vMag>) {
        return as<vMag>(impl_::shifted_left(a, -by));
    } else {
        return impl_::shifted_left(a, -by);
    }
}

namespace impl_ {
template <class T>
concept Variable = OneOf<T, vFloat, vInt, vUInt>;
}

#define KM_ASSIGNING(assigning, sign)                         \
    template <impl_::Variable T, class Other>                 \
    sfpi_inline T& operator assigning(T& a, const Other& b) { \
        return a = as<T>(a sign b);                           \
    }
KM_ASSIGNING(+=, +)
KM_ASSIGNING(-=, -)
KM_ASSIGNING(*=, *)
KM_ASSIGNING(&=, &)
KM_ASSIGNING(|=, |)
KM_ASSIGNING(^=, ^)
KM_ASSIGNING(<<=, <<)
KM_ASSIGNING(>>=, >>)
#undef KM_ASSIGNING

sfpi_inline auto operator++(impl_::Variable auto& a) { return a += 1; }
sfpi_inline auto operator--(impl_::Variable auto& a) { return a -= 1; }
sfpi_inline auto operator++(impl_::Variable auto& a, int) {
    const auto before = a;
    return ++a, before;
}
sfpi_inline auto operator--(impl_::Variable auto& a, int) {
    const auto before = a;
    return --a, before;
}

}  // namespace sfpi
