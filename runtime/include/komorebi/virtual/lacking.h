// Marks for what builds here but not for a card. The toolchain knows these texts, and turns each
// use into a warning at the kernel's own line.
#pragma once

#define KM_REMOVED(instead) [[deprecated("km:removed-call " instead)]]

#if defined(COMPILE_FOR_TRISC)
#define KM_MOVERS_ONLY(instead) [[deprecated("km:not-in-compute " instead)]]
#else
#define KM_MOVERS_ONLY(instead)
#endif
