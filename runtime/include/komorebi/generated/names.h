// The names that a host gives a kernel, on either card. `_toolchain/names/` defines the macros.
// A namespace is declared only if its macro is, so that other kernels may use those words freely.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "api/debug/assert.h"

namespace km::names {

struct Text {
    constexpr Text(const char* start) : letters(start), length(0) {
        while (start[length]) ++length;
    }
    template <typename View, typename = decltype(&View::data)>
    constexpr Text(const View& view) : letters(view.data()), length(view.size()) {}

    constexpr bool is(const char* other) const {
        for (size_t at = 0; at < length; ++at) {
            if (letters[at] != other[at]) return false;
        }
        return !other[length];
    }

    const char* letters;
    size_t length;
};

// Text as a template's argument. It is no template itself, since tt-metal's C++17 forbids that.
struct Literal {
    template <size_t kBytes>
    constexpr Literal(const char (&text)[kBytes]) {
        for (size_t at = 0; at < kBytes; ++at) letters[at] = text[at];
    }

    char letters[65] = {};
};

// Not constexpr, so a constant that reaches one does not compile. The toolchain knows these names.
FORCE_INLINE uint32_t no_argument_has_this_name() {
    ASSERT(false);
    return 0;
}
FORCE_INLINE uint32_t no_vararg_has_this_index() { return no_argument_has_this_name(); }

}  // namespace km::names

#define KM_IF_NAMED(name, ...)                                  \
    if constexpr (::km::names::Text(kName.letters).is(#name)) { \
        return &name;                                           \
    } else
#define KM_LOOK_UP(list, Absent)                                          \
    template <::km::names::Literal kName>                                 \
    constexpr auto get_token_if_present() {                               \
        list(KM_IF_NAMED) { return static_cast<const Absent*>(nullptr); } \
    }

#if defined(KM_NAMED_WORDS)
#define KM_NAME(text, value) \
    if (km_name.is(text)) return value;
constexpr uint32_t get_named_compile_time_arg_val([[maybe_unused]] km::names::Text km_name) {
    KM_NAMED_WORDS(KM_NAME)
    return km::names::no_argument_has_this_name();
}
#undef KM_NAME
constexpr uint32_t get_named_ct_arg(km::names::Text km_name) {
    return get_named_compile_time_arg_val(km_name);
}
#endif

#if defined(KM_ARGS)
#include "experimental/kernel_args.h"

namespace args {
#define KM_NAME(name, Kind, number) constexpr ::experimental::Kind<uint32_t> name{number};
KM_ARGS(KM_NAME)
#undef KM_NAME
}  // namespace args
#endif

#if defined(KM_VARARGS)
#if defined(COMPILE_FOR_TRISC)
#include "api/compute/common.h"
#endif

namespace km::names {
constexpr struct {
    uint32_t compile_count, first, first_common;
} kVarargs = {KM_VARARGS};
}  // namespace km::names

FORCE_INLINE uint32_t get_vararg(uint32_t km_index) {
    return get_arg_val<uint32_t>(km::names::kVarargs.first + km_index);
}
FORCE_INLINE uint32_t get_common_vararg(uint32_t km_index) {
    return get_common_arg_val<uint32_t>(km::names::kVarargs.first_common + km_index);
}
constexpr uint32_t get_num_compile_time_varargs() { return km::names::kVarargs.compile_count; }
FORCE_INLINE constexpr uint32_t get_compile_time_vararg(uint32_t km_index) {
    return km_index >= get_num_compile_time_varargs() ? km::names::no_vararg_has_this_index()
                                                      : kernel_compile_time_args[km_index];
}
template <uint32_t kIndex>
constexpr uint32_t get_compile_time_vararg() {
    static_assert(kIndex < get_num_compile_time_varargs(), "km:compile-argument");
    return get_compile_time_vararg(kIndex);
}
#endif

#if defined(KM_DFB)
#include "api/dataflow/dfb_binding_token.h"

namespace dfb {
#define KM_NAME(name, index, format) \
    constexpr ::DFBBindingToken<> name{index, ::binding_details::LLKMetadata{format}};
KM_DFB(KM_NAME)
#undef KM_NAME
KM_LOOK_UP(KM_DFB, ::DFBBindingToken<>)
}  // namespace dfb
#endif

#if defined(KM_TENSOR)
#include "api/tensor/tensor_binding_token.h"
#if defined(KM_TENSOR_LISTS)
#include <tuple>
#endif

namespace tensor {
#define KM_NAME(name, description, address, format)                                   \
    using name##_t = ::tensor_accessor::TensorBindingToken<description, address * 4>; \
    constexpr name##_t name{::binding_details::LLKMetadata{format}};
KM_TENSOR(KM_NAME)
#undef KM_NAME
KM_LOOK_UP(KM_TENSOR, ::tensor_accessor::NullTensorBindingToken)

#if defined(KM_TENSOR_LISTS)
#define KM_NAME(name, ...) constexpr auto name = ::std::make_tuple(__VA_ARGS__);
KM_TENSOR_LISTS(KM_NAME)
#undef KM_NAME
#endif
}  // namespace tensor
#endif

#if defined(KM_SEM)
#include "api/dataflow/semaphore_binding_token.h"

namespace km::names {
template <uint32_t kId>
struct SemaphoreAsType : SemaphoreBindingToken {
    constexpr SemaphoreAsType() : SemaphoreBindingToken{kId, SemScope::LOCAL_NONATOMIC} {}
};
}  // namespace km::names

namespace sem {
#define KM_NAME(name, id)                              \
    using name##_t = ::km::names::SemaphoreAsType<id>; \
    constexpr ::SemaphoreBindingToken name = name##_t{};
KM_SEM(KM_NAME)
#undef KM_NAME
KM_LOOK_UP(KM_SEM, ::SemaphoreBindingToken)
}  // namespace sem
#endif

#if defined(KM_SCRATCH)
#include "api/scratchpad.h"  // as tt-metal's generated header does, and kernels rely on it

namespace scratch {
#define KM_NAME(name, address, bytes, format) \
    constexpr ::ScratchpadBindingToken name{address, bytes, ::binding_details::LLKMetadata{format}};
KM_SCRATCH(KM_NAME)
#undef KM_NAME
KM_LOOK_UP(KM_SCRATCH, ::ScratchpadBindingToken)
}  // namespace scratch
#endif

#undef KM_LOOK_UP
#undef KM_IF_NAMED

#if defined(KM_ENTRY)
KM_ENTRY;
void kernel_main() { KM_ENTRY_CALL; }
#endif
