// The X280 cluster that hands commands to cores and collects their reports.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "card/command.hpp"
#include "card/core.hpp"

namespace km {

class Machine;

class Dispatcher {
public:
    explicit Dispatcher(Machine& machine) : machine_(machine) {}

    uint64_t submit(const CommandRequest& request);
    bool idle() const { return from_host_.empty() && unplaced_.empty() && in_flight_.empty(); }
    // The oldest command in flight; with a core, the oldest that this core has yet to finish.
    const Command* oldest() const;
    const Command* oldest_on(const Core& core) const;
    const Command* find(uint64_t handle) const;
    // Whether this CPU has yet to finish its body for that oldest command.
    bool awaits(const Cpu& cpu) const;
    uint64_t reports_of(const Core& core) const { return mailboxes_[core.index].first; }

    // A thread's command is not held back: it is taken at once, or rejected.
    Cycle free_at() const { return free_at_; }
    bool has_room_for(const Command& command) const;
    void take_from_thread(const Command& command);

    // The two calls of a kernel's command loop.
    void take(Cpu& cpu);
    void finish(Cpu& cpu);

    std::vector<Command> ended;  // completed or rejected; the host empties it

private:
    struct Letter {
        uint64_t handle;
        uint32_t unfinished;  // a bit for each CPU
        uint32_t result = 0;
    };
    struct Mailbox {
        std::deque<Letter> letters;
        uint64_t first = 0;  // how many have left the front
    };

    void plan();
    void issue_next();
    bool awaits_its_turn(const Command& command) const;
    bool place(Command& command) const;
    void issue(Command command);
    void deliver(uint64_t handle);
    void report_finished(Core& core);
    void collect(uint64_t handle, uint32_t core);
    void complete(uint64_t handle);

    Machine& machine_;
    std::deque<Command> from_host_;
    std::deque<Command> unplaced_;
    std::map<uint64_t, Command> in_flight_;
    std::array<Mailbox, kCores> mailboxes_;
    uint64_t handles_ = 0;
    uint32_t sequences_ = 0;
    Cycle free_at_ = 0;
    bool planned_ = false;
};

}  // namespace km
