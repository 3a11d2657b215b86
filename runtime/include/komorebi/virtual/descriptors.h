// What tt-metal generates for each build: the compute settings, and tables with an entry for each
// buffer. As on a card, a compute CPU has only the tables of its own side.
#pragma once

namespace km::detail {

// It is indexed like an array, but takes no local memory and no time to compile.
template <typename Entry, auto kEntryOf>
struct BufferTable {
    constexpr Entry operator[](uint32_t cb) const { return static_cast<Entry>(kEntryOf(cb)); }
};
struct UniformTable {
    uint8_t entry;
    constexpr uint8_t operator[](uint32_t) const { return entry; }
};

#if defined(COMPILE_FOR_TRISC)
constexpr bool kWideDest = KM_FP32_DEST, kPacksPrecisely = KM_BFP8_PACK_PRECISE;
constexpr uint64_t kUnpackedToDest = KM_UNPACK_TO_DEST;
#else
constexpr bool kWideDest = false, kPacksPrecisely = false;
constexpr uint64_t kUnpackedToDest = 0;
#endif

constexpr DataFormat format_once_unpacked(uint32_t cb) {
    const DataFormat stored = format_of(cb);
    if (stored != DataFormat::Float32 || kUnpackedToDest >> cb & 1) return stored;
    return kWideDest ? DataFormat::Tf32 : DataFormat::Float16_b;
}

constexpr DataFormat format_before_packing(uint32_t cb) {
    const DataFormat stored = format_of(cb);
    const DataFormat of_dest = kWideDest ? DataFormat::Float32 : DataFormat::Float16_b;
    if (stored == DataFormat::Bfp8_b || stored == DataFormat::Bfp4_b) {
        return kPacksPrecisely ? of_dest : DataFormat::Bfp8_b;
    }
    return stored == DataFormat::Float32 ? of_dest : stored;
}

}  // namespace km::detail

constexpr km::detail::BufferTable<uint8_t, km::detail::format_of> unpack_src_format;

#if !defined(TRISC_PACK)
constexpr km::detail::BufferTable<uint8_t, km::detail::format_once_unpacked> unpack_dst_format;
constexpr km::detail::BufferTable<uint16_t, km::detail::tile_bytes_of> unpack_tile_size;
constexpr km::detail::UniformTable unpack_tile_r_dim{32}, unpack_tile_c_dim{32},
    unpack_tile_face_r_dim{16}, unpack_tile_num_faces{4}, unpack_num_faces_r_dim{2},
    unpack_num_faces_c_dim{2}, unpack_partial_face{0}, unpack_narrow_tile{0};
#endif

#if !defined(TRISC_UNPACK) && !defined(TRISC_MATH)
constexpr km::detail::BufferTable<uint8_t, km::detail::format_before_packing> pack_src_format;
constexpr km::detail::BufferTable<uint8_t, km::detail::format_of> pack_dst_format;
constexpr km::detail::BufferTable<uint16_t, km::detail::tile_bytes_of> pack_tile_size;
constexpr km::detail::UniformTable pack_tile_r_dim{32}, pack_tile_c_dim{32},
    pack_tile_face_r_dim{16}, pack_tile_num_faces{4}, pack_num_faces_r_dim{2},
    pack_num_faces_c_dim{2}, pack_partial_face{0}, pack_narrow_tile{0};
#endif

#if defined(COMPILE_FOR_TRISC)
#include "ckernel.h"

using namespace ckernel;

constexpr bool DST_ACCUM_MODE = KM_FP32_DEST;
constexpr bool APPROX = KM_MATH_APPROX;
constexpr MathFidelity MATH_FIDELITY = MathFidelity{KM_MATH_FIDELITY};
constexpr DstSync DST_SYNC_MODE = KM_DST_FULL_SYNC ? DstSync::SyncFull : DstSync::SyncHalf;
#define DST_SYNC_MODE DST_SYNC_MODE  // ttnn's helpers ask whether it is a macro
#endif
