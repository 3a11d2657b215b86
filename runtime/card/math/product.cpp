#include "card/math/product.hpp"

#include "card/math/multiplier.hpp"
#include "card/math/simd.hpp"

#if KM_X86
#include <immintrin.h>
#endif

namespace km::math {
namespace {

// A dot product of 16 is two groups of 8. Within a group, each product's magnitude is rounded to
// the last place of the one with the largest exponent; the two sums then go to the adder.
constexpr size_t kGroup = 8;
// The exponent given to a zero: whatever it multiplies vanishes when the group is aligned.
constexpr int16_t kZeroExponent = -1024;

// A face taken apart. The left operand's fields are in both halves of 32 bits, so that one load
// spreads a field over sixteen 16-bit lanes.
template <class Field>
struct alignas(32) Fields {
    Field exponent[kFaceValues];
    Field sign[kFaceValues];  // 1 or -1
    Field slice[2][kFaceValues];
};
using Left = Fields<uint32_t>;
using Right = Fields<int16_t>;

// The groups' sums for each value of a dest face.
struct alignas(32) Sums {
    int16_t exponent[2][kFaceValues];
    int16_t value[4][2][kFaceValues];  // by phase and group
};

constexpr int32_t exponent_field(uint32_t word) {
    return exponent_of(word) ? exponent_of(word) : kZeroExponent;
}

void take_apart(const uint32_t* __restrict face, size_t rows, Left& __restrict fields) {
    const auto twice = [](uint32_t field) { return (field & 0xffff) | field << 16; };
    for (size_t i = 0; i < rows * kFaceSide; ++i) {
        fields.exponent[i] = twice(exponent_field(face[i]));
        fields.sign[i] = twice(with_sign_of(face[i], 1));
        fields.slice[0][i] = twice(slice_of_b(face[i], 0));
        fields.slice[1][i] = twice(slice_of_b(face[i], 2));
    }
}

void take_apart(const uint32_t* __restrict face, Right& __restrict fields) {
    for (size_t i = 0; i < kFaceValues; ++i) {
        fields.exponent[i] = exponent_field(face[i]);
        fields.sign[i] = with_sign_of(face[i], 1);
        // Doubled: the extra place is the one that rounding looks at.
        fields.slice[0][i] = 2 * slice_of_a(face[i], 0);
        fields.slice[1][i] = 2 * slice_of_a(face[i], 1);
    }
}

template <uint32_t kPhases>
void sum_group(const Left& left, const Right& right, size_t row, size_t group, Sums& sums) {
    const size_t first = group * kGroup, out = row * kFaceSide;
    int16_t exponents[kGroup][kFaceSide], top[kFaceSide], total[kPhases][kFaceSide] = {};
    std::fill_n(top, kFaceSide, 0);
    for (size_t k = 0; k < kGroup; ++k) {
        for (size_t j = 0; j < kFaceSide; ++j) {
            exponents[k][j] = left.exponent[out + first + k] + right.exponent[(first + k) * 16 + j];
            top[j] = std::max(top[j], exponents[k][j]);
        }
    }
    for (size_t k = 0; k < kGroup; ++k) {
        const size_t l = out + first + k, r = (first + k) * kFaceSide;
        int16_t scale[kFaceSide], sign[kFaceSide];
        for (size_t j = 0; j < kFaceSide; ++j) {
            // 2^(14 - places), built as a float because SSE2 has no shift by lane.
            const int32_t places = std::min(top[j] - exponents[k][j], 14);
            scale[j] = static_cast<int32_t>(as_float((127 + 14 - places) << 23));
            sign[j] = left.sign[l] * right.sign[r + j];
        }
        for (uint32_t phase = 0; phase < kPhases; ++phase) {
            const int16_t slice = left.slice[phase / 2][l];
#pragma GCC unroll 1  // unrolled first, it would not be vectorised
            for (size_t j = 0; j < kFaceSide; ++j) {
                const int16_t product = 4 * slice * right.slice[phase % 2][r + j];
                const int16_t halves = product * scale[j] >> 16;
                total[phase][j] += sign[j] * (static_cast<int16_t>(halves + 1) >> 1);
            }
        }
    }
    std::copy_n(top, kFaceSide, &sums.exponent[group][out]);
    for (uint32_t phase = 0; phase < kPhases; ++phase) {
        std::copy_n(total[phase], kFaceSide, &sums.value[phase][group][out]);
    }
}

#if KM_X86
[[gnu::target("avx2")]] inline __m256i lanes(const int16_t& first) {
    return _mm256_load_si256(reinterpret_cast<const __m256i*>(&first));
}

// sum_group with a face row in each register.
template <uint32_t kPhases>
[[gnu::target("avx2")]] void sum_group_avx2(const Left& left, const Right& right, size_t row,
                                            size_t group, Sums& sums) {
    const size_t first = group * kGroup, out = row * kFaceSide;
    __m256i exponents[kGroup], top = _mm256_setzero_si256(), total[kPhases] = {};
    for (size_t k = 0; k < kGroup; ++k) {
        exponents[k] = _mm256_add_epi16(_mm256_set1_epi32(left.exponent[out + first + k]),
                                        lanes(right.exponent[(first + k) * kFaceSide]));
        top = _mm256_max_epi16(top, exponents[k]);
    }
    // Entry n is the low byte of 2^(14 - n), and entry (n + 8) % 16 its high byte.
    const __m256i powers = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, -128, 64, 32, 16, 8, 4, 2, 1, 0));
    for (size_t k = 0; k < kGroup; ++k) {
        const size_t l = out + first + k, r = (first + k) * kFaceSide;
        const __m256i places =
            _mm256_min_epi16(_mm256_sub_epi16(top, exponents[k]), _mm256_set1_epi16(14));
        const __m256i entries = _mm256_xor_si256(
            _mm256_or_si256(places, _mm256_slli_epi16(places, 8)), _mm256_set1_epi16(0x0800));
        const __m256i scale = _mm256_shuffle_epi8(powers, entries);
        const __m256i sign =
            _mm256_sign_epi16(_mm256_set1_epi32(left.sign[l]), lanes(right.sign[r]));
        for (uint32_t phase = 0; phase < kPhases; ++phase) {
            const __m256i product = _mm256_mullo_epi16(_mm256_set1_epi32(left.slice[phase / 2][l]),
                                                       lanes(right.slice[phase % 2][r]));
            const __m256i aligned = _mm256_mulhrs_epi16(product, scale);
            total[phase] = _mm256_add_epi16(total[phase], _mm256_sign_epi16(aligned, sign));
        }
    }
    _mm256_store_si256(reinterpret_cast<__m256i*>(&sums.exponent[group][out]), top);
    for (uint32_t phase = 0; phase < kPhases; ++phase) {
        _mm256_store_si256(reinterpret_cast<__m256i*>(&sums.value[phase][group][out]),
                           total[phase]);
    }
}
#endif

