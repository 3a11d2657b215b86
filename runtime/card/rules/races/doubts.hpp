// A count does not say who counted. When several cores add to one semaphore, a wait that the right
// one happened to end first may just as well be ended by another.
#pragma once

#include "card/rules/races/flag.hpp"
#include "card/rules/races/report.hpp"

namespace km::races {

class Doubts {
public:
    explicit Doubts(Reporter& reporter) : reporter_(reporter) {}

    // Shows the waiter the first `count` signals of a flag that it wanted to reach `wanted`.
    void wait(const Place& place, Actor& waiter, Flag& flag, uint64_t count, uint32_t wanted,
              uint32_t value_now);
    // The same, for a wait that leaves no doubt of its own.
    void show(uint32_t core, Actor& waiter, Flag& flag, uint64_t count);
    // The later access is safe from the earlier, given what its CPU knows.
    void relies(const Race& pair, const Clock& known);
    void signalled(uint32_t core, const Flag& flag, const Signal& signal, uint32_t amount);

private:
    struct Increment {
        Signal signal;
        uint32_t amount;
    };
    struct Doubt {
        const Flag* flag;
        Site wait;
        Clock before;
        std::optional<Moment> stamp;  // of the clocks that have heard of nothing since
        Moment ended;
        int64_t shortfall;
        std::vector<Increment> increments;  // those that ended it, then those that could have
        bool has_rivals = false;
        std::vector<Race> relied_on;  // one for each other core
        // Later waits for other flags may settle it, or leave it open.
        std::vector<Signal> since;
        std::optional<Moment> latest_stamp;  // of the clocks that have heard only those since
    };

    void check(const Doubt& doubt, const Race& pair);

    Reporter& reporter_;
    std::array<std::vector<Doubt>, kCores> doubts_;
};

}  // namespace km::races
