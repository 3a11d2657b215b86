// Shared memory for a twin, from one of the real CPU's calls to its next. The optimiser may have
// dropped, joined or reordered accesses, so they cannot simply be paired off.
#pragma once

#include <optional>

#include "card/debug/history.hpp"

namespace km::debug {

class Stretch {
public:
    // Of those steps of a track, both included.
    Stretch(const History& history, size_t track, size_t first, size_t last);

    bool is_upset() const;
    uint64_t load(Range bytes);
    // Gives the whole word around those bytes, unless somebody else writes it too. A pointer to
    // the twin's own memory is not `comparable`.
    std::optional<uint64_t> store(Range bytes, uint64_t value, bool comparable);
    bool has_stored_alike() const;

    // The real step that the twin has got to.
    size_t step() const { return step_; }
    // For a run's last stretch: whether the real one did not get to make this access.
    bool ends_at(Range bytes, bool writes);
    bool is_used_up() const { return exchanges_.empty() || has_matched_last_; }

private:
    struct Stored {
        uint64_t value = 0;
        uint8_t bytes = 0, incomparable = 0;

        void put(Range part, uint64_t given);
        uint64_t over(uint64_t word) const;
    };
    static constexpr uint32_t kNone = ~uint32_t{0};

    static uint64_t word_around(Range bytes) { return bytes.begin & ~(Past::kWordBytes - 1); }
    static uint64_t key_of(Range bytes, bool writes) { return bytes.begin * 2 + writes; }
    Moment moment_of(size_t step) const { return track_.steps[step].moment; }
    // The real one's next access of that kind to that address.
    const Exchange* match(Range bytes, bool writes);
    bool is_contended(uint64_t word) const;

    const Past& shared_;
    const Track& track_;
    const uint8_t own_mark_;
    const size_t first_, last_;
    size_t step_;
    std::span<const Exchange> exchanges_;
    std::unordered_map<uint64_t, uint32_t> unmatched_;  // by key, the first in `exchanges_`
    std::vector<uint32_t> next_alike_;
    std::unordered_map<uint64_t, Stored> stored_;
    mutable std::unordered_map<uint64_t, bool> contended_;
    bool has_matched_last_ = false;
};

}  // namespace km::debug
