// The sizes of tiles and of dest, and more of the enums that compute calls take.
#pragma once

#include "llk_defs.h"

namespace ckernel {

constexpr uint32_t FACE_R_DIM = 16, FACE_C_DIM = 16;
constexpr uint32_t TILE_R_DIM = 32, TILE_C_DIM = 32;
constexpr uint32_t FACE_HEIGHT = 16, FACE_WIDTH = 16;
constexpr uint32_t TILE_HEIGHT = 32, TILE_WIDTH = 32;
constexpr uint32_t TILE_NUM_FACES = 4;
constexpr uint32_t DEST_NUM_TILES_FP16 = 16, DEST_NUM_TILES_FP16_HALF = 8;

enum ThreadId { BriscThreadId, UnpackThreadId, MathThreadId, PackThreadId };
enum DstTileShape { Tile32x32, Tile32x16, Tile16x16 };
enum SortDir : bool { ArgMax, ArgMin };
enum class DataLayout { TILE, ROW_MAJOR };
enum class PackMode : uint8_t { Default, Untilize, Tilize };
enum class ActivationType { Celu, Elu, Gelu, Hardtanh, Hardsigmoid };
enum class RoundingMode : uint8_t { None, Trunc, Floor };
enum class DstRoundingMode : uint8_t { Default, NearestEven };

template <typename Enum>
constexpr auto to_underlying(Enum value) {
    return static_cast<__underlying_type(Enum)>(value);
}

}  // namespace ckernel
