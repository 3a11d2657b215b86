// On a card, tt-metal's firmware brings these in. They take 0.6 s to compile, so a kernel gets them
// only if it fails to build for want of one of their names.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "api/debug/dprint.h"
#include "api/debug/dprint_tile.h"
#include "api/kernel_thread_globals.h"
#include "internal/mod_div_lib.h"
#include "noc/noc_parameters.h"
#include "risc_common.h"
#include "tensix_types.h"
#if !defined(COMPILE_FOR_TRISC)
#include "komorebi/virtual/accessor_tuples.h"
#include "noc_nonblocking_api.h"
#endif

// A card's <cmath> has no such macro, so a function may declare its own.
#ifdef M_PI
#undef M_PI
constexpr double M_PI = 3.14159265358979323846;
#endif
