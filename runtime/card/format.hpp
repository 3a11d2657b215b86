// The number formats of buffers and tensors.
#pragma once

#include <array>
#include <cstdint>

namespace km {

// Numbered as tt-metal's DataFormat, so that kernels and the card agree without a table.
enum class Format : uint8_t {
    kFloat32 = 0,
    kFloat16 = 1,  // storage only: the compute units do not take it
    kBfloat16 = 5,
    kBfp8B = 6,
    kBfp4B = 7,
    kInt32 = 8,
    kUint16 = 9,
    kUint32 = 24,
    kUint8 = 30,
};

inline constexpr std::array kFormats{Format::kBfloat16, Format::kFloat32, Format::kFloat16,
                                     Format::kBfp8B,    Format::kBfp4B,   Format::kInt32,
                                     Format::kUint32,   Format::kUint16,  Format::kUint8};

constexpr bool shares_exponents(Format format) {
    return format == Format::kBfp8B || format == Format::kBfp4B;
}

// 0 for an integer, and where values share an exponent.
constexpr uint32_t exponent_bits(Format format) {
    if (format == Format::kFloat16) return 5;
    return format == Format::kFloat32 || format == Format::kBfloat16 ? 8 : 0;
}

constexpr uint32_t tile_bytes(Format format) {
    switch (format) {
        case Format::kFloat32:
        case Format::kInt32:
        case Format::kUint32: return 4096;
        case Format::kFloat16:
        case Format::kBfloat16:
        case Format::kUint16: return 2048;
        case Format::kBfp8B: return 1088;  // 64 shared exponents, then a byte per value
        case Format::kBfp4B: return 576;
        case Format::kUint8: return 1024;
    }
    return 0;
}

// The format's dtype name on the host.
constexpr const char* name_of(Format format) {
    switch (format) {
        case Format::kFloat32: return "float32";
        case Format::kFloat16: return "float16";
        case Format::kBfloat16: return "bfloat16";
        case Format::kBfp8B: return "bfp8_b";
        case Format::kBfp4B: return "bfp4_b";
        case Format::kInt32: return "int32";
        case Format::kUint16: return "uint16";
        case Format::kUint32: return "uint32";
        case Format::kUint8: return "uint8";
    }
    return "unknown";
}

}  // namespace km
