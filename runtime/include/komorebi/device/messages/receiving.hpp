// The reader's part on a rank: from the senders' slots to compute's incoming queue.
#pragma once

#include "komorebi/device/messages/post.hpp"

namespace km::detail::post {

// Messages for which compute has no room yet: a ring in DRAM.
class Inbox {
public:
    uint32_t held() const { return held_; }

    bool put(uint32_t from, uint32_t count) {
        if (count > size_ - held_) return refuse("overflow", Refusal::kInboxFull, size_);
        if (held_ == 0) oldest_ = 0;
        const uint32_t place = (oldest_ + held_) & (size_ - 1);
        const uint32_t before_end = least(count, size_ - place);
        noc_async_write(from, start_ + place * kBytes, before_end * kBytes);
        if (before_end < count) {
            noc_async_write(from + before_end * kBytes, start_, (count - before_end) * kBytes);
        }
        noc_async_writes_flushed();
        held_ += count;
        return true;
    }

    // Returns how many it got.
    uint32_t get(uint32_t to, uint32_t most) {
        const uint32_t count = least(least(most, held_), size_ - oldest_);
        noc_async_write_barrier();
        noc_async_read(start_ + oldest_ * kBytes, to, count * kBytes);
        noc_async_read_barrier();
        oldest_ = (oldest_ + count) & (size_ - 1);
        held_ -= count;
        return count;
    }

private:
    static uint64_t start_of_own(uint32_t bytes) {
        const InterleavedAddrGen<true> inboxes{setting(kInboxAddress), bytes};
        return inboxes.get_noc_addr(platform::core());
    }

    const uint32_t size_ = setting(kInboxMessages);
    const uint64_t start_ = start_of_own(size_ * kBytes);
    uint32_t oldest_ = 0;
    uint32_t held_ = 0;
};

class Receiver {
public:
    explicit Receiver(const Team& team) : team_(team) {}

    bool run() {
        if (!serve()) {
            announce(team_, team_.failed());
            own_.closed = team_.failed();
            return false;
        }
        own_.closed = own_.verdict.value;
        noc_async_write_barrier();
        noc_async_atomic_barrier();
        return own_.verdict.value == team_.ended() || refuse("stopped", Refusal::kStopped);
    }

private:
    // Snapshots begin at the verdict. These say where the bells are, and how far a wait looks.
    static constexpr uint32_t kBells = 1;
    static constexpr uint32_t kForNews = kBells + kBitWords;
    static constexpr uint32_t kForRoom = kForNews + 1;
    static constexpr uint32_t kForIdleness =
        (offsetof(Signals, rung) - offsetof(Signals, verdict)) / sizeof(Signal);

    bool serve() {
        for (bool quiet = false;;) {
            const Snapshot<kForRoom, Signal> news(&own_.verdict);
            if (team_.is_over(news[0])) return true;
            bool went_on = true;
            if (inbox_.held() > 0 && space() >= kPacket) {
                refill();
            } else if (has_bells(news)) {
                went_on = answer_bells(news);
                quiet = false;
            } else if (inbox_.held() > 0 || asleep_) {
                went_on = news.wait("next", asleep_ ? kForNews : kForRoom);
            } else if (!quiet) {
                went_on = news.wait("next", kForNews, idle_cycles_);
                quiet = true;
            } else {
                went_on = sleep_if_idle();
            }
            if (!went_on) return false;
        }
    }

    template <typename News>
    bool has_bells(const News& news) const {
        uint32_t unheard = 0;
        for (uint32_t word = 0; word < kBitWords; ++word)
            unheard |= news[kBells + word] ^ heard_[word];
        return unheard != 0;
    }

    template <typename News>
    bool answer_bells(const News& news) {
        // The counter must know that we are busy before our answer lets the sender sleep.
        if (asleep_) {
            asleep_ = false;
            report(&own_.woke);
            noc_async_atomic_barrier();
        }
        platform::time_fetching();
        for (uint32_t word = 0; word < kBitWords; ++word) {
            for (uint32_t bells = news[kBells + word] ^ heard_[word]; bells; bells &= bells - 1) {
                const uint32_t sender = word * 32 + __builtin_ctz(bells);
                if (!empty_slot(room_.slot_of(sender))) return false;
                flip(sender, own_.answers, heard_);
            }
        }
        own_.incoming_written = written_;
        return true;
    }

    bool empty_slot(uint32_t slot) {
        const uint32_t count = l1(slot)[0];
        // Nothing overtakes the inbox, or its messages could wait for ever.
        if (inbox_.held() > 0 || count > space()) return inbox_.put(slot, count);
        for (uint32_t index = 0; index < count; ++index) {
            copy_message(l1(slot + index * kBytes), l1(room_.incoming(written_++)));
        }
        return true;
    }

    uint32_t space() const { return kQueue - (written_ - own_.incoming_taken.value); }

    void refill() {
        written_ +=
            inbox_.get(room_.incoming(written_), least(kPacket, kQueue - written_ % kQueue));
        own_.incoming_written = written_;
    }

    // Idle: compute waits for messages, and all that it sent has been answered for.
    bool sleep_if_idle() {
        const Snapshot<kForIdleness, Signal> state(&own_.verdict);
        if (team_.is_over(state[0]) || has_bells(state)) return true;
        bool idle = own_.idle_at.value == team_.idle_token(written_);
        look_afresh();
        idle = idle && own_.outgoing_taken.value == own_.outgoing_written;
        look_afresh();
        for (uint32_t word = 0; word < kBitWords; ++word) {
            idle = idle && own_.rung[word] == own_.answers[word].value;
        }
        if (!idle) return state.wait("next");
        asleep_ = true;
        report(&own_.slept);
        return true;
    }

    void report(const volatile Signal* tally) const {
        noc_semaphore_inc(word_on(team_.counter_core(team_.rank % kCounters), tally), 1);
    }

    // It outlives the command, as the bells do.
    static inline uint32_t heard_[kBitWords] = {};

    const Team team_;
    volatile Signals& own_ = signals();
    const Room room_;
    Inbox inbox_;
    const uint32_t idle_cycles_ = setting(kIdleCycles);
    uint32_t written_ = own_.incoming_written;
    bool asleep_ = false;
};

}  // namespace km::detail::post
