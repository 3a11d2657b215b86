#include "card/math/reduce.hpp"

#include <algorithm>

#include "card/math/product.hpp"
#include "card/math/unpack.hpp"

namespace km::math {
namespace {

using Row = std::array<uint32_t, kFaceSide>;
using Face = std::array<uint32_t, kFaceValues>;

constexpr uint32_t kBelowAll = 0xffffffff;  // what a cleared dest row is to the max instruction

// A scalar reduction gathers its columns in row 4 of dest, on top of what is there, then clears it.
Row take_scratch_row(Tile& dest) {
    Row row;
    uint32_t* const words = &dest[position_of(4, 0)];
    std::copy_n(words, kFaceSide, row.begin());
    std::fill_n(words, kFaceSide, 0);
    return row;
}

// A partial result on its way back from dest, as the first column of a source face.
Face as_column(const Row& row, uint32_t source_bits) {
    Face face = {};
    for (size_t i = 0; i < kFaceSide; ++i) face[i * kFaceSide] = row[i] & source_bits;
    return face;
}

// best[j] = max(best[j], column j of `face`), where row i is scaled by scaler[i]'s power of two.
void pool_max(const uint32_t* face, const uint32_t* scaler, uint32_t* best) {
    for (size_t j = 0; j < kFaceSide; ++j) best[j] &= kTf32Bits;
    for (size_t i = 0; i < kFaceSide; ++i) {
        if (!exponent_of(scaler[i])) continue;
        const uint32_t power = (scaler[i] & kInfinity) - (127 << 23);
        for (size_t j = 0; j < kFaceSide; ++j) {
            const uint32_t word = face[i * kFaceSide + j];
            const uint32_t scaled = (word & kSignBit) | ((word + power) & ~kSignBit);
            const uint32_t value = exponent_of(word) ? scaled : 0;
            if (rank_of(value) > rank_of(best[j])) best[j] = value;
        }
    }
}

}  // namespace

void reduce_sum(const Tile& data, const Tile& scaler, const Reduction& how, Tile& dest) {
    if (how.axis == abi::Axis::kRow) {
        Tile weights = scaler;
        transpose(abi::kWithinFaces, weights);
        for (const size_t face : {0, 2}) {
            multiply_faces(
                {{data.face(face), weights.face(0)}, {data.face(face + 1), weights.face(1)}},
                kFaceSide, how.precision, dest.face(face));
        }
        return;
    }
    Row partial = how.axis == abi::Axis::kColumn ? Row{} : take_scratch_row(dest);
    for (size_t face = 0; face < 4; ++face) {
        multiply_faces({{scaler.face(face), data.face(face)}}, 1, how.precision,
                       how.axis == abi::Axis::kColumn ? dest.face(face % 2) : partial.data());
    }
    if (how.axis == abi::Axis::kColumn) return;
    const Face column = as_column(partial, how.source_bits);
    multiply_faces({{scaler.face(3), column.data()}}, 1, how.precision, dest.face(0));
}

void reduce_max(const Tile& data, const Tile& scaler, const Reduction& how, Cleared cleared,
                Tile& dest) {
    const auto first_row = [&](size_t face) {
        if (cleared == Cleared::kAll) std::fill_n(dest.face(face), kFaceSide, kBelowAll);
        return dest.face(face);
    };
    if (how.axis == abi::Axis::kColumn) {
        for (const size_t face : {0, 1}) {
            uint32_t* best = first_row(face);
            pool_max(data.face(face), scaler.face(face), best);
            pool_max(data.face(face + 2), scaler.face(face + 2), best);
        }
    } else if (how.axis == abi::Axis::kRow) {
        Tile turned = data;
        transpose(abi::kWithinFaces, turned);
        for (const size_t face : {0, 2}) {
            uint32_t* best = first_row(face);
            pool_max(turned.face(face), scaler.face(face), best);
            pool_max(turned.face(face + 1), scaler.face(face + 1), best);
            // The row is turned into a column through source B and the adder. It also stays in
            // row 0, for the next tile.
            for (size_t i = 0; i < kFaceSide; ++i) {
                best[i * kFaceSide] = best[i] = rounded_away(best[i] & how.source_bits, 10);
            }
        }
    } else {
        Row partial = take_scratch_row(dest);
        if (cleared != Cleared::kNone) partial.fill(kBelowAll);
        for (size_t face = 0; face < 4; ++face) {
            pool_max(data.face(face), scaler.face(face), partial.data());
        }
        pool_max(as_column(partial, how.source_bits).data(), scaler.face(3), first_row(0));
    }
}

}  // namespace km::math
