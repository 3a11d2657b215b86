// The writer's part: from compute's outgoing queue to the receivers' slots.
#pragma once

#include "komorebi/device/messages/post.hpp"

namespace km::detail::post {

class Sender {
public:
    bool run(const Team& team) {
        for (;;) {
            const Snapshot<2> news(&own_.outgoing_written);  // and `closed`
            if (team.is_over(news[1])) break;
            const bool went_on = news[0] == taken_ ? news.wait("out page") : send_some(news[0]);
            if (!went_on) return false;
        }
        noc_async_atomic_barrier();
        return own_.closed == team.ended();
    }

private:
    using Answers = Snapshot<kBitWords, Signal>;

    bool is_unanswered(uint32_t core, const Answers& answers) const {
        return (own_.rung[core / 32] ^ answers[core / 32]) >> core % 32 & 1;
    }

    uint32_t receiver_of(uint32_t position) const { return l1(room_.outgoing(position))[0]; }

    bool send_some(uint32_t written) {
        const Answers answers(own_.answers);
        if (is_unanswered(receiver_of(taken_), answers)) return answers.wait("slot");
        platform::time_turn();
        // More slots may have come free during the wait for that turn.
        const uint32_t end = fill_bins(written, Answers(own_.answers));
        platform::time_binning((end - taken_) * kWords);
        write_until(end);
        // A bell is an atomic, which can overtake a write that has not been acknowledged.
        noc_async_write_barrier();
        for (uint32_t bin = 0; bin < bins_used_; ++bin) {
            const uint32_t core = bins_[bin];
            flip(core, own_.bells, own_.rung);
            planned_[core] = placed_[core] = 0;
        }
        own_.outgoing_taken.value = taken_ = end;
        return true;
    }

    // Counts messages by receiver, up to the first that has no slot to go to.
    uint32_t fill_bins(uint32_t written, const Answers& answers) {
        bins_used_ = 0;
        uint32_t position = taken_;
        for (; position != written; ++position) {
            const uint32_t core = receiver_of(position);
            if (planned_[core] == kSlot) break;
            if (planned_[core] == 0) {
                if (is_unanswered(core, answers) || bins_used_ == most_bins_) break;
                bins_[bins_used_++] = core;
            }
            ++planned_[core];
        }
        return position;
    }

    // Neighbours in the queue that go to the same core share a write.
    void write_until(uint32_t end) {
        for (uint32_t position = taken_, count; position != end; position += count) {
            const uint32_t core = receiver_of(position);
            count = 1;
            while (position + count != end && (position + count) % kQueue != 0 &&
                   receiver_of(position + count) == core) {
                ++count;
            }
            const uint32_t from = room_.outgoing(position);
            const uint32_t to = room_.slot_of(platform::core()) + placed_[core] * kBytes;
            store_for_noc(from, planned_[core]);
            noc_async_write(from, platform::noc_address(core, to), count * kBytes);
            placed_[core] += count;
        }
    }

    volatile Signals& own_ = signals();
    const Room room_;
    const uint32_t most_bins_ = setting(kBins);
    uint32_t taken_ = own_.outgoing_taken.value;
    uint32_t bins_used_ = 0;
    uint8_t bins_[kQueue];
    uint8_t planned_[kGridCores] = {}, placed_[kGridCores] = {};
};

}  // namespace km::detail::post
