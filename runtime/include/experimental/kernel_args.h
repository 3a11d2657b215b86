// Arguments by name. `get_arg(args::x)` reads alike wherever the host put `x`, and is a constant if
// that was among the compile-time arguments.
#pragma once

#if defined(COMPILE_FOR_TRISC)
#include "api/compute/common.h"
#endif

// Marks a function that stands for kernel_main. Its parameters are the arguments of those names.
#define TT_KERNEL static FORCE_INLINE

namespace experimental {

template <typename T>
struct CtaVal {
    T value;
};
template <typename T>
struct RtaArg {
    uint32_t byte_offset;
};
template <typename T>
struct CrtaArg {
    uint32_t byte_offset;
};

template <typename T>
FORCE_INLINE constexpr T get_arg(CtaVal<T> fixed) {
    return fixed.value;
}
template <typename T>
FORCE_INLINE T get_arg(RtaArg<T> own) {
    return get_arg_val<T>(own.byte_offset / 4);
}
template <typename T>
FORCE_INLINE T get_arg(CrtaArg<T> common) {
    return get_common_arg_val<T>(common.byte_offset / 4);
}

}  // namespace experimental
