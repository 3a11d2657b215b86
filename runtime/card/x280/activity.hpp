// Puts the X280 cores into the trace: when each works, when it waits, and its messages.
#pragma once

#include <array>
#include <bitset>

#include "card/x280/ports.hpp"

namespace km {
class Machine;
}

namespace km::x280 {

// A server never blocks: it looks at its cells again and again. That counts as waiting for as
// long as none of them holds a message, and it does next to nothing between two looks.
class Activity {
public:
    explicit Activity(Machine& machine) : machine_(machine) {}

    void started(const Core& core);
    void ended(const Core& core, Cycle time);
    // After some instructions.
    void ran(const Core& core) {
        State& state = state_of(core);
        if (state.wait == WaitKind::kPoll && core.busy - state.busy_then > kMostBetweenLooks) {
            wake(core, state.polled_until);
        }
    }
    // After a library call, which began at that time.
    void called(const Core& core, uint64_t number, Cycle began);
    // It has only polled from then until now. Told too when a loop is found to be idle.
    void polled(const Core& core, Cycle since);

    void kernel_sent(Cpu& cpu, const Core& server, uint32_t cell, const Message& message);
    void kernel_read_tell(Cpu& cpu, const Core& server, const Message& message);
    void thread_read_tell(const Core& core, uint32_t tensix, const Message& message);
    void thread_told(const Core& core, uint32_t tensix, const Message& message);
    void thread_answered(const Core& core, uint32_t tensix, const Message& ask,
                         const Message& answer);

    static uint8_t number_of(const Core& core) {
        return kFirstX280 + core.cluster->number * kClusterCores + core.index;
    }

private:
    static constexpr Cycle kMostBetweenLooks = 64;  // of its own cycles, in instructions

    struct State {
        bool has_job = false;
        WaitKind wait = WaitKind::kNone;
        Site wait_site = kNoSite;
        Cycle polled_until = 0;
        Cycle busy_then = 0;
        std::bitset<2 * kCores> unread;  // its cells that hold a message
    };

    State& state_of(const Core& core) { return states_[number_of(core) - kFirstX280]; }
    void block(const Core& core, WaitKind kind, Cycle time);
    void wake(const Core& core, Cycle time);
    void record(const Core& core, TraceEvent event);

    Machine& machine_;
    std::array<State, kClusters * kClusterCores> states_;
};

}  // namespace km::x280
