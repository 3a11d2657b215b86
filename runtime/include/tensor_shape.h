// The shape of a tile. On the virtual card every tile has four faces of 16 x 16.
#pragma once

#include "komorebi/virtual/lacking.h"

namespace ckernel {

constexpr uint8_t MAX_FACE_R_DIM = 16, MAX_FACE_C_DIM = 16;
constexpr uint8_t MAX_TILE_R_DIM = 32, MAX_TILE_C_DIM = 32;
constexpr uint8_t MAX_NUM_FACES_R_DIM = 2, MAX_NUM_FACES_C_DIM = 2, MAX_NUM_FACES = 4;

struct TensorShape {
    uint8_t face_r_dim, face_c_dim, num_faces_r_dim, num_faces_c_dim;

    constexpr uint16_t total_row_dim() const { return face_r_dim * num_faces_r_dim; }
    constexpr uint16_t total_col_dim() const { return face_c_dim * num_faces_c_dim; }
    constexpr uint16_t total_tensor_size() const { return total_row_dim() * total_col_dim(); }
    constexpr uint8_t total_num_faces() const { return num_faces_r_dim * num_faces_c_dim; }
};

constexpr TensorShape DEFAULT_TENSOR_SHAPE{16, 16, 2, 2};

constexpr TensorShape make_tensor_shape(uint8_t face_rows, uint8_t face_columns, uint8_t faces_down,
                                        uint8_t faces_across) {
    return {face_rows, face_columns, faces_down, faces_across};
}
constexpr TensorShape tensor_shape_from_num_faces(uint32_t face_rows = 16, uint32_t faces = 4) {
    return make_tensor_shape(face_rows, 16, faces == 4 ? 2 : 1, faces == 4 ? 2 : faces);
}

}  // namespace ckernel

namespace km::detail {

FORCE_INLINE void expect_whole_tile(const ckernel::TensorShape& shape) {
    if (shape.total_tensor_size() != 1024) stop_for_want_of("A tile of other than 32 x 32 values");
}
FORCE_INLINE void expect_whole_tile(uint32_t faces) {
    expect_whole_tile(ckernel::tensor_shape_from_num_faces(16, faces));
}

}  // namespace km::detail
