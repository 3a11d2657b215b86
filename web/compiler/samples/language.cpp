// C++ that a learner may write, and that the lessons' solutions do not. It is never run.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "api/dataflow/dataflow_api.h"
#include "api/debug/dprint.h"

namespace {

enum class Step : uint8_t { kHalve, kMix, kSort, kCopy, kCount };

struct Tally {
    uint16_t seen : 12;
    bool is_full : 1;
    int64_t sum = 0;
    Tally& operator+=(int32_t value) {
        sum += value;
        is_full = ++seen > 100;
        return *this;
    }
};

union Bits {
    float number;
    uint32_t word;
};

const uint8_t kPrimes[] = {2, 3, 5, 7, 11, 13};
uint32_t history[4][8];

uint32_t collatz(uint32_t n) { return n <= 1 ? 0 : 1 + collatz(n % 2 ? 3 * n + 1 : n / 2); }

template <typename... Words>
constexpr auto total(Words... words) {
    return (words + ...);
}

}  // namespace

void kernel_main() {
    auto* words = reinterpret_cast<volatile uint32_t*>(get_arg_val<uint32_t>(0));
    std::array<int32_t, 8> values{};
    Tally tally{};
    static_assert(total(1, 2) == 3, "a fold");
    do {
        Bits bits{.word = words[1]};
        switch (static_cast<Step>(words[0])) {
            case Step::kHalve:
                bits.number = bits.number * 0.5f + std::sqrt(2.0f) / float(words[2]);
                break;
            case Step::kMix:
                bits.word = __builtin_popcount(bits.word) ^ (bits.word << 7 | bits.word >> 25);
                [[fallthrough]];
            case Step::kSort:
                std::sort(values.begin(), values.end(), [](int a, int b) { return a > b; });
                break;
            case Step::kCopy:
                std::memcpy(history[words[2] & 3], values.data(), sizeof(values));
                continue;
            case Step::kCount:
                bits.word = collatz(std::min(bits.word, uint32_t{99})) + double(tally.sum) / 3.0;
        }
        for (auto prime : kPrimes) tally += values[prime & 7] = int32_t(bits.word) / prime;
        for (int row = 3; row >= 0; --row) {
            for (uint32_t k = 0; k < words[3]; k += 2) history[row][k % 8] += tally.sum % (k + 1);
        }
        DPRINT("sum {} of {}\n", uint32_t(tally.sum), bits.number);
    } while (!tally.is_full);
}
