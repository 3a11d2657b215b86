// The reader's part on a counter core: noticing that no message is left.
//
// A rank reports that it sleeps only when all that it sent has been taken in, and whoever took it
// in had first reported being awake. So while a message exists, some rank is counted as awake.
#pragma once

#include "komorebi/device/messages/post.hpp"

namespace km::detail::post {

class Counter {
public:
    explicit Counter(const Team& team) : team_(team) {}

    bool run() {
        const uint32_t number = team_.rank - team_.ranks;
        const uint32_t own_ranks = (team_.ranks + kCounters - 1 - number) / kCounters;
        for (;;) {
            const Snapshot<3, Signal> news(&own_.slept);  // and `woke`, `verdict`
            if (team_.is_over(news[2])) break;
            if (own_ranks > 0 && news[0] == news[1] + own_ranks && all_sleep()) {
                announce(team_, team_.ended());
            } else if (!news.wait("counter")) {
                announce(team_, team_.failed());
                return false;
            }
        }
        own_.closed = own_.verdict.value;
        if (own_.verdict.value != team_.ended()) return refuse("stopped", Refusal::kStopped);
        own_.slept.value = 0;
        own_.woke.value = 0;
        return true;
    }

private:
    // Both counts only grow. If the earlier reading of one matches the later reading of the
    // other, then everybody slept at a moment between the two.
    bool all_sleep() {
        const uint32_t slept = total(&own_.slept);
        return slept == total(&own_.woke) + team_.ranks;
    }

    uint32_t total(const volatile Signal* count) {
        for (uint32_t counter = 0; counter < kCounters; ++counter) {
            noc_async_read(word_on(team_.counter_core(counter), count),
                           address_of(&own_.tallies[counter]), sizeof(Signal));
        }
        noc_async_read_barrier();
        look_afresh();
        uint32_t sum = 0;
        for (uint32_t counter = 0; counter < kCounters; ++counter) {
            sum += own_.tallies[counter].value;
        }
        return sum;
    }

    const Team team_;
    volatile Signals& own_ = signals();
};

}  // namespace km::detail::post
