#pragma once
#include "api/dataflow/dataflow_api.h"

// The NoC address of a place in any core's L1.
inline uint64_t address_on(uint32_t core, uint32_t address) {
    const uint32_t place = get_common_arg_val<uint32_t>(core);
    return get_noc_addr(place & 0xFFFF, place >> 16, address);
}
