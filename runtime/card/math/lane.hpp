// One of the vector unit's values, in the terms that the rows of vector/operations.h use.
#pragma once

#include "card/math/conversions.hpp"
#include "card/math/functions.hpp"
#include "card/math/special_functions.hpp"
#include "card/math/vector.hpp"

namespace km::math::function {

struct Lane {
    template <abi::VectorOp>
    uint32_t result() const;

    // The call's. `flags` has `approximate` and the two variants.
    uint32_t flags, scalar, second_scalar, third_scalar;
    std::array<uint32_t, 2> given;
    uint32_t turn;
    bool wide, approximate, variant = flags & abi::kVariant;
    float s = as_float(flushed(scalar)), t = as_float(flushed(second_scalar));
    int64_t k = number_of(scalar);

    // The operands: as bits, as floats, and as integers of the call's format.
    uint32_t position = 0, a = 0, b = 0, c = 0;
    float x = 0, y = 0, z = 0;
    double dx = 0;
    int64_t i = 0, j = 0;

    void load(uint32_t at, uint32_t first, uint32_t second, uint32_t third) {
        position = at, a = first, b = second, c = third;
        dx = x = as_float(flushed(a)), y = as_float(flushed(b)), z = as_float(flushed(c));
        i = number_in(a, flags, wide), j = number_in(b, flags, wide);
    }

    // A store to a 16-bit dest truncates. Some of tt-metal's routines round first, with ties away
    // from zero or to even.
    uint32_t moved(uint32_t word) const { return flushed(word) & (wide ? ~0u : kBfloat16Bits); }
    uint32_t cut(float value) const { return moved(word_of_result(value)); }
    uint32_t away(float value) const {
        return wide ? word_of_result(value) : rounded_away(word_of_result(value), 7);
    }
    uint32_t even(float value) const {
        return wide ? word_of_result(value) : flushed(rounded_to_even(word_of_result(value)));
    }
    uint32_t as_asked(float value) const {
        return flags & abi::kNearestEven ? even(value) : cut(value);
    }
    static uint32_t truth(bool holds) { return holds ? as_word(1) : 0; }
    uint32_t integer(int64_t number) const { return word_of_number(number, flags, wide); }

    float given_or_one() const { return given[0] ? as_float(given[0]) : 1; }

    // Random bits, from the init's seed. They are not silicon's.
    uint32_t noise() const {
        return function::noise((uint64_t{given[0]} << 32) + uint64_t{turn} * kTileValues +
                               position);
    }

private:
    int64_t number_of(uint32_t bits) const {
        return flags & (abi::kUint32 | abi::kUint16) ? int64_t{bits} : int32_t(bits);
    }
};

}  // namespace km::math::function
