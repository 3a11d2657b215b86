// DPRINT("tile {} holds {:.2f}\n", tile, value). The host does the formatting.
#pragma once

#include "api/debug/dprint_tile.h"
#include "komorebi/virtual/call.h"

// The bits of a bfloat16, to be printed as its value.
struct bf16_t {
    explicit constexpr bf16_t(uint16_t value) : bits(value) {}
    uint16_t bits;
};

namespace km::detail {

template <typename T>
FORCE_INLINE abi::PrintValue printable(T value) {
    const auto of = [](abi::PrintKind kind, uint64_t bits) {
        return abi::PrintValue{kind, static_cast<uint32_t>(bits),
                               static_cast<uint32_t>(bits >> 32)};
    };
    if constexpr (__is_same(T, bf16_t)) {
        return of(abi::kFloat, uint32_t{value.bits} << 16);
    } else if constexpr (__is_same(T, float)) {
        return of(abi::kFloat, __builtin_bit_cast(uint32_t, value));
    } else if constexpr (__is_same(T, double)) {
        return of(abi::kDouble, __builtin_bit_cast(uint64_t, value));
    } else if constexpr (__is_pointer(T)) {
        constexpr bool kText = __is_same(T, const char*) || __is_same(T, char*);
        return of(kText ? abi::kString : abi::kPointer, reinterpret_cast<uintptr_t>(value));
    } else if constexpr (__is_enum(T)) {
        return printable(static_cast<__underlying_type(T)>(value));
    } else if constexpr (__is_integral(T)) {
        return of(__is_same(T, bool)   ? abi::kBool
                  : __is_same(T, char) ? abi::kChar
                  : __is_signed(T)     ? abi::kSigned
                                       : abi::kUnsigned,
                  value);
    } else {
        static_assert(sizeof(T) == 0,
                      "DPRINT prints numbers, pointers, strings, bf16_t and TileSlice");
    }
}

template <int kBytes>
FORCE_INLINE abi::PrintValue printable(const TileSlice<kBytes>& slice) {
    return slice.km_printable();
}

template <typename... Values>
FORCE_INLINE void print(const char* format, Values... values) {
    const abi::PrintValue packed[] = {printable(values)..., {}};
    call(abi::kPrint, reinterpret_cast<uintptr_t>(format), reinterpret_cast<uintptr_t>(packed),
         sizeof...(values));
}

// How many values a format asks for.
constexpr uint32_t placeholders_in(const char* format) {
    uint32_t in_turn = 0, numbered = 0;
    for (; *format; ++format) {
        if (*format != '{') continue;
        if (*++format == '{') continue;
        if (*format < '0' || *format > '9') ++in_turn;
        uint32_t number = 0;
        for (; *format >= '0' && *format <= '9'; ++format) {
            number = number * 10 + (*format - '0');
            numbered = number >= numbered ? number + 1 : numbered;
        }
        if (!*format) break;
    }
    return in_turn + numbered;
}

template <typename... Values>
char (&one_more_than(Values...))[sizeof...(Values) + 1];

struct OldStylePrint {
    template <typename T>
    const OldStylePrint& operator<<(const T&) const {
        static_assert(sizeof(T) == 0,
                      "tt-metal no longer has `DPRINT << x`: write DPRINT(\"x is {}\\n\", x)");
        return *this;
    }
};

}  // namespace km::detail

constexpr km::detail::OldStylePrint DPRINT;
struct ENDL {};

// The format is kept beside the code, so that it takes none of the CPU's small local memory.
#define DEVICE_PRINT(format, ...)                                                       \
    do {                                                                                \
        static_assert(km::detail::placeholders_in(format) ==                            \
                          sizeof(km::detail::one_more_than(__VA_ARGS__)) - 1,           \
                      "DPRINT needs one value for each {} in its format");              \
        __attribute__((section(".km_strings"))) static const char km_format[] = format; \
        km::detail::print(km_format __VA_OPT__(, ) __VA_ARGS__);                        \
    } while (0)
#define DPRINT(...) DEVICE_PRINT(__VA_ARGS__)

#if defined(COMPILE_FOR_TRISC)
#define KM_CPU (2 + COMPILE_FOR_TRISC)
#else
#define KM_CPU NOC_INDEX
#endif
#define KM_PRINT_ON(cpu, ...)                                   \
    do {                                                        \
        if constexpr (KM_CPU == cpu) DEVICE_PRINT(__VA_ARGS__); \
    } while (0)
#define DPRINT_DATA0(...) KM_PRINT_ON(0, __VA_ARGS__)
#define DPRINT_DATA1(...) KM_PRINT_ON(1, __VA_ARGS__)
#define DPRINT_UNPACK(...) KM_PRINT_ON(2, __VA_ARGS__)
#define DPRINT_MATH(...) KM_PRINT_ON(3, __VA_ARGS__)
#define DPRINT_PACK(...) KM_PRINT_ON(4, __VA_ARGS__)
#define DEVICE_PRINT_DATA0 DPRINT_DATA0
#define DEVICE_PRINT_DATA1 DPRINT_DATA1
#define DEVICE_PRINT_UNPACK DPRINT_UNPACK
#define DEVICE_PRINT_MATH DPRINT_MATH
#define DEVICE_PRINT_PACK DPRINT_PACK
