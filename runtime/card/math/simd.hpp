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

// KM_NO_AVX2=1 and KM_NO_AVX512=1 let one processor test the narrower paths.
inline bool is_refused(const char* variable) {
    const char* refusal = std::getenv(variable);
    return refusal && std::string_view(refusal) == "1";
}

// False on other processors.
inline bool use_avx2() {
#if KM_X86
    static const bool chosen = __builtin_cpu_supports("avx2") && !is_refused("KM_NO_AVX2");
    return chosen;
#else
    return false;
#endif
}

#if KM_X86
inline bool use_avx512() {
    static const bool chosen = use_avx2() && __builtin_cpu_supports("avx512bw") &&
                               __builtin_cpu_supports("avx512vl") && !is_refused("KM_NO_AVX512");
    return chosen;
}

template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(const Body& body) {
    body();
}

template <class Body>
[[gnu::target("avx512bw,avx512vl"), gnu::flatten]] void run_with_avx512(const Body& body) {
    body();
}
#endif

// Runs `body`, which is compiled for AVX-512, for AVX2 and for any processor. One source, same
// bits.
template <class Body>
void vectorised(const Body& body) {
#if KM_X86
    if (use_avx512()) return run_with_avx512(body);
    if (use_avx2()) return run_with_avx2(body);
#endif
    body();
}

}  // namespace km::math
