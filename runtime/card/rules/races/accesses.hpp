// Enters each access in the histories of its bytes, and reports those that it is not ordered with.
#pragma once

#include "card/rules/races/doubts.hpp"
#include "card/rules/races/shadow.hpp"

namespace km::races {

class Accesses {
public:
    Accesses(Machine& machine, Causality& causality, Reporter& reporter, Doubts& doubts)
        : machine_(machine), causality_(causality), reporter_(reporter), doubts_(doubts) {}

    // Now and then it forgets the deeds that no history holds, and so ends every CPU's stretch.
    void tidy() {
        if (histories.made() > collect_after_) collect();
    }

    // For transfers and tiles.
    void read(Space space, Range bytes, DeedId deed, const Clock& known);
    void write(Space space, Range bytes, DeedId deed, const Clock& known);
    // An increment, or a load that takes the count as data. Each races with the other kind.
    void use_counter(Space space, Range bytes, const Deed& deed, const Clock& known);
    void flush(Space space, Range bytes, DeedId deed);

    // For a CPU, which repeats a few deeds very often. Each returns a change that the same deed
    // will make wherever it meets the same history. A load that meets an unordered write returns
    // none, and does nothing.
    struct Step {
        History before = kNoHistory, after = kNoHistory;
    };
    std::optional<Step> load(Space space, Range bytes, DeedId deed, const Clock& known);
    // `held(offset)` gives the bytes that are there now, up to the end of their word.
    std::optional<Step> store(Space space, Range bytes, DeedId deed, const Clock& known,
                              uint64_t value, const std::function<uint32_t(uint64_t)>& held);

    // Returns the first deed on those bytes that passes the test. None that does is reported again.
    const Deed* blame(Space space, Range bytes, const std::function<bool(const Deed&)>& test);

    Histories histories;
    Shadow shadow;

private:
    class Judge;
    static constexpr size_t kFewestToCollect = 1 << 15;
    // A history met a deed before, and became another.
    struct Memo {
        uint64_t key = 0;
        History after = kNoHistory;
    };

    Memo& memo_for(uint64_t key) { return memos_[key * 0x9E37'79B9'7F4A'7C15 >> 52]; }
    void collect();

    Machine& machine_;
    Causality& causality_;
    Reporter& reporter_;
    Doubts& doubts_;
    std::vector<Memo> memos_{1 << 12};
    size_t collect_after_ = kFewestToCollect;
};

}  // namespace km::races
