#include "card/rules/races/doubts.hpp"

namespace km::races {
namespace {

constexpr size_t kMostDoubts = 8, kMostIncrements = 4 * kCores, kMostSince = 4;

}  // namespace

void Doubts::wait(const Place& place, Actor& waiter, Flag& flag, uint64_t count, uint32_t wanted,
                  uint32_t value_now) {
    const uint64_t first = flag.first_unseen(waiter);
    bool only_adds = first < count;
    for (uint64_t at = first; at < flag.signals(); ++at) {
        only_adds &= !flag[at].replaces && !flag[at].is_recalled;
    }
    if (!only_adds) return show(place.core, waiter, flag, count);

    Doubt doubt{&flag, place.site, waiter.clock()};
    doubt.shortfall = int64_t{wanted} - flag[first].value_before;
    for (uint64_t at = first; at < flag.signals(); ++at) {
        const uint32_t after = at + 1 < flag.signals() ? flag[at + 1].value_before : value_now;
        doubt.increments.push_back({flag[at], after - flag[at].value_before});
    }
    doubt.has_rivals = count < flag.signals();
    show(place.core, waiter, flag, count);
    doubt.stamp = doubt.latest_stamp = waiter.clock().stamp();
    doubt.ended = waiter.step();
    auto& doubts = doubts_[place.core];
    // The latest is about to be in use. Of the others, one that nothing relied on can go.
    if (doubts.size() == kMostDoubts) {
        const auto idle =
            std::ranges::find_if(doubts, [](const Doubt& one) { return one.relied_on.empty(); });
        doubts.erase(idle == doubts.end() ? doubts.begin() : idle);
    }
    doubts.push_back(std::move(doubt));
}

void Doubts::show(uint32_t core, Actor& waiter, Flag& flag, uint64_t count) {
    const std::optional<Moment> stamp = waiter.clock().stamp();
    const uint64_t first = flag.first_unseen(waiter);
    const bool has_lost_track = flag.has_lost_track_of(waiter);
    flag.show(waiter, count);
    if (first >= count) return;
    std::erase_if(doubts_[core], [&](Doubt& doubt) {
        if (doubt.latest_stamp != stamp) return false;
        if (doubt.flag == &flag || has_lost_track ||
            doubt.since.size() + count - first > kMostSince) {
            // Without a new stamp, nothing would tell what is known now from what was known then.
            return waiter.clock().stamp() == stamp;
        }
        for (uint64_t at = first; at < count; ++at) doubt.since.push_back(flag[at]);
        doubt.latest_stamp = waiter.clock().stamp();
        return false;
    });
}

void Doubts::relies(const Race& pair, const Clock& known) {
    const Place &here = pair.later.place, &there = pair.earlier.place;
    if (!here.on_grid() || !there.on_grid() || here.core == there.core) return;
    for (Doubt& doubt : doubts_[here.core]) {
        if (doubt.stamp != known.stamp() && doubt.latest_stamp != known.stamp()) continue;
        const auto tells = [&](const auto& knower) { return pair.earlier.is_known_to(knower); };
        if (tells(doubt.before) || std::ranges::any_of(doubt.since, tells)) continue;
        const auto is_alike = [&](const Race& other) {
            return other.earlier.place.core == there.core;
        };
        const auto other = std::ranges::find_if(doubt.relied_on, is_alike);
        if (other == doubt.relied_on.end()) {
            doubt.relied_on.push_back(pair);
        } else if (other->earlier.begun.count < pair.earlier.begun.count) {
            *other = pair;
        } else {
            continue;
        }
        if (doubt.has_rivals) check(doubt, pair);
    }
}

void Doubts::signalled(uint32_t core, const Flag& flag, const Signal& signal, uint32_t amount) {
    std::erase_if(doubts_[core], [&](Doubt& doubt) {
        if (doubt.flag != &flag) return false;
        if (signal.replaces || doubt.increments.size() >= kMostIncrements) return true;
        if (signal.knows(doubt.ended)) return false;
        doubt.increments.push_back({signal, amount});
        doubt.has_rivals = true;
        for (const Race& pair : doubt.relied_on) check(doubt, pair);
        return false;
    });
}

void Doubts::check(const Doubt& doubt, const Race& pair) {
    int64_t without_it = 0;
    for (const auto& [signal, amount] : doubt.increments) {
        if (!pair.earlier.is_known_to(signal)) without_it += static_cast<int32_t>(amount);
    }
    if (without_it >= doubt.shortfall) reporter_.miscounted(pair, doubt.wait);
}

}  // namespace km::races
