// Moving one tile's bytes, which row-major data has in 32 pieces.
#include "card/compute/engine.hpp"
#include "card/math/unpack.hpp"

namespace km {
namespace {

constexpr uint64_t kTileRows = 32;
using Rows = std::array<uint8_t, sizeof(math::Tile)>;

}  // namespace

void TileSpan::read(const PagedBytes& l1, uint64_t address, uint8_t* page) const {
    if (!row_stride) return l1.read(address, {page, size_t(bytes)});
    const size_t row_bytes = kTileRows * value_bytes;
    Rows rows;
    for (uint64_t row = 0; row < kTileRows; ++row) {
        l1.read(address + row * row_stride, {&rows[row * row_bytes], row_bytes});
    }
    std::fill_n(page, sizeof(Rows), 0);  // a format with shared exponents has more than its rows
    math::gather_rows(rows.data(), row_bytes, value_bytes, page);
}

void TileSpan::write(PagedBytes& l1, uint64_t address, const uint8_t* page) const {
    if (!row_stride) return l1.write(address, {page, size_t(bytes)});
    const size_t row_bytes = kTileRows * value_bytes;
    Rows rows;
    math::scatter_rows(page, row_bytes, value_bytes, rows.data());
    for (uint64_t row = 0; row < kTileRows; ++row) {
        l1.write(address + row * row_stride, {&rows[row * row_bytes], row_bytes});
    }
}

}  // namespace km
