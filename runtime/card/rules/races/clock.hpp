// Vector clocks: what somebody knows to have happened, whatever the timing.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace km::races {

// Signed, because plain SSE2 compares only signed numbers several at a time.
using Count = int32_t;

// A series of things that happen in order, such as one CPU's steps or one mover's reads.
struct Slot {
    static constexpr uint8_t kNoHome = 0xFF;

    uint32_t index = 0;  // among all slots; 0 until it is first used
    uint8_t home = kNoHome;
    uint8_t place = 0;  // among its home's

    bool operator==(const Slot&) const = default;
};

struct Moment {
    Slot slot;
    Count count = 0;

    bool operator==(const Moment&) const = default;
};

// The slots of one Tensix core, or of one X280 cluster.
struct Home {
    static constexpr uint32_t kSlots = 28;

    uint8_t number = 0;
    std::array<uint32_t, kSlots> indices{};
};

// Numbers slots as they are first used, which keeps the clocks short.
class Slots {
public:
    Slot apart() { return {next_++}; }
    Slot in(Home& home, uint32_t place) {
        if (home.indices[place] == 0) home.indices[place] = next_++;
        return {home.indices[place], home.number, static_cast<uint8_t>(place)};
    }

private:
    uint32_t next_ = 1;
};

class Clock;

// A count for every slot.
class Counts {
public:
    Count operator[](uint32_t index) const { return index < counts_.size() ? counts_[index] : 0; }
    bool knows(Moment moment) const { return (*this)[moment.slot.index] >= moment.count; }
    void raise(Moment moment) { raise(moment.slot.index, moment.count); }
    void add(const Counts& other);
    void add(const Clock& clock);
    void clear() { counts_.clear(); }
    bool empty() const { return counts_.empty(); }

private:
    void raise(uint32_t index, Count count);

    std::vector<Count> counts_;
};

// Cheap to copy, and to pass between the CPUs of one home: only that home's counts are its own,
// and it shares the rest.
class Clock {
public:
    Clock() = default;
    explicit Clock(const Home& home) : home_(&home) {}
    // Whoever knows the `stamp` must know all of `counts`.
    Clock(const Counts& counts, std::optional<Moment> stamp);

    Count operator[](Slot slot) const {
        if (home_ && slot.home == home_->number) return near_[slot.place];
        return far_ ? far_->counts[slot.index] : 0;
    }
    bool knows(Moment moment) const { return (*this)[moment.slot] >= moment.count; }
    // Two clocks with the same stamp know the same of other homes.
    std::optional<Moment> stamp() const { return far_ ? far_->stamp : std::nullopt; }

    // These two are for slots of its own home.
    void raise(Moment moment) {
        if (moment.slot.index == 0) return;
        near_[moment.slot.place] = std::max(near_[moment.slot.place], moment.count);
    }
    Moment step(Slot own) { return {own, ++near_[own.place]}; }
    Count at_home(uint32_t place) const { return near_[place]; }

    // Takes in what `other` knows, and `besides`. False if none of it was news.
    // If that makes a new mixture, it has no stamp until `stamp_by` gives it one.
    bool learn(const Clock& other, Moment besides = {});
    bool lacks_stamp() const { return far_ && !far_->stamp; }
    void stamp_by(Slot own) { far_->stamp = step(own); }

private:
    friend class Counts;
    struct Far {
        Counts counts;
        std::optional<Moment> stamp;
    };

    bool covers(const std::shared_ptr<Far>& far) const;
    bool knows_near(const Clock& other) const;
    void refresh_near();

    const Home* home_ = nullptr;
    std::array<Count, Home::kSlots> near_{};
    std::shared_ptr<Far> far_;  // changed only by its sole holder
};

}  // namespace km::races
