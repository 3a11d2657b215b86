#include "card/profile/profiler.hpp"

#include <algorithm>

#include "card/x280/activity.hpp"

namespace km::profile {
namespace {

// A zone or an ASSERT takes a few visits back, and the end of a poll is dated a little back.
constexpr size_t kKept = 256;
constexpr uint64_t kVisitEffort = 10;  // host time, in instructions

Cycle time_of_failure(const Trace& trace) {
    const bool failed = !trace.events.empty() && trace.events.back().kind == EventKind::kFault;
    return failed ? trace.events.back().time : kNever;
}

}  // namespace

Profiler::Profiler(Machine& replaying, const Machine& original)
    : machine_(replaying),
      failed_at_(time_of_failure(original.trace)),
      cpus_(kCores * kRoles, Followed(Account::kWorking)),
      x280_cores_(x280::kClusters * x280::kClusterCores, Followed(Account::kIdle)) {
    machine_.unit<Stepper>().attendant = this;
}

Stop Profiler::run(Cpu& cpu, Bus& bus, Cycle until) {
    Followed& followed = cpus_[cpu.core->index * kRoles + cpu.role];
    read_trace();
    for (;;) {
        arrive(followed, cpu, cpu.image, cpu.time);
        followed.account.settle_all_but(kKept, failed_at_);
        if (const std::optional<Stop> stop = steps_[cpu.image](cpu, bus, until)) return *stop;
    }
}

Stop Profiler::run(x280::Core& core, Bus& bus, Cycle until) {
    Followed& followed = x280_cores_[x280::Activity::number_of(core) - kFirstX280];
    const auto role = Role(kRoles + core.cluster->number);
    read_trace();
    // Whether a core has stopped polling is known only once it comes back from here.
    const bool may_poll = followed.account.latest_state() == Account::kWaiting;
    followed.account.settle_all_but(kKept, failed_at_);
    for (;;) {
        arrive(followed, core, role, core.now());
        if (!may_poll) followed.account.settle_all_but(kKept, failed_at_);
        if (const std::optional<Stop> stop = steps_[role](core, bus, until)) return *stop;
    }
}

void Profiler::on_sfpi_issued(const Cpu& cpu, Cycle begin, const math::sfpi::Batch&) {
    arrive(cpus_[cpu.core->index * kRoles + cpu.role], cpu, cpu.image, begin);
}

template <typename Word>
void Profiler::arrive(Followed& followed, const Hart<Word>& hart, uint32_t image, Cycle time) {
    const uint64_t last_call = hart.callers.empty() ? 0 : hart.callers.back();
    if (followed.depth != hart.callers.size() || followed.last_call != last_call) {
        // Of a deep recursion, the latest calls are enough to find the line.
        constexpr size_t kMostCallers = 32;
        const size_t outer = std::min(hart.callers.size(), kMostCallers);
        const std::vector<uint32_t> calls(hart.callers.end() - outer, hart.callers.end());
        followed.caller =
            outer ? machine_.sites.intern(image, std::span(calls).first(outer - 1), calls.back())
                  : kNoSite;
        followed.depth = hart.callers.size();
        followed.last_call = last_call;
    }
    followed.account.arrives(spot_of(followed.caller, hart.pc), time);
    followed.latest = time;
    machine_.spend(kVisitEffort);
}

void Profiler::read_trace() {
    for (const TraceEvent& event : machine_.trace.events) {
        if (event.core < kCores) {
            read_on_grid(event, cpus_[event.core * kRoles + event.cpu]);
        } else if (event.core != kDispatcher) {
            read_on_x280(event, x280_cores_[event.core - kFirstX280]);
        } else {
            read_on_dispatcher(event);
        }
    }
    machine_.trace.events.clear();
    machine_.trace.contents.clear();
}

void Profiler::read_on_dispatcher(const TraceEvent& event) {
    if (event.kind == EventKind::kIssue) {
        ++in_flight_;
        if (commands_.begin < kNever) return;
        commands_.begin = event.time;
        load_ = {};
        dram_writes_.clear();
        machine_.noc.fabric().count_afresh();
    } else if (event.kind == EventKind::kComplete && --in_flight_ == 0) {
        commands_.end = event.time;
        load_of_commands_ = load_until(event.time);
    }
}

Profiler::Load Profiler::load_until(Cycle end) {
    for (uint32_t noc = 0; noc < kNocs; ++noc) {
        load_.link_cycles[noc] = machine_.noc.fabric().busiest(noc, end);
    }
    return load_;
}

void Profiler::read_on_grid(const TraceEvent& event, Followed& followed) {
    Account& account = followed.account;
    switch (event.kind) {
        case EventKind::kBlock: {
            const bool idles = WaitKind{event.peer} == WaitKind::kCommand;
            followed.serves |= idles;
            return account.changes(idles ? Account::kIdle : Account::kWaiting, event.time);
        }
        case EventKind::kWake: return account.changes(Account::kWorking, event.time);
        case EventKind::kReturn: return account.changes(Account::kIdle, event.time);
        case EventKind::kUnpack: return use_unit(event, followed, kUnpackers);
        case EventKind::kMath: return use_unit(event, followed, event.index ? kVector : kMatrix);
        case EventKind::kPack: return use_unit(event, followed, kPacker);
        case EventKind::kRead:
        case EventKind::kWrite:
        case EventKind::kAtomic:
            if (event.peer >= kFirstBankPeer) {
                dram_writes_[event.link] = event.kind != EventKind::kRead;
            }
            return;
        case EventKind::kLanded:
            if (const auto found = dram_writes_.extract(event.link);
                found && event.time <= failed_at_) {
                load_.dram_bytes[found.mapped()] += event.count;
            }
            return;
        default: return;
    }
}

void Profiler::read_on_x280(const TraceEvent& event, Followed& followed) {
    Account& account = followed.account;
    switch (event.kind) {
        case EventKind::kX280Start:
            followed.depth = SIZE_MAX;  // a job begins under other callers
            [[fallthrough]];
        case EventKind::kX280Wake: return account.changes(Account::kWorking, event.time);
        case EventKind::kX280Block: return account.changes(Account::kWaiting, event.time);
        case EventKind::kX280End: return account.changes(Account::kIdle, event.time);
        default: return;
    }
}

void Profiler::use_unit(const TraceEvent& event, Followed& followed, Unit unit) {
    // The two unpackers work at once.
    const Range cycles{std::max(event.time, followed.unit_free),
                       std::min(event.time + event.peer_address, failed_at_)};
    if (cycles.empty()) return;
    followed.unit_free = cycles.end;
    load_.unit_cycles[event.core][unit] += cycles.size();
    if (unit == kVector && event.count) return;  // SFPI instructions, each at its own line
    const Sites::Frame& frame = machine_.sites.frames()[event.site];
    followed.account.unit_works(spot_of(frame.caller, frame.pc), cycles);
}

// Every core runs a resident kernel's set-up, but most may never get a command.
bool Profiler::had_work(const Core& core) const {
    return std::ranges::any_of(core.cpus, [&](const Cpu& cpu) {
        if (cpu.state == CpuState::kAbsent) return false;
        const Followed& followed = cpus_[core.index * kRoles + cpu.role];
        const bool in_set_up =
            followed.latest && !followed.serves && cpu.state != CpuState::kReturned;
        return machine_.options.plain || cpu.commands_taken || in_set_up;
    });
}

Profiler::Result Profiler::result(std::optional<uint32_t> core) {
    read_trace();
    Cycle end = machine_.now();
    for (const auto* all : {&cpus_, &x280_cores_}) {
        for (const Followed& followed : *all) end = std::max(end, followed.latest);
    }
    if (failed_at_ < kNever) end = failed_at_;

    const bool commands_ended = commands_.begin < end && !in_flight_;
    const Load load = commands_ended ? load_of_commands_ : load_until(end);
    Result result{.link_cycles = load.link_cycles, .dram_bytes = load.dram_bytes};
    result.cycles = commands_ended ? commands_.end : end;
    if (commands_.begin < end) result.cycles -= commands_.begin;
    const auto add = [&](Followed& followed, uint32_t role, uint32_t number) {
        // In a run that goes on, a CPU may be ahead of the card's clock.
        const Cycle own_end = std::max(machine_.now(), followed.latest);
        followed.account.settle(failed_at_ < kNever ? failed_at_ : own_end);
        for (const auto& [spot, tally] : followed.account.tallies()) {
            Tally& sum = result.tallies[{role, number}][spot];
            sum.working += tally.working;
            sum.waiting += tally.waiting;
        }
    };
    for (const Core& one : machine_.cores) {
        if (core ? one.index != *core : !had_work(one)) continue;
        result.cores.push_back(one.index);
        for (size_t unit = 0; unit < kUnits; ++unit) {
            result.unit_cycles[unit] += load.unit_cycles[one.index][unit];
        }
        for (uint32_t role = 0; role < kRoles; ++role)
            add(cpus_[one.index * kRoles + role], one.cpus[role].image, 0);
    }
    for (uint32_t index = 0; !core && index < x280_cores_.size(); ++index) {
        add(x280_cores_[index], kRoles + index / x280::kClusterCores, index % x280::kClusterCores);
    }
    return result;
}

}  // namespace km::profile
