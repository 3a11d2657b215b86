// The macros and types that every compute header shares.
#pragma once

#include <stdint.h>

#ifdef TRISC_UNPACK
#define UNPACK(...) __VA_ARGS__
#else
#define UNPACK(...)
#endif
#ifdef TRISC_MATH
#define MATH(...) __VA_ARGS__
#else
#define MATH(...)
#endif
#ifdef TRISC_PACK
#define PACK(...) __VA_ARGS__
#else
#define PACK(...)
#endif

// A dynamic program is first built for unpack alone to get the packets. A kernel that has work for
// math or pack fails that build, here or in tile_regs_acquire, and is then built for all three.
#if defined(KM_MESSAGES_ON_EVERY_CPU) && KM_DYNAMIC_HANDLERS && !KM_MESSAGES_ON_EVERY_CPU
#define KM_UNPACK_ALONE
#pragma clang diagnostic error "-Wdeprecated-pragma"
#pragma clang deprecated(MATH)
#pragma clang deprecated(PACK)
#ifdef TRISC_MATH
#pragma clang deprecated(TRISC_MATH)
#pragma clang deprecated(UCK_CHLKC_MATH)
#elif defined(TRISC_PACK)
#pragma clang deprecated(TRISC_PACK)
#pragma clang deprecated(UCK_CHLKC_PACK)
#endif
#endif

namespace ckernel {

// The last argument of many inits. Only a debugging aid of tt-metal's reads it.
using CallLine = uint32_t;

enum class SrcOrder : uint8_t { Regular, Reverse };

}  // namespace ckernel
