// The one way from a kernel to the virtual card's hardware.
#pragma once

#include "komorebi/virtual/abi.h"

#define FORCE_INLINE inline __attribute__((always_inline))

namespace km::detail {

template <typename... Arguments>
FORCE_INLINE uint64_t call_wide(uint32_t number, Arguments... arguments) {
    constexpr int kCount = sizeof...(arguments);
    static_assert(kCount <= 7);
    const uint32_t words[7] = {static_cast<uint32_t>(arguments)...};
    register uint32_t a0 asm("a0") = words[0];
    register uint32_t a1 asm("a1") = words[1];
    register uint32_t a2 asm("a2") = words[2];
    register uint32_t a3 asm("a3") = words[3];
    register uint32_t a4 asm("a4") = words[4];
    register uint32_t a5 asm("a5") = words[5];
    register uint32_t a6 asm("a6") = words[6];
#if defined(KM_TWIN)  // the debugger's build, whose arguments are compared with the run's
    number |= kCount << 16;
#endif
    register uint32_t a7 asm("a7") = number;
    if constexpr (kCount <= 2) {
        asm volatile("ecall" : "+r"(a0), "+r"(a1) : "r"(a7) : "memory");
    } else if constexpr (kCount <= 4) {
        asm volatile("ecall" : "+r"(a0), "+r"(a1) : "r"(a2), "r"(a3), "r"(a7) : "memory");
    } else {
        asm volatile("ecall"
                     : "+r"(a0), "+r"(a1)
                     : "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a6), "r"(a7)
                     : "memory");
    }
    return uint64_t{a1} << 32 | a0;
}

template <typename... Arguments>
FORCE_INLINE uint32_t call(uint32_t number, Arguments... arguments) {
    return static_cast<uint32_t>(call_wide(number, arguments...));
}

}  // namespace km::detail
