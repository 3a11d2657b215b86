#pragma once
#include "api/dataflow/dataflow_api.h"

// The NoC address of a place in any core's L1.
inline uint64_t address_on(uint32_t core, uint32_t address) {
    const uint32_t place = get_common_arg_val<uint32_t>(core);
    const uint32_t x = place & 0xFFFF;
    const uint32_t y = place >> 16;
    return get_noc_addr(x, y, address);
}
