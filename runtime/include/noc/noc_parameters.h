// The NoC's sizes, and the parts of its addresses. Its registers are not on the virtual card.
#pragma once

#include "komorebi/virtual/kernel_common.h"

#define NUM_NOCS 2
#define NOC_WORD_BYTES 64
#define NOC_MAX_BURST_WORDS 256
#define NOC_MAX_TRANSACTION_ID 15
#define NOC_MAX_TRANSACTION_ID_COUNT 255

#define NOC_ADDR_LOCAL_BITS km::abi::kOffsetBits
#define NOC_ADDR_NODE_ID_BITS km::abi::kCoordinateBits
#define NOC_LOCAL_ADDR_OFFSET(address) ((address) % (uint64_t{1} << NOC_ADDR_LOCAL_BITS))
#define NOC_UNICAST_ADDR_X(address) (((address) >> NOC_ADDR_LOCAL_BITS) % 64)
#define NOC_UNICAST_ADDR_Y(address) NOC_UNICAST_ADDR_X((address) >> NOC_ADDR_NODE_ID_BITS)
#define NOC_XY_ENCODING(x, y) (uint32_t(y) << NOC_ADDR_NODE_ID_BITS | uint32_t(x))
#define NOC_XY_ADDR(x, y, address) \
    (uint64_t{NOC_XY_ENCODING(x, y)} << NOC_ADDR_LOCAL_BITS | uint64_t(address))
