// The numbers of `Program(compile_args=...)`.
#pragma once

#include <stdint.h>

namespace km::detail {

// The leading zero lets the list be empty.
constexpr uint32_t kCompileArgs[] = {0, KERNEL_COMPILE_TIME_ARGS};
constexpr uint32_t kCompileArgCount = sizeof kCompileArgs / 4 - 1;

constexpr uint32_t compile_arg_or_zero(uint32_t index) {
    return index < kCompileArgCount ? kCompileArgs[index + 1] : 0;
}

// As much of std::array as kernels use, since libc++ is slow to compile.
struct CompileArgs {
    static constexpr uint32_t size() { return kCompileArgCount; }
    static constexpr bool empty() { return !size(); }
    static constexpr const uint32_t* data() { return kCompileArgs + 1; }
    static constexpr const uint32_t* begin() { return data(); }
    static constexpr const uint32_t* end() { return data() + size(); }
    static constexpr const uint32_t& front() { return *begin(); }
    static constexpr const uint32_t& back() { return end()[-1]; }
    constexpr const uint32_t& operator[](uint32_t index) const { return data()[index]; }
};

}  // namespace km::detail

constexpr km::detail::CompileArgs kernel_compile_time_args;

template <uint32_t kIndex>
constexpr uint32_t get_ct_arg() {
    // The toolchain knows this text, and turns it into a report.
    static_assert(kIndex < km::detail::kCompileArgCount, "km:compile-argument");
    return km::detail::compile_arg_or_zero(kIndex);
}

#define get_compile_time_arg_val(index) get_ct_arg<index>()
