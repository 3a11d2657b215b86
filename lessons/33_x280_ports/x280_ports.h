// What the threads (C) and the reader (C++) must agree on. x280_ports.py repeats it in numpy.
#pragma once

#include <stdint.h>

enum { kRound = 1, kEqualPass, kPulledPass, kReportWork, kReportPulls };

// Stirs a word, so that a value that is lost, doubled or out of order shows in a hash.
static inline uint32_t stir(uint32_t x) {
    x = (x ^ x >> 16) * 0x7FEB352Du;
    x = (x ^ x >> 15) * 0x846CA68Bu;
    return x ^ x >> 16;
}

static inline uint32_t salt_of(uint32_t round, uint32_t core) { return stir(round << 8 | core); }
static inline uint32_t value_of(uint32_t question, uint32_t core) {
    return stir(question + stir(core + 1));
}
static inline uint32_t hash_in(uint32_t hash, uint32_t value) { return stir(hash) + value; }

// A unit's fingerprint. A core adds up those of the units that it runs.
static inline uint32_t mark_of(uint32_t unit) { return stir(unit + 1); }

// Every unit takes `base` cycles, and those within `half` of `centre` up to `extra` more.
static inline uint32_t cycles_of(uint32_t unit, uint32_t base, uint32_t extra, uint32_t centre,
                                 uint32_t half) {
    const uint32_t distance = unit < centre ? centre - unit : unit - centre;
    return distance < half ? base + (uint64_t)extra * (half - distance) / half : base;
}
