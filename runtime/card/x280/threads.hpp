// The X280 threads of one run: starting, running, parking and ending their cores.
#pragma once

#include <array>
#include <deque>

#include "card/machine.hpp"
#include "card/x280/cluster.hpp"
#include "card/x280/commands.hpp"
#include "card/x280/ports.hpp"
#include "include/komorebi/virtual/x280_abi.h"

namespace km::x280 {

// Defining one at namespace scope installs it. One that blocks is run again on waking.
struct LibraryCall {
    using Function = void (*)(Threads&, Core&);
    enum Order : uint8_t { kAnyTime, kInOrder };

    // The `delay` passes before it takes effect.
    LibraryCall(KmxCall number, Order call_order, Cycle call_delay, Function call_function)
        : order(call_order), delay(call_delay), function(call_function) {
        table.at(number) = this;
    }

    static inline constinit std::array<const LibraryCall*, kKmxCalls> table{};
    Order order;
    Cycle delay;
    Function function;
};

class Threads final : public Companion {
public:
    explicit Threads(Machine& owner) : machine(owner) {}
    Threads(const Threads&) = delete;
    // Null unless the program has threads.
    static Threads* of(Machine& machine) { return static_cast<Threads*>(machine.companion); }

    // For the host.

    void start(const std::vector<ThreadSpec>& specs, const std::optional<PortMap>& servers);
    void request_stop(Cluster& cluster);
    // Ends it where it stands. Its regions hold what it has written.
    void end(Cluster& cluster);
    Cluster* find(uint32_t number);

    bool busy() const override;
    bool outlives(const Failure& failure) const override;
    Cycle next_limit() const override;
    void alarm_rang() override;
    void grid_timed_out() override;
    void explain_standstill() override;
    void command_completed(const Command& command) override { commands.completed(command); }
    void bank_written(uint32_t bank, Range bytes, Site writer) override;
    void halt() override;
    bool halted() const override { return halted_; }

    // For the library.

    // Calls `function(a, b, c)` on a resting core.
    void start_job(Core& core, uint64_t function, std::array<uint64_t, 3> arguments, Cycle time);
    void block(Core& core, Waiting what, Cycle limit = kNever);
    // Something that this core may be waiting or polling for has happened.
    void notify(Core& core, Cycle time);
    void notify_team(const Cluster& member, Cycle time);
    // Likewise, for what carries its own time of arrival: a parked loop goes on in its old rhythm.
    void expect(Core& core, Cycle arrival);
    // Runs a lambda without captures at that time.
    template <typename Action>
    void at(Cycle time, Cluster& cluster, Action) {
        const auto run = [](Machine& owner, uint64_t number) {
            Action{}(*of(owner), *of(owner)->find(number));
        };
        machine.at(time, run, cluster.number);
    }

    // For the rules.

    Site site_of(const Core& core) { return site_at(core, core.pc); }
    // The same, but in a loop the jump that closes it.
    Site loop_site_of(const Core& core);
    static Place place_of(const Core& core, Site site) {
        return {core.index, Role(kRoles + core.cluster->number), site};
    }
    Place place_of(const Core& core) { return place_of(core, site_of(core)); }

    Machine& machine;
    std::deque<Cluster> clusters;  // ascending
    Commands commands{*this};
    Ports ports{*this};

private:
    class ClusterBus;

    void schedule(Core& core, Cycle time);
    void resume(Core& core);
    bool make_call(Core& core);
    void trap(Core& core, Stop why);
    bool parks(Core& core, bool asks_the_time);
    void unpark(Core& core, Cycle time);
    Site site_at(const Core& core, uint64_t pc);

    bool halted_ = false;
};

}  // namespace km::x280
