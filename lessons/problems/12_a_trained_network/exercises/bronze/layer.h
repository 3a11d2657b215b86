#pragma once
#include "api/compute/matmul.h"
#include "pack_into.h"

constexpr uint32_t kImages = 0;
constexpr uint32_t kOnes = 1;
constexpr uint32_t kWeights1 = 2;
constexpr uint32_t kBias1 = 3;
constexpr uint32_t kWeights2 = 4;
constexpr uint32_t kBias2 = 5;
constexpr uint32_t kWeights3 = 6;
constexpr uint32_t kBias3 = 7;
constexpr uint32_t kOut = 16;
constexpr uint32_t kHidden1 = 24;
constexpr uint32_t kHidden2 = 25;

// The widths in tiles of a strip of pictures, and of what each layer makes of it.
constexpr uint32_t kWidth0 = 2;
constexpr uint32_t kWidth1 = 8;
constexpr uint32_t kWidth2 = 4;
constexpr uint32_t kWidth3 = 1;

// Acquires dest, and leaves the next strip of `in` @ weights + bias in the first registers. The
// weights and the bias are never popped, so they serve every strip.
inline void layer(uint32_t in, uint32_t weights, uint32_t bias, uint32_t inner, uint32_t columns) {
    cb_wait_front(in, inner);
    cb_wait_front(weights, inner * columns);
    cb_wait_front(bias, columns);
    tile_regs_acquire();
    for (uint32_t column = 0; column < columns; ++column) {
        // Below its first row a bias tile has zeros, so this product repeats that row 32 times.
        matmul_tiles(kOnes, bias, 0, column, column);
        for (uint32_t k = 0; k < inner; ++k) {
            matmul_tiles(in, weights, k, k * columns + column, column);
        }
    }
    cb_pop_front(in, inner);
}
