// Threads' commands on their way to the dispatcher, and their events on the way back.
#pragma once

#include <map>

#include "card/x280/cluster.hpp"

namespace km::x280 {

// To the dispatcher and in the trace, a thread's handle is added to its cluster times this.
constexpr uint64_t kHandlesOfCluster = 10'000'000'000;

class Commands {
public:
    explicit Commands(Threads& threads) : threads_(threads) {}

    // The handle of the command at that address; none if the ring is full.
    std::optional<uint32_t> submit(Core& core, uint64_t address);
    // Gives the thread an event, at an address that may be null.
    void hand_over(Core& core, const kmx_event& event, uint64_t address);
    void completed(const Command& command);
    // The grid is dead: every command out now, or submitted later, times out.
    void time_out_all();

    // Where a command that has no event yet was submitted; null if there is no such command.
    const Place* submitter(uint64_t handle) const;
    // Whether a thread has been told of the grid's timeout, and so can report it.
    bool timeout_was_heard() const { return timeout_heard_; }

private:
    struct Outstanding {
        Place place;
        Cycle submitted;
    };
    struct Returning {
        uint32_t cluster;
        kmx_event event;
    };

    void take_next(Cluster& cluster);
    void plan(Cluster& cluster, Cycle earliest);
    void conclude(uint64_t handle, uint32_t kind, uint32_t auxiliary,
                  std::optional<uint32_t> result = {});
    void send(Cluster& cluster, kmx_event event);
    void receive();

    Threads& threads_;
    std::map<uint64_t, Outstanding> outstanding_;
    std::deque<Returning> returning_;
    bool grid_is_dead_ = false;
    bool timeout_heard_ = false;
};

}  // namespace km::x280