template <uint32_t kPhases>
void sum_groups(const Left& left, const Right& right, size_t rows, Sums& sums) {
#if KM_X86
    if (use_avx2()) {
        for (size_t i = 0; i < 2 * rows; ++i) {
            sum_group_avx2<kPhases>(left, right, i / 2, i % 2, sums);
        }
        return;
    }
#endif
    for (size_t i = 0; i < 2 * rows; ++i) sum_group<kPhases>(left, right, i / 2, i % 2, sums);
}

void sum_groups(const Left& left, const Right& right, size_t rows, uint32_t phases, Sums& sums) {
    switch (phases) {
        case 1: return sum_groups<1>(left, right, rows, sums);
        case 2: return sum_groups<2>(left, right, rows, sums);
        case 3: return sum_groups<3>(left, right, rows, sums);
        default: return sum_groups<4>(left, right, rows, sums);
    }
}

template <bool kWideDest>
void add_phase(const Sums& __restrict sums, uint32_t phase, size_t rows,
               uint32_t* __restrict dest) {
    const int32_t offset = phase_offset(phase);
    for (size_t i = 0; i < rows * kFaceSide; ++i) {
        dest[i] = accumulated<kWideDest>(
            dest[i], term_or_zero(sums.value[phase][0][i], sums.exponent[0][i] - offset),
            term_or_zero(sums.value[phase][1][i], sums.exponent[1][i] - offset));
    }
}

void add_sums(const Sums* sums, size_t count, size_t rows, Precision precision, uint32_t* dest) {
    vectorised([=] {
        for (uint32_t phase = 0; phase < precision.phases; ++phase) {
            for (size_t pair = 0; pair < count; ++pair) {
                precision.wide_dest ? add_phase<true>(sums[pair], phase, rows, dest)
                                    : add_phase<false>(sums[pair], phase, rows, dest);
            }
        }
    });
}

}  // namespace

void multiply_tiles(const Tile& left, const Tile& right, Precision precision, Tile& dest) {
    Left lefts[4];
    Right rights[4];
    vectorised([&] {
        for (size_t face = 0; face < 4; ++face) {
            take_apart(left.face(face), kFaceSide, lefts[face]);
            take_apart(right.face(face), rights[face]);
        }
    });
    for (size_t face = 0; face < 4; ++face) {
        Sums sums[2];
        vectorised([&] {
            for (size_t k = 0; k < 2; ++k) {
                sum_groups(lefts[face / 2 * 2 + k], rights[2 * k + face % 2], kFaceSide,
                           precision.phases, sums[k]);
            }
        });
        add_sums(sums, 2, kFaceSide, precision, dest.face(face));
    }
}

void multiply_faces(std::initializer_list<FacePair> pairs, size_t rows, Precision precision,
                    uint32_t* dest) {
    Sums sums[2];
    size_t count = 0;
    for (const FacePair& pair : pairs) {
        Left left;
        Right right;
        take_apart(pair.left, rows, left);
        take_apart(pair.right, right);
        sum_groups(left, right, rows, precision.phases, sums[count++]);
    }
    add_sums(sums, count, rows, precision, dest);
}

}  // namespace km::math
