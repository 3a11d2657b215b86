// Chooses the vector instructions at run time.
#pragma once

#include <cstdlib>
#include <string_view>

#if defined(__x86_64__) && defined(__GNUC__)
#define KM_X86 1
#else
#define KM_X86 0
#endif

namespace km::math {

// False on other processors, and when KM_NO_AVX2=1 asks for the portable path.
inline bool use_avx2() {
#if KM_X86
    static const bool chosen = [] {
        const char* refusal = std::getenv("KM_NO_AVX2");
        return __builtin_cpu_supports("avx2") && !(refusal && std::string_view(refusal) == "1");
    }();
    return chosen;
#else
    return false;
#endif
}

#if KM_X86
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(const Body& body) {
    body();
}
#endif

// Runs `body`, which is compiled twice: for AVX2, and for any processor. One source, same bits.
template <class Body>
void vectorised(const Body& body) {
#if KM_X86
    if (use_avx2()) return run_with_avx2(body);
#endif
    body();
}

}  // namespace km::math
