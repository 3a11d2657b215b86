#include "card/x280/threads.hpp"
#include "card/costs.hpp"
#include "card/stepper.hpp"

#include <algorithm>
#include <bit>

#include "card/x280/activity.hpp"

namespace km::x280 {
namespace {

// Both in the cores' own cycles. A core may use memory this far ahead of the others.
constexpr Cycle kSlack = 300;
constexpr Cycle kSlice = 100'000;
// A loop that watches the clock sleeps for this part of the time that it has been idle, and so
// ends that much late at most.
constexpr Cycle kNapShare = 512;
constexpr uint64_t kCallEffort = 30;

}  // namespace

class Threads::ClusterBus final : public Bus {
public:
    ClusterBus(Threads& threads, Core& core) : threads_(threads), core_(core) {}

    uint8_t* resolve(const BusRequest& request) override {
        uint8_t* const place = core_.cluster->memory.resolve(core_, request);
        limit_lead();  // it may have woken another core
        return place;
    }
    bool show(const BusRequest& request) override {
        threads_.machine.show(core_, request);
        return core_.state == Core::kRunning;
    }
    void limit_lead() { core_.shared_until = to_own(threads_.machine.horizon()) + kSlack; }

private:
    Threads& threads_;
    Core& core_;
};

void Threads::start(const std::vector<ThreadSpec>& specs, const std::optional<PortMap>& servers) {
    for (const ThreadSpec& spec : specs) {
        Cluster& cluster = clusters.emplace_back(*this, spec);
        cluster.lead = find(std::countr_zero(spec.team));
        cluster.started = cost::kStartUp;
        cluster.deadline = cluster.started + spec.deadline;
        for (uint32_t index = 0; index < kClusterCores; ++index) {
            Core& core = cluster.cores[index];
            core.cluster = &cluster;
            core.index = index;
            core.code = &cluster.code;
            cluster.memory.attach(core);
        }
        cluster.cores[0].unshared = cluster.memory.outside_regions();
        start_job(cluster.cores[0], 0, {}, cluster.started + to_card(cost::x280::kBoot));
    }
    if (servers) ports.connect(*servers);
    machine.companion = this;
    machine.set_alarm(next_limit());
}

Cluster* Threads::find(uint32_t number) {
    const auto found = std::ranges::find(clusters, number, &Cluster::number);
    return found == clusters.end() ? nullptr : &*found;
}

void Threads::start_job(Core& core, uint64_t function, std::array<uint64_t, 3> arguments,
                        Cycle time) {
    core.x = {};
    core.x[kStackPointer] = core.stack_top;
    std::ranges::copy(arguments, &core.x[10]);
    core.x[13] = function;
    core.x[14] = core.index != 0;
    core.pc = core.cluster->entry;
    core.callers = core.cluster->cores[0].callers;  // so that a report names the parallel call
    core.time = std::max(core.time, to_own(time + machine.jitter(cost::x280::kCoreSignal)));
    core.state = Core::kRunning;
    core.made_progress();
    machine.unit<Activity>().started(core);
    schedule(core, core.now());
}

void Threads::schedule(Core& core, Cycle time) {
    const auto action = [](Machine& owner, uint64_t which) {
        Threads& threads = *of(owner);
        Core& due = threads.find(which / kClusterCores % kClusters)->cores[which % kClusterCores];
        if (due.ticket == which / (kClusters * kClusterCores)) threads.resume(due);
    };
    machine.at(time, action,
               (++core.ticket * kClusters + core.cluster->number) * kClusterCores + core.index);
}

void Threads::resume(Core& core) {
    if (core.state == Core::kParked) unpark(core, machine.now());  // its nap is over
    ClusterBus bus(*this, core);
    Stepper& stepper = machine.unit<Stepper>();
    const Cycle begin = core.time;
    while (core.state == Core::kRunning) {
        bus.limit_lead();
        core.shared_bytes = core.probe.active() ? 0 : core.cluster->memory.size();
        core.last_jump = 0;
        const Cycle before = core.time;
        const Stop stop =
            stepper.run_hart(core, bus, std::min(begin + kSlice, core.probe.next_look()));
        core.busy += core.time - before;
        machine.unit<Activity>().ran(core);
        machine.spend(core.time - before + kCallEffort);
        if (stop == Stop::kEcall) {
            if (!make_call(core)) return;
        } else if (stop == Stop::kTimeUp) {
            if (parks(core, false)) return;
        } else if (stop != Stop::kAhead && stop != Stop::kRefused) {
            trap(core, stop);
        }
        const bool yields = stop == Stop::kAhead || core.time >= begin + kSlice;
        if (yields && core.state == Core::kRunning) return schedule(core, core.now());
    }
}

// False if the core cannot go on for now.
bool Threads::make_call(Core& core) {
    const uint64_t number = core.argument(7);
    const LibraryCall* call = number < kKmxCalls ? LibraryCall::table[number] : nullptr;
    if (!call) {
        trap(core, Stop::kEcall);
        return false;
    }
    const Cycle delay = core.waiting == Waiting::kNothing ? call->delay : 0;
    const Cycle takes_effect = to_card(core.time + delay);
    if (call->order == LibraryCall::kInOrder && takes_effect > machine.horizon()) {
        schedule(core, takes_effect);
        return false;
    }
    if (parks(core, number == kKmxTime)) return false;
    const Cycle began = core.now();
    core.time += delay;
    call->function(*this, core);
    machine.unit<Activity>().called(core, number, began);
    if (core.state != Core::kRunning) return false;
    core.waiting = Waiting::kNothing;
    core.limit = kNever;
    core.pc += 4;
    return true;
}

bool Threads::parks(Core& core, bool asks_the_time) {
    IdleProbe& probe = core.probe;
    if (core.time < probe.next_look() || !probe.is_idle(core, asks_the_time)) return false;
    machine.unit<Activity>().polled(core, core.now());
    if (probe.polls(IdleProbe::kClock)) {
        const Cycle nap = (core.time - probe.idle_since()) / kNapShare;
        if (nap < 2 * probe.period()) return false;
        schedule(core, to_card(core.time + nap));
    } else {
        ++core.ticket;
    }
    core.state = Core::kParked;
    return true;
}

// As if it had gone round its loop all along. It has yet to finish the turn in which `time` falls.
void Threads::unpark(Core& core, Cycle time) {
    const Cycle parked = std::max(core.time, to_own(time)) - core.time;
    core.probe.skip_turns(core, parked / core.probe.period());
    machine.unit<Activity>().polled(core, core.now());
    core.state = Core::kRunning;
}

void Threads::block(Core& core, Waiting what, Cycle limit) {
    core.state = Core::kBlocked;
    core.waiting = what;
    core.limit = limit;
    core.made_progress();
    machine.set_alarm(limit);
}

void Threads::notify(Core& core, Cycle time) {
    core.probe.saw_news(0);
    if (core.state != Core::kBlocked && core.state != Core::kParked) return;
    const bool was_parked = core.state == Core::kParked;
    if (was_parked) unpark(core, time);
    core.state = Core::kRunning;
    core.time = std::max(core.time, to_own(time));
    if (was_parked) machine.unit<Activity>().polled(core, core.now());
    core.made_progress();
    schedule(core, core.now());
}

void Threads::notify_team(const Cluster& member, Cycle time) {
    for (Cluster& cluster : clusters) {
        if (cluster.team != member.team) continue;
        for (Core& core : cluster.cores) notify(core, time);
    }
}

void Threads::expect(Core& core, Cycle arrival) {
    core.probe.saw_news(to_own(arrival));
    if (core.state != Core::kParked) return;
    unpark(core, machine.now());
    core.made_progress();
    schedule(core, core.now());
}

void Threads::request_stop(Cluster& cluster) {
    if (cluster.interruption()) return;
    cluster.stopped = true;
    notify_team(cluster, machine.now());
}

void Threads::end(Cluster& cluster) {
    if (!std::exchange(cluster.live, false)) return;
    for (Core& core : cluster.cores) {
        core.state = Core::kResting;
        machine.unit<Activity>().ended(core, std::max(core.now(), machine.now()));
    }
    if (!cluster.outcome.returned) {
        cluster.outcome.ended_after = std::max(machine.now(), cluster.started) - cluster.started;
    }
    machine.tell<&Observer::on_thread_ending>(cluster);
    cluster.memory.flush_all();
    machine.call_host();
}

bool Threads::busy() const {
    return std::ranges::any_of(clusters, [](const Cluster& cluster) {
        return cluster.live || !cluster.ring.waiting.empty();
    });
}

bool Threads::outlives(const Failure& failure) const {
    return failure.command && failure.command->cluster != 0 && !halted_ && busy();
}

Cycle Threads::next_limit() const {
    Cycle first = kNever;
    for (const Cluster& cluster : clusters) {
        if (!cluster.live) continue;
        if (!cluster.late) first = std::min(first, cluster.deadline);
        const Core& main = cluster.cores[0];
        if (main.state == Core::kBlocked) first = std::min(first, main.limit);
    }
    return first;
}

void Threads::alarm_rang() {
    const Cycle now = machine.now();
    for (Cluster& cluster : clusters) {
        if (!cluster.late && cluster.deadline <= now) {
            cluster.late = true;
            notify_team(cluster, cluster.deadline);
        }
        Core& main = cluster.cores[0];
        if (main.state == Core::kBlocked && main.limit <= now) notify(main, main.limit);
    }
    machine.set_alarm(next_limit());
}

void Threads::grid_timed_out() {
    commands.time_out_all();
    alarm_rang();
}

void Threads::explain_standstill() { machine.tell<&Observer::on_threads_stall>(); }

void Threads::bank_written(uint32_t bank, Range bytes, Site writer) {
    for (Cluster& cluster : clusters) {
        if (cluster.live && bank_of(cluster.number) == bank) {
            cluster.memory.kernel_writes(bytes, writer);
        }
    }
}

void Threads::halt() {
    halted_ = true;
    for (Cluster& cluster : clusters) {
        for (Core& core : cluster.cores) core.state = Core::kResting;
    }
}

void Threads::trap(Core& core, Stop why) {
    machine.tell<&Observer::on_thread_trap>(core, why);
    core.state = Core::kResting;
}

Site Threads::site_at(const Core& core, uint64_t pc) {
    const std::vector<uint32_t> callers(core.callers.begin(), core.callers.end());
    return machine.sites.intern(place_of(core, kNoSite).role, callers, pc);
}

Site Threads::loop_site_of(const Core& core) {
    const bool just_called = !core.callers.empty() && core.callers.back() == core.last_jump;
    return site_at(core, core.last_jump == 0 || just_called ? core.pc : core.last_jump);
}

}  // namespace km::x280
