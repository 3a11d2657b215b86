// What tt-metal's firmware gives every kernel before its first line.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "api/compile_time_args.h"
#include "api/debug/assert.h"
#include "api/debug/kernel_profiler.hpp"
#include "api/debug/waypoint.h"
#include "hostdevcommon/kernel_structs.h"
#include "komorebi/virtual/buffer_interface.h"
#include "komorebi/virtual/call.h"
#include "komorebi/virtual/lacking.h"

// Kernels use these without <cstdint>, and libc++ is slow to compile.
namespace std {
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::ptrdiff_t, ::size_t;
using ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t, ::uintptr_t;
}  // namespace std
using uint = unsigned int;

#define tt_l1_ptr
#define tt_reg_ptr
#define ALWI FORCE_INLINE

#define RISCV_DEBUG_REG_WALL_CLOCK_L km::abi::kWallClock
#define RISCV_DEBUG_REG_WALL_CLOCK_H (km::abi::kWallClock + 8)

#define NUM_CIRCULAR_BUFFERS 64
#define L1_ALIGNMENT 16
#define DRAM_ALIGNMENT 64
#define NOC_MAX_BURST_SIZE 16384
#define NOC_L1_READ_ALIGNMENT_BYTES 16
#define NOC_L1_WRITE_ALIGNMENT_BYTES 16
#define NOC_DRAM_READ_ALIGNMENT_BYTES 64
#define NOC_DRAM_WRITE_ALIGNMENT_BYTES 16

enum class DataFormat : uint8_t {
    Float32 = 0,
    Float16 = 1,
    Bfp8 = 2,
    Bfp4 = 3,
    Tf32 = 4,
    Float16_b = 5,
    Bfp8_b = 6,
    Bfp4_b = 7,
    Int32 = 8,
    UInt16 = 9,
    Lf8 = 10,
    Bfp2 = 11,
    Int8 = 14,
    Bfp2_b = 15,
    UInt32 = 24,
    Fp8_e4m3 = 26,
    UInt8 = 30,
    Invalid = 0xFF,
};

KM_MOVERS_ONLY("get_absolute_logical_x() and get_absolute_logical_y(), or a runtime argument")
inline uint8_t my_x[2], my_y[2];

namespace km::detail {

inline uint8_t core_number;

#if defined(COMPILE_FOR_TRISC)
constexpr uint32_t kKernel = 2;
#else
constexpr uint32_t kKernel = NOC_INDEX;
#endif

template <typename T>
FORCE_INLINE T word_at(uintptr_t address) {
    static_assert(sizeof(T) == 4, "a runtime argument is four bytes long");
    const uint32_t word = *reinterpret_cast<volatile uint32_t*>(address);
    return __builtin_bit_cast(T, word);
}

// A letter for each buffer: '0' plus its format, or '~' if it is not declared.
constexpr char kBufferFormats[] = KM_BUFFER_FORMATS;

constexpr DataFormat format_of(uint32_t cb) {
    const char letter = cb < sizeof kBufferFormats - 1 ? kBufferFormats[cb] : '~';
    return letter == '~' ? DataFormat::Invalid : static_cast<DataFormat>(letter - '0');
}

constexpr uint32_t tile_bytes_of(uint32_t cb) {
    switch (format_of(cb)) {
        case DataFormat::Float32:
        case DataFormat::Int32:
        case DataFormat::UInt32: return 4096;
        case DataFormat::UInt8: return 1024;
        case DataFormat::Float16:
        case DataFormat::Float16_b:
        case DataFormat::UInt16: return 2048;
        case DataFormat::Bfp4_b: return 576;
        default: return 1088;  // bfp8_b, which is also what tt-metal assumes of an undeclared one
    }
}

}  // namespace km::detail

#include "komorebi/virtual/descriptors.h"

FORCE_INLINE uintptr_t get_arg_addr(int index) {
    return km::abi::kArgumentBase + km::detail::kKernel * km::abi::kArgumentBytes + index * 4;
}
FORCE_INLINE uintptr_t get_common_arg_addr(int index) {
    return get_arg_addr(index) - km::abi::kArgumentBase + km::abi::kCommonArgumentBase;
}
template <typename T>
FORCE_INLINE T get_arg_val(int index) {
    return km::detail::word_at<T>(get_arg_addr(index));
}
template <typename T>
FORCE_INLINE T get_common_arg_val(int index) {
    return km::detail::word_at<T>(get_common_arg_addr(index));
}

inline uint8_t get_absolute_logical_x() { return km::detail::core_number % 12; }
inline uint8_t get_absolute_logical_y() { return km::detail::core_number / 12; }
inline uint8_t get_relative_logical_x() { return get_absolute_logical_x(); }
inline uint8_t get_relative_logical_y() { return get_absolute_logical_y(); }

KM_MOVERS_ONLY("a compile-time argument")
constexpr DataFormat get_dataformat(int32_t cb) { return km::detail::format_of(cb); }
KM_MOVERS_ONLY("a compile-time argument")
constexpr int32_t get_tile_size(int32_t cb) { return km::detail::tile_bytes_of(cb); }
KM_MOVERS_ONLY("a compile-time argument")
constexpr uint32_t get_tile_hw(int32_t) { return 1024; }
KM_MOVERS_ONLY("a compile-time argument")
constexpr uint32_t get_tile_num_faces(int32_t) { return 4; }

FORCE_INLINE void invalidate_l1_cache() { asm volatile("fence" ::: "memory"); }
FORCE_INLINE void riscv_wait(uint32_t cycles) { km::detail::call(km::abi::kSpin, cycles); }

__attribute__((noinline)) void kernel_main();

extern "C" {
extern void (*__init_array_start[])(), (*__init_array_end[])();

// The linker script sends the standard library's failures here.
[[noreturn]] void km_abort() {
    km::detail::call(km::abi::kAssertFailed);
    __builtin_trap();
}

[[noreturn]] void km_start(uint32_t core) {
    km::detail::core_number = core;
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
    my_x[0] = my_x[1] = km::abi::noc_x_of_column(get_absolute_logical_x());
    my_y[0] = my_y[1] = km::abi::noc_y_of_row(get_absolute_logical_y());
#pragma clang diagnostic pop
    for (auto construct = __init_array_start; construct != __init_array_end; ++construct) {
        (*construct)();
    }
    kernel_main();
    km::detail::call(km::abi::kReturn);
    __builtin_trap();
}
}

#if !defined(COMPILE_FOR_TRISC)
#include "api/dataflow/dataflow_api.h"
#endif
