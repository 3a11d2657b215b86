// Named stretches of a kernel, which the Timeline and Perfetto show. They take no modelled time.
#pragma once

#include "komorebi/virtual/call.h"
#include "komorebi/virtual/zone_abi.h"

namespace km::detail {

// In assembly, so that the card knows how many instructions these take.
template <const char* kName>
struct Zone {
    FORCE_INLINE Zone() {
        asm volatile("lui a0, %%hi(%0)\naddi a0, a0, %%lo(%0)\nli a7, %1\necall"
                     :
                     : "i"(kName), "i"(abi::kZoneBegin)
                     : "a0", "a1", "a7", "memory");
    }
    FORCE_INLINE ~Zone() {
        asm volatile("li a7, %0\necall" : : "i"(abi::kZoneEnd) : "a0", "a1", "a7", "memory");
    }
};

}  // namespace km::detail

#define KM_ZONE(name, number)                                                                 \
    __attribute__((section(".km_strings"))) static const char km_zone_name_##number[] = name; \
    const km::detail::Zone<km_zone_name_##number> km_zone_##number;
#define KM_NUMBERED_ZONE(name, number) KM_ZONE(name, number)

// From here to the end of the enclosing block.
#define DeviceZoneScopedN(name) KM_NUMBERED_ZONE(name, __COUNTER__)
