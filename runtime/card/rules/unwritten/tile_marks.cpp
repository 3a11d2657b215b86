#include "card/rules/unwritten/tile_marks.hpp"

namespace km::unwritten {
namespace {

using math::kFaceSide;
using math::kFaceValues;
using math::kTileValues;
using math::position_of;

constexpr size_t kSide = 32;
constexpr size_t kFaceRows = kTileValues / kFaceSide;

OriginId at(const TileMarks& marks, size_t position) { return marks ? (*marks)[position] : kClean; }

void put(TileMarks& marks, size_t position, OriginId origin) {
    if (origin == kClean) return;
    if (!marks) marks = std::make_unique<math::Tile>();
    (*marks)[position] = origin;
}

bool is_good_zero(Source source, size_t position) {
    return !at(source.marks, position) && !(source.values[position] & ~math::kSignBit);
}

// The terms of one result.
struct Sum {
    OriginId garbage = kClean;
    bool has_good = false;

    void add(Source a, size_t in_a, Source b, size_t in_b) {
        const OriginId origin = std::max(at(a.marks, in_a), at(b.marks, in_b));
        if (origin == kClean) {
            has_good = true;
        } else if (!is_good_zero(a, in_a) && !is_good_zero(b, in_b)) {
            garbage = origin;
        }
    }
    void finish(Outcome& outcome, size_t position) const {
        if (garbage && has_good) outcome.mixed = garbage;
        if (!has_good) put(outcome.marks, position, garbage);
    }
};

bool has_exponents(const StoredTile& tile) {
    return shares_exponents(tile.format) && !tile.span.row_stride;
}

uint64_t value_bits(const StoredTile& tile) {
    return tile.format == Format::kBfp4B && has_exponents(tile) ? 4 : 8 * tile.span.value_bytes;
}

// The 16 values of one row of one face lie together in every layout.
Range values_of(const StoredTile& tile, size_t face_row) {
    const uint64_t bytes = kFaceSide * value_bits(tile) / 8;
    if (!tile.span.row_stride) {
        return Range::at(tile.address + (has_exponents(tile) ? kFaceRows : 0) + face_row * bytes,
                         bytes);
    }
    const size_t face = face_row / kFaceSide, row = face / 2 * kFaceSide + face_row % kFaceSide;
    return Range::at(tile.address + row * tile.span.row_stride + face % 2 * bytes, bytes);
}

}  // namespace

OriginId first_of(const TileMarks& marks) {
    if (!marks) return kClean;
    const auto found = std::ranges::find_if(*marks, std::identity{});
    return found == marks->end() ? kClean : *found;
}

void merge(TileMarks& marks, const TileMarks& other) {
    for (size_t i = 0; other && i < kTileValues; ++i) {
        if (!at(marks, i)) put(marks, i, (*other)[i]);
    }
}

TileMarks StoredTile::read(const Shadow& l1) const {
    TileMarks marks;
    if (!l1.any(bytes())) return marks;
    for (size_t row = 0; row < kFaceRows; ++row) {
        const Range values = values_of(*this, row);
        Stretches found = l1.in(values);
        if (has_exponents(*this)) {
            for (const Stretch& exponent : l1.in(Range::at(address + row, 1))) {
                found.push_back({values, exponent.mark});
            }
        }
        for (const auto& [part, mark] : found) {
            const uint64_t first = (part.begin - values.begin) * 8 / value_bits(*this);
            const uint64_t last = ((part.end - values.begin) * 8 - 1) / value_bits(*this);
            for (uint64_t i = first; i <= last; ++i) put(marks, row * kFaceSide + i, mark.origin);
        }
    }
    return marks;
}

void StoredTile::write(Shadow& l1, const TileMarks& marks) const {
    if (!marks && !span.row_stride) return l1.clear(bytes());
    if (!marks && !l1.any(bytes())) return;
    for (size_t row = 0; row < kFaceRows; ++row) {
        const size_t first = row * kFaceSide;
        const uint64_t begin = values_of(*this, row).begin, bits = value_bits(*this);
        for (size_t from = 0, to = 0; from < kFaceSide; from = to) {
            const OriginId origin = at(marks, first + from);
            while (to < kFaceSide && at(marks, first + to) == origin) ++to;
            l1.set({begin + from * bits / 8, begin + (to * bits + 7) / 8}, Mark::whole(origin));
        }
        if (has_exponents(*this))
            l1.set(Range::at(address + row, 1), Mark::whole(at(marks, first)));
    }
}

TileMarks product_of_values(Source a, Source b) {
    TileMarks marks;
    for (size_t i = 0; i < kTileValues; ++i) {
        Sum sum;
        sum.add(a, i, b, i);
        put(marks, i, sum.garbage);
    }
    return marks;
}

Outcome product_of_tiles(Source left, Source right) {
    Outcome outcome;
    for (size_t row = 0; row < kSide; ++row) {
        for (size_t column = 0; column < kSide; ++column) {
            Sum sum;
            for (size_t k = 0; k < kSide; ++k) {
                const size_t in_left = position_of(row, k), in_right = position_of(k, column);
                // Zeros that pad a spare row do not make it a row of good values.
                if (is_good_zero(left, in_left) || is_good_zero(right, in_right)) continue;
                sum.add(left, in_left, right, in_right);
            }
            sum.finish(outcome, position_of(row, column));
        }
    }
    return outcome;
}

// Of the scaler only the first row of each face counts, as in card/math/reduce.cpp.
Outcome reduction(abi::Operation operation, Source data, Source scaler) {
    const bool of_rows = operation.axis == abi::Axis::kRow;
    const bool of_columns = operation.axis == abi::Axis::kColumn;
    const bool is_sum = operation.op == abi::MatrixOp::kReduceSum;
    std::array<Sum, kSide> sums;
    for (size_t row = 0; row < kSide; ++row) {
        for (size_t column = 0; column < kSide; ++column) {
            const size_t position = position_of(row, column);
            const size_t face = position / kFaceValues % (of_rows && is_sum ? 2 : 4);
            const size_t weight = face * kFaceValues + (of_rows ? column : row) % kFaceSide;
            sums[of_rows ? row : of_columns ? column : 0].add(data, position, scaler, weight);
        }
    }
    Outcome outcome;
    for (size_t i = 0; i < kSide; ++i) {
        sums[i].finish(outcome, of_rows ? position_of(i, 0) : position_of(0, i));
    }
    return outcome;
}

OriginId mixed_by_exponents(const TileMarks& marks) {
    for (size_t first = 0; marks && first < kTileValues; first += kFaceSide) {
        const auto [least, most] = std::ranges::minmax(std::span(&(*marks)[first], kFaceSide));
        if (most && !least) return most;
    }
    return kClean;
}

}  // namespace km::unwritten
