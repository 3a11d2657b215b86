// Marks for what only one of the two cards has. The toolchain knows these texts, and words each
// use at the kernel's own line.
#pragma once

#include "komorebi/virtual/call.h"
#include "komorebi/virtual/compute_abi.h"

// What builds here but not for a card, which is a warning.
#define KM_REMOVED(instead) [[deprecated("km:removed-call " instead)]]

#if defined(COMPILE_FOR_TRISC)
#define KM_MOVERS_ONLY(instead) [[deprecated("km:not-in-compute " instead)]]
#else
#define KM_MOVERS_ONLY(instead)
#endif

// For the declaration of a function that the virtual card lacks. Only a call that is still there
// after optimising is an error, so ttnn's helpers may mention it. The debugger's build is not
// optimised, and keeps calls that never run.
#if defined(KM_TWIN)
#define KM_LACKING __attribute__((weak))
#else
#define KM_LACKING __attribute__((error("km:lacking")))
#endif
// The same, for one that returns nothing and may take any arguments.
#define KM_LACKS(name)                     \
    template <auto..., class... Arguments> \
    KM_LACKING void name(Arguments...)

namespace km::detail {

// For what only the value of an argument shows to be lacking. `what` begins a sentence.
FORCE_INLINE void stop_for_want_of(const char* what) {
    call(abi::kRefuse, reinterpret_cast<uintptr_t>(what));
}

}  // namespace km::detail
