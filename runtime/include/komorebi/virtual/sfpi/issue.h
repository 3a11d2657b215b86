// How SFPI's instructions reach the virtual card.
#pragma once

#include "komorebi/virtual/call.h"
#include "komorebi/virtual/lacking.h"
#include "komorebi/virtual/sfpi/abi.h"

namespace km::detail {

#if defined(TRISC_MATH) || defined(TRISC_PACK)
FORCE_INLINE uint32_t tell_vector_unit(auto... words) { return call(words...); }
#else
KM_LACKING uint32_t SFPI_outside_math_and_pack();
FORCE_INLINE uint32_t tell_vector_unit(auto...) { return SFPI_outside_math_and_pack(); }
#endif

FORCE_INLINE uint32_t issue(abi::Sfpi op, abi::Layout layout, uint32_t given, auto... handles) {
    return tell_vector_unit(abi::kSfpi, uint32_t(op) | uint32_t(layout) << 8, given, handles...);
}
FORCE_INLINE uint32_t issue(abi::Sfpi op, uint32_t given = 0, auto... handles) {
    return issue(op, abi::Layout::kFloat, given, handles...);
}

}  // namespace km::detail
