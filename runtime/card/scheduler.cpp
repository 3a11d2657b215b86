// Who runs next: CPUs in order of modelled time, parked while they wait.
#include <algorithm>

#include "card/compute/sfpi_unit.hpp"
#include "card/costs.hpp"
#include "card/machine.hpp"
#include "card/stepper.hpp"

namespace km {
namespace {

constexpr Cycle kSlice = 100'000;
// A CPU may use L1 this far ahead of the others: about the time a transfer needs to reach it.
constexpr Cycle kSlack = 200;
constexpr int kPacerSlices = 8;
// Host time, in instructions.
constexpr uint64_t kEventEffort = 100;

Trap::Kind trap_for(Stop stop) {
    switch (stop) {
        case Stop::kBreak: return Trap::kBreakpoint;
        case Stop::kWildJump: return Trap::kWildJump;
        case Stop::kStackOverflow: return Trap::kStackOverflow;
        default: return Trap::kIllegalInstruction;
    }
}

uint32_t end_of_globals(const Cpu& cpu) {
    return cpu.local_base + cpu.part().images[cpu.role]->globals.size();
}

TraceEvent event_of(EventKind kind, const Cpu& cpu) {
    const Wait& wait = cpu.wait;
    return {.time = cpu.time,
            .kind = kind,
            .core = static_cast<uint8_t>(cpu.core->index),
            .cpu = cpu.role,
            .peer = static_cast<uint8_t>(wait.kind),
            .site = wait.site,
            .index = wait.index,
            .count = wait.count,
            .address = static_cast<uint32_t>(wait.watched.begin)};
}

}  // namespace

// Shows loads and stores to the rules, and opens windows for those that follow.
class Machine::L1Bus final : public Bus {
public:
    L1Bus(Machine& machine, Cpu& cpu, Stepper& stepper)
        : machine_(machine), cpu_(cpu), follower_(stepper.follower_of(cpu)) {}

    uint8_t* resolve(const BusRequest& request) override {
        machine_.effort_spent_ += kEventEffort;
        // The hardware ignores an address's low bits.
        const uint32_t address = request.address / request.bytes * request.bytes;
        uint8_t* const local = cpu_.local_at(address, request.bytes);
        if (address != request.address && (local || kL1.contains(address))) {
            machine_.tell<&Observer::on_misaligned>(cpu_, request);
            if (cpu_.halted()) return nullptr;
        }
        if (local) return local;
        if (abi::is_wall_clock(address) && !request.writes) return read_clock(address);

        Access access{request.writes ? Access::kStore : Access::kLoad,
                      Range::at(address, request.bytes)};
        if (request.writes) access.value = request.value;
        if (!machine_.touch(cpu_, access)) return nullptr;
        uint8_t* const place = cpu_.core->l1->touch(address);
        access.same_only_within(PagedBytes::page_around(address));
        if (request.writes) {
            before_store(access);
            cpu_.writable.add(access.alike, address, place);
        } else if (cpu_.probe.active()) {
            cpu_.probe.saw_load(access.bytes);
        } else {
            cpu_.readable.add(access.alike, address, place);
        }
        return place;
    }

    bool show(const BusRequest& request) override {
        const StepObserver* const before = follower_;
        if (kL1.contains(request.address)) machine_.show(cpu_, request);
        return !cpu_.halted() && follower_ == before;
    }

private:
    uint8_t* read_clock(uint32_t address) {
        cpu_.probe.saw_progress(cpu_.time);
        clock_half_ = address == abi::kWallClock ? cpu_.time : cpu_.time >> 32;
        return reinterpret_cast<uint8_t*>(&clock_half_);
    }

    void before_store(Access& access) {
        Core& core = *cpu_.core;
        for (const Cpu& other : core.cpus) {
            access.differs_in(other.wait.watched);
            if (other.probe.active()) access.ask_every_time();
        }
        machine_.l1_changed(core, access.bytes, cpu_.time);
        cpu_.shared_until = std::min(cpu_.shared_until, machine_.horizon() + kSlack);
    }

