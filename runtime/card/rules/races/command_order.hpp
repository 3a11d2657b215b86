// What a command's kernels may take for granted about earlier commands.
#pragma once

#include <list>
#include <map>

#include "card/command.hpp"
#include "card/program.hpp"
#include "card/rules/races/clock.hpp"

namespace km::races {

// A command knows what its submitter knew, and what the dispatcher must have waited for. That an
// earlier one happened to be over counts for nothing.
class CommandOrder {
public:
    CommandOrder(Slots& slots, const RunOptions& options)
        : options_(options), host_(slots.apart()), dispatcher_(slots.apart()) {}

    // A kernel has reached its command loop, which a load waits for.
    void loaded(const Clock& known) { dispatcher_.add(known); }
    void submitted(const Command& command) { submitted(command, host_.tell()); }
    void submitted(const Command& command, const Clock& known) {
        submitters_[command.handle] = known;
    }
    void issued(const Command& command);
    const Clock& given_with(uint64_t handle) const { return running_.at(handle).given; }
    Counts& outcome_of(uint64_t handle) { return *running_.at(handle).outcome; }
    void completed(const Command& command);
    void host_saw(uint64_t handle);
    Clock thread_saw(uint64_t handle);
    // For a kernel that has left its command loop.
    const Clock& all_over();

private:
    // Beyond this many, the oldest command that nobody waited for counts as waited for.
    static constexpr size_t kMostUnawaited = 1024;

    class Knower {
    public:
        explicit Knower(Slot slot) : last_{slot} {}
        template <typename Known>
        void add(const Known& known) {
            counts_.add(known);
            is_told_ = false;
        }
        bool has_heard(const Clock& known) const {
            return known.stamp() && counts_.knows(*known.stamp());
        }
        const Clock& tell();

    private:
        Moment last_;
        Counts counts_;
        Clock told_;
        bool is_told_ = true;
    };
    struct Running {
        Clock given;
        std::shared_ptr<Counts> outcome;
    };
    // A command that the dispatcher has not yet had to wait for.
    struct Unsettled {
        uint64_t handle;
        Range cores;
        bool takes_turns;
        std::shared_ptr<Counts> outcome;
        bool complete = false;
        uint32_t behind = 0;  // later commands that cannot complete before it
    };

    const RunOptions& options_;
    Knower host_, dispatcher_;
    std::map<uint64_t, Clock> submitters_;
    std::map<uint64_t, Running> running_;
    std::list<Unsettled> unsettled_;
    std::map<uint64_t, std::shared_ptr<Counts>> unseen_by_host_, unseen_by_threads_;
};

}  // namespace km::races
