// Notices an X280 core that only polls, so that it can be parked instead of run.
#pragma once

#include <cstdint>
#include <vector>

#include "card/cpu/hart.hpp"

namespace km::x280 {

// Now and then it remembers the core's registers, and notes what it stores. If that state comes
// back with no news in between, the loop cannot end before there is some, or time passes.
class IdleProbe {
public:
    enum Polled : uint8_t { kStop = 1, kClock = 2, kPorts = 4, kEvents = 8, kOpen = 16 };

    bool active() const { return points_left_ > 0; }
    Cycle next_look() const { return active() ? 0 : due_; }

    void saw_progress(Cycle time);
    void saw_news(Cycle time);
    void saw_poll(Polled what) { polled_ |= what; }
    void saw_clock(uint64_t ticks);
    // Before a store that changes the core's own stack.
    void saw_stack_store(const uint8_t* place, Cycle time);

    // Call it at the end of a turn, and before a library call, once `next_look` has come.
    bool is_idle(const Hart<uint64_t>& hart, bool asks_the_time);

    // Of the loop that was last found idle.
    bool polls(Polled what) const { return polled_ & what; }
    Cycle period() const { return period_; }
    Cycle idle_since() const { return idle_since_; }
    // Does to the core what that many more turns would.
    void skip_turns(Hart<uint64_t>& hart, uint64_t turns) const;

private:
    struct StackWord {
        const uint8_t* place;
        uint32_t before;
    };
    // A register that the loop adds to, and otherwise never looks at.
    struct Counter {
        uint8_t index;
        bool narrow;
        uint64_t step;
    };
    // Enough for a sweep over every Tensix core's mailboxes.
    static constexpr int kPoints = 2048;
    static constexpr size_t kMostStackWords = 256;
    static constexpr Cycle kShortestInterval = 2'000;
    static constexpr Cycle kLongestInterval = 2'000'000;

    void remember(const Hart<uint64_t>& hart, bool asks_the_time);
    void note_jump(const Hart<uint64_t>& hart);
    bool is_back(const Hart<uint64_t>& hart);
    bool note_counter(const Hart<uint64_t>& hart, uint8_t index);
    void back_off(Cycle time);

    Cycle interval_ = kShortestInterval;
    Cycle due_ = kShortestInterval;
    Cycle news_until_ = 0;
    Cycle period_ = 0;
    Cycle idle_since_ = kNever;
    int points_left_ = 0;
    bool disturbed_ = false;
    uint8_t polled_ = 0;
    uint64_t last_ticks_ = 0;

    // The state that must come back.
    decltype(Hart<uint64_t>::x) x_{};
    decltype(FloatUnit::f) f_{};
    uint64_t pc_ = 0;
    Cycle time_ = 0;
    uint64_t ticks_ = 0;
    bool at_clock_ = false;
    std::vector<StackWord> stored_;

    // The code of the outermost loop that has turned since, and the calls that lead to it.
    Range loop_;
    size_t loop_depth_ = 0;
    std::vector<Counter> counters_;
};

}  // namespace km::x280
