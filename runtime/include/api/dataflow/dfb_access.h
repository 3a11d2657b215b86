// How the two sides share a DataflowBuffer's entries. Blackhole has only plain circular buffers,
// whatever the pattern.
#pragma once

#include <stdint.h>

namespace dfb {
enum AccessPattern : uint8_t { STRIDED, ALL, BLOCKED, UNKNOWN };
}

class DataflowBuffer;
using DataflowBufferAnyPattern = DataflowBuffer;

template <typename T>
inline constexpr bool is_dataflow_buffer_v = __is_same(T, DataflowBuffer);
