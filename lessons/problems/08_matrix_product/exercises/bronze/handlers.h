#pragma once
#include "komorebi/device/km_broadcast.hpp"
#include "komorebi/device/km_worker.hpp"

// a0, a1, a2: the addresses of A, B and C.
constexpr uint32_t kHandlerMultiply = 1;

constexpr uint32_t kA = 0;
constexpr uint32_t kB = 1;
constexpr uint32_t kC = 16;

// Sizes in tiles. A core makes 4 by 4 tiles of C, as four blocks that each fit in wide registers.
constexpr uint32_t kInner = 24;
constexpr uint32_t kWidth = 48;
constexpr uint32_t kSide = 2;
constexpr uint32_t kBlocks = 4;
constexpr uint32_t kStretch = 8;
constexpr uint32_t kStretches = kInner / kStretch;
constexpr uint32_t kPages = kStretch * kSide;  // of A, or of B, in one stretch

inline uint32_t top_of(uint32_t core, uint32_t block) { return core / 12 * 4 + block / 2 * kSide; }
inline uint32_t left_of(uint32_t core, uint32_t block) { return core % 12 * 4 + block % 2 * kSide; }
