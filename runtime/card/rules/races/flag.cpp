#include "card/rules/races/flag.hpp"

namespace km::races {
namespace {

// Signals are kept apart so that a wait can take only those it needs. Beyond these limits they
// are lumped together, which can hide a race but never invents one.
constexpr uint64_t kMostUnseen = 512, kSeenKept = 1;

}  // namespace

void Flag::add(Signal signal) {
    log_.push_back(std::move(signal));
    const uint64_t seen = std::ranges::max(seen_);
    if (log_.size() == kMostUnseen) {
        forget_before(signals() - kMostUnseen / 2);
    } else if (seen > forgotten_ + kSeenKept + log_.size() / 2) {
        forget_before(seen - kSeenKept);
    }
}

void Flag::forget_before(uint64_t end) {
    const std::optional<uint64_t> replacement = last_replacement(forgotten_, end + 1);
    if (replacement) told_by_forgotten_.clear();
    for (uint64_t at = replacement.value_or(forgotten_); at < end; ++at) {
        told_by_forgotten_.add((*this)[at].known);
        told_by_forgotten_.raise((*this)[at].vouched);
    }
    log_.erase(log_.begin(), log_.begin() + (end - forgotten_));
    forgotten_ = end;
}

std::optional<uint64_t> Flag::last_replacement(uint64_t from, uint64_t count) const {
    for (uint64_t at = count; at > from; --at) {
        if ((*this)[at - 1].replaces) return at - 1;
    }
    return std::nullopt;
}

void Flag::show(Actor& actor, uint64_t count) {
    uint64_t& seen = seen_[actor.place()];
    if (count <= seen) return;
    const std::optional<uint64_t> replacement = last_replacement(first_unseen(actor), count);
    if (!replacement && seen < forgotten_) actor.learn(Clock(told_by_forgotten_, std::nullopt));
    for (uint64_t at = replacement.value_or(first_unseen(actor)); at < count; ++at) {
        actor.learn((*this)[at].known, (*this)[at].vouched);
    }
    seen = count;
}

void Flag::add_from(Actor& actor, uint32_t value_before, bool replaces) {
    if (replaces) seen_[actor.place()] = signals() + 1;
    add({actor.tell(), {}, value_before, replaces});
}

uint64_t Flag::needed_by(const Actor& actor, const std::function<bool(uint32_t)>& would_do) const {
    uint64_t count = signals();
    for (; count > first_unseen(actor); --count) {
        const Signal& last = (*this)[count - 1];
        if (last.is_recalled || !would_do(last.value_before)) break;
    }
    // A forgotten value may have been the one, so the oldest that is left stands in for it.
    const bool has_lost_track = count == forgotten_ && has_lost_track_of(actor);
    return has_lost_track && (*this)[count].replaces ? count + 1 : count;
}

uint64_t Flag::needed_by_threshold(const Actor& actor, uint32_t value_now,
                                   const std::function<bool(uint32_t)>& would_do) const {
    uint64_t count = signals();
    for (uint32_t value = value_now;
         count > std::max(first_unseen(actor), forgotten_ + (forgotten_ > 0)); --count) {
        const Signal& last = (*this)[count - 1];
        if (last.is_recalled || last.value_before >= value) break;
        value = last.value_before;
    }
    while (count < signals() && !would_do((*this)[count].value_before)) ++count;
    return count;
}

void Flag::add_all_to(Counts& counts) const {
    const std::optional<uint64_t> replacement = last_replacement(forgotten_, signals());
    if (!replacement) counts.add(told_by_forgotten_);
    for (uint64_t at = replacement.value_or(forgotten_); at < signals(); ++at) {
        counts.add((*this)[at].known);
        counts.raise((*this)[at].vouched);
    }
}

}  // namespace km::races