    Machine& machine_;
    Cpu& cpu_;
    StepObserver* const& follower_;
    uint32_t clock_half_ = 0;
};

bool Machine::advance(uint64_t effort, bool waiting, Cycle until) {
    until_ = until;
    const uint64_t enough = effort_spent_ + effort;
    host_called_ = false;
    while (!over_ && !host_called_ && dispatcher.ended.empty() && effort_spent_ < enough) {
        ++turns_;
        effort_spent_ += kEventEffort;
        if (stop_wanted_ && !stopping_ && dispatcher.idle() && !(companion && companion->busy())) {
            begin_stopping();
        }
        if (events_.empty()) {
            if (!at_standstill(waiting)) return false;
        } else if (std::min(events_.top().time, alarm_) > until) {
            now_ = std::max(now_, until);
            break;
        } else if (events_.top().time > alarm_) {
            ring_alarm();
        } else {
            const Event event = events_.top();
            events_.pop();
            now_ = std::max(now_, event.time);
            event.action(*this, event.payload);
        }
    }
    return true;
}

void Machine::schedule(Cpu& cpu) {
    if (std::exchange(cpu.scheduled, true)) return;
    const auto action = [](Machine& machine, uint64_t which) {
        machine.resume(machine.cores[which / kRoles].cpus[which % kRoles]);
    };
    at(cpu.time, action, cpu.core->index * kRoles + cpu.role);
}

void Machine::resume(Cpu& cpu) {
    cpu.scheduled = false;
    if (cpu.state != CpuState::kRunning) return;
    // As the pacer it may have moved on since it was scheduled.
    const bool loops = cpu.time <= now_ && run_slice(cpu, false);
    if (loops) pace(cpu);
    if (cpu.state == CpuState::kRunning) schedule(cpu);
}

// One looping CPU gets most of the host's time. If the loops are endless it alone runs to the
// deadline, and the others are spared.
void Machine::pace(Cpu& looping) {
    if (!pacer_) pacer_ = &looping;
    for (int slice = 0; pacer_ && slice < kPacerSlices; ++slice) {
        Cpu& pacer = *pacer_;
        const Cycle deadline = deadline_of(*pacer.core);
        if (pacer.state != CpuState::kRunning || deadline >= kNever) {
            pacer_ = nullptr;
        } else if (pacer.time > deadline) {
            missed_deadline_ = std::min(missed_deadline_, deadline);
            pacer_ = nullptr;
        } else if (!run_slice(pacer, true)) {
            pacer_ = nullptr;
        }
    }
    const bool overdue =
        missed_deadline_ < kNever && deadline_of(*looping.core) == missed_deadline_;
    if (overdue && looping.state == CpuState::kRunning) looping.state = CpuState::kOverdue;
}

// True if it used the whole slice without a call. `alone` stops it at anything shared.
bool Machine::run_slice(Cpu& cpu, bool alone) {
    Stepper& stepper = unit<Stepper>();
    L1Bus bus(*this, cpu, stepper);
    const Cycle end = cpu.time + kSlice;
    bool called = false;
    for (;;) {
        cpu.shared_until = alone ? 0 : horizon() + kSlack;
        cpu.last_jump = 0;
        const Cycle before = cpu.time;
        const Stop stop = stepper.run(cpu, bus, std::min(end, cpu.probe.next_look()));
        effort_spent_ += cpu.time - before;

        if (stop == Stop::kEcall) {
            const uint32_t number = cpu.argument(7);
            const CallHandler* handler =
                number < CallHandler::kNumbers ? CallHandler::table[number] : nullptr;
            if (!handler) {
                trap(cpu, {Trap::kNoSuchCall, number});
                return false;
            }
            if (handler->kind != kPrivate) {
                if (alone || cpu.time > horizon()) return false;
                called = true;
            }
            if (!make_call(cpu, *handler)) return false;
            if (cpu.time >= end) return !called;
        } else if (stop == Stop::kTimeUp) {
            if (cpu.time >= cpu.probe.next_look()) {
                if (cpu.probe.spins(cpu, cpu.core->changes)) {
                    block(cpu, {.kind = WaitKind::kSpin,
                                .watched = cpu.probe.polled(),
                                .on_any_buffer = true});
                    return false;
                }
                cpu.core->close_windows();
            }
            if (cpu.time >= end) return !called;
        } else if (stop == Stop::kStackOverflow && cpu.stack_floor > end_of_globals(cpu)) {
            // Here no firmware is in the way, so the stack goes on into its room.
            tell<&Observer::on_stack_crowding>(cpu);
            cpu.stack_floor = end_of_globals(cpu);
        } else {
            // A trap waits for its turn too: an earlier mistake elsewhere may be its cause.
            if (stop == Stop::kAhead || stop == Stop::kRefused || alone || cpu.time > horizon())
                return false;
            now_ = std::max(now_, cpu.time);
            trap(cpu, {trap_for(stop)});
            return false;
        }
    }
}

// False if the CPU cannot go on for now.
bool Machine::make_call(Cpu& cpu, const CallHandler& handler) {
    effort_spent_ += kEventEffort;
    if (handler.kind != kPrivate) {
        now_ = std::max(now_, cpu.time);
        cpu.core->close_windows();
    }
    if (cpu.has_sfpi_batch && cpu.argument(7) != abi::kSfpi) {
        finish_sfpi_batch(*this, cpu);
        if (cpu.halted()) return false;
    }
    cpu.repeats_call = false;
    handler.function(*this, cpu);
    if (cpu.repeats_call || cpu.state != CpuState::kRunning) return false;
    end_wait(cpu);
    cpu.pc += 4;
    cpu.time += cost::kCall;
    if (handler.kind == kActs) {
        cpu.time += jitter(cost::kBufferCall * 2);
        cpu.probe.saw_progress(cpu.time);
    }
    return true;
}

void Machine::begin_wait(Cpu& cpu, Wait wait) {
    cpu.repeats_call = true;
    if (cpu.wait.kind == wait.kind && cpu.wait.note == wait.note) return;  // woken in vain
    end_wait(cpu);
    wait.site = wait.kind == WaitKind::kSpin ? loop_site_of(cpu) : site_of(cpu);
    const Cycle limit = wait.kind == WaitKind::kCommand ? options.idle_limit : options.wait_limit;
    if (wait.patience && limit < kNever / wait.patience) {
        wait.limit = cpu.time + limit * wait.patience;
    }
    cpu.wait = wait;
    trace.add(event_of(EventKind::kBlock, cpu));
}

void Machine::end_wait(Cpu& cpu) {
    if (cpu.wait.kind == WaitKind::kNone) return;
    trace.add(event_of(EventKind::kWake, cpu));
    cpu.wait = {};
}

bool Machine::block(Cpu& cpu, Wait wait) {
    if (wait.patience && (ending() || cpu.core->gave_up || cpu.time >= cpu.wait.limit)) {
        const char* code = timing_out_                  ? "deadline"
                           : cpu.time >= cpu.wait.limit ? "timeout"
                                                        : "stop";
        if (wait.where.empty()) wait.where = kWaitNames[static_cast<size_t>(wait.kind)];
        give_up(cpu, {code, std::string(wait.where)});
        return false;
    }
    begin_wait(cpu, wait);
    cpu.state = CpuState::kBlocked;
    cpu.core->close_windows();
    set_alarm(cpu.wait.limit);
    return true;
}

void Machine::sleep(Cpu& cpu, Wait wait, Cycle until) {
    begin_wait(cpu, wait);
    cpu.time = std::max(cpu.time, until);
}

void Machine::wake(Cpu& cpu, Cycle time) {
    if (cpu.state != CpuState::kBlocked) return;
    cpu.state = CpuState::kRunning;
    cpu.time = std::max({cpu.time, now_, time + cost::kWake});
    if (cpu.wait.kind == WaitKind::kSpin) {
        end_wait(cpu);
        cpu.probe.saw_progress(cpu.time);
    }
    schedule(cpu);
}

void Machine::wake(Core& core, WaitKind kind, Cycle time) {
    for (Cpu& cpu : core.cpus) {
        if (cpu.wait.kind == kind) wake(cpu, time);
    }
}

}  // namespace km
