#include "card/x280/idle_probe.hpp"

#include <algorithm>
#include <cstring>

namespace km::x280 {
namespace {

// The registers that a call preserves, with the return address.
constexpr uint32_t kKeptIntegers = 0x0FFC'0306;
constexpr uint32_t kKeptFloats = 0x0FFC'0300;

uint32_t word_at(const uint8_t* place) {
    uint32_t word;
    std::memcpy(&word, place, sizeof word);
    return word;
}

}  // namespace

void IdleProbe::saw_progress(Cycle time) {
    points_left_ = 0;
    due_ = time + interval_;
    idle_since_ = kNever;
}

void IdleProbe::saw_news(Cycle time) {
    disturbed_ = true;
    news_until_ = std::max(news_until_, time);
}

void IdleProbe::saw_clock(uint64_t ticks) {
    last_ticks_ = ticks;
    saw_poll(kClock);
}

void IdleProbe::saw_stack_store(const uint8_t* place, Cycle time) {
    if (std::ranges::find(stored_, place, &StackWord::place) != stored_.end()) return;
    if (stored_.size() == kMostStackWords) return back_off(time);
    stored_.push_back({place, word_at(place)});
}

void IdleProbe::back_off(Cycle time) {
    interval_ = std::min(interval_ * 2, kLongestInterval);
    saw_progress(time);
}

void IdleProbe::remember(const Hart<uint64_t>& hart, bool asks_the_time) {
    x_ = hart.x;
    f_ = hart.floats.f;
    pc_ = hart.pc;
    time_ = hart.time;
    ticks_ = last_ticks_;
    at_clock_ = asks_the_time;
    stored_.clear();
    polled_ = 0;
    disturbed_ = news_until_ > hart.time;
}

// In a loop that watches the clock, a word may have moved on exactly as the clock has.
bool IdleProbe::is_back(const Hart<uint64_t>& hart) const {
    if (hart.pc != pc_) return false;
    const uint32_t ticks = at_clock_ ? last_ticks_ - ticks_ : 0;
    const auto same = [&](uint64_t now, uint64_t before) {
        return now == before || (ticks != 0 && uint32_t(now - before) == ticks);
    };
    for (int index = 1; index < 32; ++index) {
        const bool integer_matters = !at_clock_ || kKeptIntegers >> index & 1;
        if (integer_matters && !same(hart.x[index], x_[index])) return false;
    }
    for (int index = 0; index < 32; ++index) {
        const bool float_matters = !at_clock_ || kKeptFloats >> index & 1;
        if (float_matters && hart.floats.f[index] != f_[index]) return false;
    }
    return std::ranges::all_of(
        stored_, [&](const StackWord& word) { return same(word_at(word.place), word.before); });
}

bool IdleProbe::is_idle(const Hart<uint64_t>& hart, bool asks_the_time) {
    const bool begins = !active();
    if (begins) points_left_ = kPoints;
    if (begins || disturbed_ || (asks_the_time && !at_clock_)) {
        remember(hart, asks_the_time);
    } else if (hart.time > time_ && is_back(hart)) {
        period_ = hart.time - time_;
        idle_since_ = std::min(idle_since_, time_);
        interval_ = kShortestInterval;
        points_left_ = 0;
        due_ = hart.time;
        return true;
    }
    if (--points_left_ == 0) back_off(hart.time);
    return false;
}

}  // namespace km::x280
