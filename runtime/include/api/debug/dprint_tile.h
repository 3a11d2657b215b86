// DPRINT("{}\n", TileSlice(cb, 0, SliceRange::hw0_32_16(), ...)) prints some values of a tile.
#pragma once

#include "komorebi/virtual/call.h"
#include "komorebi/virtual/print_abi.h"

// Rows h0:h1:hs and columns w0:w1:ws, as numpy would write them.
struct SliceRange {
    uint8_t h0, h1, hs, w0, w1, ws;

    static SliceRange hw0_32_16() { return {0, 32, 16, 0, 32, 16}; }
    static SliceRange hw0_32_8() { return {0, 32, 8, 0, 32, 8}; }
    static SliceRange hw0_32_4() { return {0, 32, 4, 0, 32, 4}; }
    static SliceRange h0_w0_32() { return {0, 1, 1, 0, 32, 1}; }
    static SliceRange h0_32_w0() { return {0, 32, 1, 0, 1, 1}; }
    static SliceRange h0_32_w1() { return {0, 32, 1, 1, 2, 1}; }
    static SliceRange hw041() { return {0, 4, 1, 0, 4, 1}; }
};

using dprint_tslice_ptr_t = bool;
using dprint_tslice_cb_t = bool;
#define TSLICE_RD_PTR true
#define TSLICE_WR_PTR false
#define TSLICE_INPUT_CB true
#define TSLICE_OUTPUT_CB false

// As on a card it holds kBytes of the tile, in which a value that shares its exponent counts as
// two.
template <int kBytes = 64>
class TileSlice {
public:
#if defined(COMPILE_FOR_TRISC)
    // Unpack counts tiles from the buffer's front, and pack from its back.
    TileSlice(uint8_t cb, int tile, const SliceRange& range, bool end_rows = true,
              bool untilize = true) {
        if (COMPILE_FOR_TRISC == 1) {
            shape.end = shape.kOnMath;
        } else {
            take(cb, tile, range, COMPILE_FOR_TRISC == 0, end_rows, untilize);
        }
    }
#else
    // A buffer has one format here, whether it is an input or an output.
    TileSlice(uint8_t cb, int tile, const SliceRange& range, dprint_tslice_cb_t,
              dprint_tslice_ptr_t from_front = NOC_INDEX == 0, bool end_rows = true,
              bool untilize = true) {
        take(cb, tile, range, from_front, end_rows, untilize);
    }
#endif

    km::abi::PrintValue km_printable() const {
        return {km::abi::kSlice, reinterpret_cast<uintptr_t>(values),
                __builtin_bit_cast(uint32_t, shape)};
    }

private:
    static constexpr uint32_t kMostValues = kBytes < 255 ? kBytes : 255;

    __attribute__((noinline)) void take(uint32_t cb, int tile, SliceRange range, bool from_front,
                                        bool end_rows, bool untilize) {
        using namespace km::abi;
        using enum DataFormat;
        const bool listed = cb < sizeof km::detail::kBufferFormats - 1;
        const auto format = DataFormat((listed ? km::detail::kBufferFormats[cb] : '~') - '0');
        const uint32_t start = km::detail::call(from_front ? kReadPointer : kWritePointer, cb);
        const bool is_wide = format == Float32 || format == Int32 || format == UInt32;
        const uint32_t block_bytes = format == Bfp8_b ? 1088 : format == Bfp4_b ? 576 : 0;
        const bool is_float = format == Float32 || format == Float16_b || block_bytes;
        if (!is_wide && !is_float && format != UInt16 && format != UInt8) {
            shape.end = shape.kNoSuchFormat;
            return;
        }
        const uint32_t size = is_wide ? 4 : format == UInt8 ? 1 : 2;
        const uint32_t page = start + tile * (block_bytes ? block_bytes : 1024 * size);
        shape.kind = is_float ? kFloat : format == Int32 ? kSigned : kUnsigned;
        for (uint32_t row = range.h0; row < range.h1; row += range.hs) {
            for (uint32_t column = range.w0; column < range.w1; column += range.ws) {
                if (shape.count == kMostValues || (shape.count + 1u) * size > kBytes) {
                    shape.end = shape.kCutShort;
                    return;
                }
                const uint32_t in_faces =
                    (row / 16 * 2 + column / 16) * 256 + row % 16 * 16 + column % 16;
                values[shape.count++] =
                    value_at(page, format, untilize ? in_faces : row * 32 + column);
                if (end_rows && row == range.h0) shape.per_line = shape.count;
            }
            if (shape.count == 0) return;
        }
    }

    static uint32_t value_at(uint32_t page, DataFormat format, uint32_t at) {
        const auto bytes = reinterpret_cast<volatile uint8_t*>(page);
        const auto halves = reinterpret_cast<volatile uint16_t*>(page);
        switch (format) {
            case DataFormat::UInt8: return bytes[at];
            case DataFormat::UInt16: return halves[at];
            case DataFormat::Float16_b: return halves[at] << 16;
            case DataFormat::Bfp8_b:
            case DataFormat::Bfp4_b: {
                const uint32_t exponent = bytes[at / 16];
                const uint32_t stored = format == DataFormat::Bfp8_b
                                            ? bytes[64 + at]
                                            : (bytes[64 + at / 2] >> at % 2 * 4 & 0xf) << 4;
                const uint32_t digits = stored & 0x7f, sign = stored >> 7 << 31;
                const uint32_t shift = digits ? __builtin_clz(digits) - 25 : exponent;
                if (shift >= exponent) return sign;
                return sign | (exponent - shift) << 23 | (digits << shift & 0x3f) << 17;
            }
            default: return reinterpret_cast<volatile uint32_t*>(page)[at];
        }
    }

    km::abi::SliceShape shape{};
    uint32_t values[kMostValues];
};

using TSLICE = TileSlice<64>;
