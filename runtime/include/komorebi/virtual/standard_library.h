// On a card, tt-metal's headers bring these in. They take 0.6 s to compile, so a kernel gets them
// only if it fails to build without.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>
