// ASSERT. A card checks it only under tt-metal's watcher, and otherwise never evaluates the
// condition. The virtual card always checks it, unless the condition assigns to something.
#pragma once

#include "komorebi/virtual/call.h"

namespace km::detail {

// Whether a condition's text has ++, -- or an assignment, outside its literals and lambdas.
constexpr bool assigns(const char* text) {
    char quote = 0;
    int braces = 0;
    for (char before = 0, earlier = 0; *text; earlier = before, before = *text++) {
        const char letter = text[0], next = text[1];
        if (quote) {
            if (letter == '\\' && next) ++text;
            if (letter == quote) quote = 0;
        } else if (letter == '"' || (letter == '\'' && (before < '0' || before > '9'))) {
            quote = letter;
        } else if (letter == '{' || letter == '}') {
            braces += letter == '{' ? 1 : -1;
        } else if (braces == 0 && (letter == '+' || letter == '-') && next == letter) {
            return true;
        } else if (braces == 0 && letter == '=' && next != '=') {
            const bool orders = (before == '<' || before == '>') && earlier != before;
            if (!orders && before != '=' && before != '!' && before != '[') return true;
        }
    }
    return false;
}

template <bool kAssigns>
struct Condition {};
constexpr bool is_evaluated(Condition<false>) { return true; }
[[deprecated("km:assert-side-effect")]] constexpr bool is_evaluated(Condition<true>) {
    return false;
}

// What a function in the condition does can only be seen as it runs.
constexpr FORCE_INLINE void asserting(bool calls, bool begins) {
    if (calls && !__builtin_is_constant_evaluated()) call(abi::kAsserting, begins);
}

}  // namespace km::detail

#define ASSERT(condition, ...)                                                         \
    do {                                                                               \
        if constexpr (km::detail::is_evaluated(                                        \
                          km::detail::Condition<km::detail::assigns(#condition)>{})) { \
            bool km_calls = !__builtin_constant_p(((void)(condition), 0));             \
            km::detail::asserting(km_calls, true);                                     \
            const bool km_fails = !(condition);                                        \
            km::detail::asserting(km_calls, false);                                    \
            if (km_fails) km::detail::call(km::abi::kAssertFailed);                    \
        }                                                                              \
    } while (0)
