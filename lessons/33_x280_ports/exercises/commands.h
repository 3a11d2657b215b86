#pragma once
#include "kmx.h"

static inline uint32_t make_hdr(uint32_t handler, uint32_t flags) { return handler | flags << 8; }

static inline uint32_t make_group(uint32_t first, uint32_t count) { return first | count << 16; }

// Only for a command that had KM_FLAG_RESULT.
static inline uint32_t result_in(kmx_event event) { return event.ticks; }
