// What the compute units' arithmetic and layouts do to the garbage in a tile.
#pragma once

#include "card/compute/engine.hpp"
#include "card/rules/unwritten/shadow.hpp"

namespace km::unwritten {

// An `OriginId` in place of each value, so that it can be transposed and masked as a tile is.
// Null when all are clean.
using TileMarks = std::unique_ptr<math::Tile>;

inline TileMarks copy_of(const TileMarks& marks) {
    return marks ? std::make_unique<math::Tile>(*marks) : nullptr;
}
// The origin of the first garbage.
OriginId first_of(const TileMarks& marks);
// A value becomes garbage if it is in either.
void merge(TileMarks& marks, const TileMarks& other);

// Where a tile lies in L1.
struct StoredTile {
    uint64_t address;
    TileSpan span;
    Format format;

    Range bytes() const { return Range::at(address, span.bytes); }
    TileMarks read(const Shadow& l1) const;
    void write(Shadow& l1, const TileMarks& marks) const;
};

struct Source {
    const math::Tile& values;
    const TileMarks& marks;
};

struct Outcome {
    TileMarks marks;
    // Garbage that goes into one result together with good values. That result is not marked.
    OriginId mixed = kClean;
};

// The matrix unit knows no infinity and no NaN, so a good zero cancels any garbage.
TileMarks product_of_values(Source a, Source b);
Outcome product_of_tiles(Source left, Source right);
Outcome reduction(abi::Operation operation, Source data, Source scaler);
// In bfp8_b and bfp4_b, each 16 values share the exponent of the largest.
OriginId mixed_by_exponents(const TileMarks& marks);

}  // namespace km::unwritten
