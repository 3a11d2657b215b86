#include "card/x280/idle_probe.hpp"

#include <algorithm>
#include <cstring>

namespace km::x280 {
namespace {

constexpr uint8_t kReturnAddress = 1;
// The registers that a call preserves.
constexpr uint32_t kKeptIntegers = 0x0FFC'0304;
constexpr uint32_t kKeptFloats = 0x0FFC'0300;

uint32_t word_at(const uint8_t* place) {
    uint32_t word;
    std::memcpy(&word, place, sizeof word);
    return word;
}

bool is_call(Op op) { return op == Op::kCall || op == Op::kCallRegister; }

// It may say yes wrongly, but never no.
bool may_read(const Instruction& instruction, uint8_t index) {
    const Op op = instruction.op;
    if (op == Op::kConstant || op == Op::kJump || op == Op::kCall) return false;
    const bool has_one_source =
        (op >= Op::kAddi && op <= Op::kSrai) || (op >= Op::kAddiw && op <= Op::kSraiw) ||
        (op >= Op::kLb && op <= Op::kLhu) || op == Op::kLwu || op == Op::kLd;
    return instruction.rs1 == index || (!has_one_source && instruction.rs2 == index);
}

bool has_just_called(const Hart<uint64_t>& hart) {
    return !hart.callers.empty() && hart.callers.back() == hart.last_jump;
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
    loop_ = {};
    polled_ = 0;
    disturbed_ = news_until_ > hart.time;
}

void IdleProbe::note_jump(const Hart<uint64_t>& hart) {
    const size_t depth = hart.callers.size();
    if (hart.last_jump == 0 || has_just_called(hart)) return;
    if (!loop_.empty() && depth > loop_depth_) return;
    const Range between{std::min(hart.pc, hart.last_jump), std::max(hart.pc, hart.last_jump) + 4};
    loop_ = depth < loop_depth_ ? between : loop_.hull(between);
    loop_depth_ = depth;
}

// False if the register is no counter. What the loop calls keeps a preserved register unread.
bool IdleProbe::note_counter(const Hart<uint64_t>& hart, uint8_t index) {
    // A library function's ecall, or any function's entry, still has its caller's registers.
    const bool is_one_call_in = hart.last_jump == 0 || has_just_called(hart);
    if (loop_.empty() || hart.callers.size() != loop_depth_ + is_one_call_in) return false;
    std::optional<bool> narrow;
    for (uint64_t pc = loop_.begin; pc < loop_.end; pc += 4) {
        const Instruction& at = hart.code->instructions[(pc - hart.code->base) / 4];
        if ((at.op == Op::kAddi || at.op == Op::kAddiw) && at.rd == index && at.rs1 == index) {
            narrow = at.op == Op::kAddiw;
        } else if (may_read(at, index) || (is_call(at.op) && !(kKeptIntegers >> index & 1))) {
            return false;
        }
    }
    if (narrow) counters_.push_back({index, *narrow, hart.x[index] - x_[index]});
    return narrow.has_value();
}

void IdleProbe::skip_turns(Hart<uint64_t>& hart, uint64_t turns) const {
    hart.time += turns * period_;
    for (const auto& [index, narrow, step] : counters_) {
        const uint64_t value = hart.x[index] + turns * step;
        hart.x[index] = narrow ? int32_t(value) : value;
    }
}

// In a loop that watches the clock, a word may have moved on exactly as the clock has.
bool IdleProbe::is_back(const Hart<uint64_t>& hart) {
    if (hart.pc != pc_ || hart.x[kReturnAddress] != x_[kReturnAddress]) return false;
    counters_.clear();
    const uint32_t ticks = at_clock_ ? last_ticks_ - ticks_ : 0;
    const auto same = [&](uint64_t now, uint64_t before) {
        return now == before || (ticks != 0 && uint32_t(now - before) == ticks);
    };
    for (uint8_t index = 2; index < 32; ++index) {
        const bool integer_matters = !at_clock_ || kKeptIntegers >> index & 1;
        if (!integer_matters || hart.x[index] == x_[index]) continue;
        if (!note_counter(hart, index) && !same(hart.x[index], x_[index])) return false;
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
    note_jump(hart);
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
