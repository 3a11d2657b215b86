// What unpack and math can ask about a buffer.
#pragma once

constexpr uint32_t get_operand_id(uint32_t cb) { return cb; }
constexpr uint32_t get_operand_src_format(uint32_t cb) { return unpack_src_format[cb]; }
constexpr uint32_t get_operand_dst_format(uint32_t cb) { return unpack_dst_format[cb]; }
constexpr uint32_t get_operand_num_faces(uint32_t cb) { return unpack_tile_num_faces[cb]; }
constexpr uint32_t get_operand_face_r_dim(uint32_t cb) { return unpack_tile_face_r_dim[cb]; }
constexpr uint32_t get_operand_tile_r_dim(uint32_t cb) { return unpack_tile_r_dim[cb]; }
constexpr uint32_t get_operand_tile_c_dim(uint32_t cb) { return unpack_tile_c_dim[cb]; }
constexpr uint32_t get_operand_partial_face(uint32_t cb) { return unpack_partial_face[cb]; }
constexpr uint32_t get_operand_narrow_tile(uint32_t cb) { return unpack_narrow_tile[cb]; }
