// How a run ends: by a stop, a fault, a deadlock or a deadline.
#include <algorithm>

#include "card/machine.hpp"

namespace km {
namespace {

// After a failure the other cores go on this long: to make the same mistake, or to give up.
constexpr Cycle kWindDown = 200'000;

bool has_ended(const Cpu& cpu) {
    return cpu.state == CpuState::kAbsent || cpu.state == CpuState::kReturned;
}

}  // namespace

std::vector<Core*> Machine::unfinished_cores() {
    std::vector<Core*> unfinished;
    const bool must_return = options.plain || stopping_;
    for (Core& core : cores) {
        if (must_return ? !std::ranges::all_of(core.cpus, has_ended)
                        : dispatcher.oldest_on(core) != nullptr) {
            unfinished.push_back(&core);
        }
    }
    return unfinished;
}

Cycle Machine::deadline_of(const Core& core) const {
    const Command* command = dispatcher.oldest_on(core);
    return command ? command->issued + options.deadline : stop_deadline_;
}

void Machine::wake_patient(Core& core) {
    for (Cpu& cpu : core.cpus) {
        if (cpu.wait.patience) wake(cpu, now_);
    }
}

void Machine::begin_stopping() {
    stopping_ = true;
    stop_deadline_ = now_ + options.deadline;
    set_alarm(stop_deadline_);
    for (Core& core : cores) wake_patient(core);
}

void Machine::give_up(Cpu& cpu, GiveUp reason) {
    Core& core = *cpu.core;
    occasion_ = Occasion::kTimeout;
    if (!core.gave_up) tell<&Observer::on_give_up>(cpu, reason);
    occasion_ = Occasion::kOrdinary;
    if (!cpu.gave_up) cpu.gave_up = std::move(reason);
    if (!std::exchange(core.gave_up, true)) wake_patient(core);
}

void Machine::trap(Cpu& cpu, const Trap& trap) {
    occasion_ = Occasion::kTrap;
    tell<&Observer::on_trap>(cpu, trap);
    occasion_ = Occasion::kOrdinary;
    cpu.state = CpuState::kHalted;
}

void Machine::halt(Place place) {
    if (!failure) failure = Failure{.timed_out = false};
    if (place.on_grid()) {
        Core& core = cores[place.core];
        core.halted = true;
        for (Cpu& cpu : core.cpus) {
            if (!has_ended(cpu)) cpu.state = CpuState::kHalted;
        }
        failure->cores.push_back(place.core);
    } else {
        companion->halt();
    }
    wind_down_end_ = std::min(wind_down_end_, now_ + kWindDown);
    set_alarm(wind_down_end_);
    close_trace(place);
}

void Machine::close_trace(Place place) {
    if (!place.on_grid()) {
        return trace.close_with({.time = now_, .kind = EventKind::kFault, .site = place.site});
    }
    trace.close_with({.time = now_,
                      .kind = EventKind::kFault,
                      .core = static_cast<uint8_t>(place.core),
                      .cpu = place.role,
                      .site = place.site});
}

void Machine::explain(Stall stall) {
    occasion_ = Occasion::kTimeout;
    if (!explained_) tell<&Observer::on_stall>(stall);
    occasion_ = Occasion::kOrdinary;
    explained_ = true;
    const auto cause = std::ranges::find_if(findings, &Finding::is_error);
    if (cause != findings.end()) close_trace(cause->place);
}

void Machine::time_out() {
    failure = Failure{.timed_out = true};
    if (const Command* command = dispatcher.oldest()) failure->command = *command;
    for (const Core* core : unfinished_cores()) {
        if (!failure->command || dispatcher.oldest_on(*core) == dispatcher.oldest()) {
            failure->cores.push_back(core->index);
        }
    }
    const Cycle deadline =
        failure->command ? failure->command->issued + options.deadline : stop_deadline_;
    if (deadline < kNever) now_ = std::max(now_, deadline);
    timing_out_ = true;
    wind_down_end_ = alarm_ = now_ + kWindDown;
    for (Core& core : cores) wake_patient(core);
    if (companion) companion->grid_timed_out();
}

void Machine::ring_alarm() {
    now_ = std::max(now_, alarm_);
    ring_for_grid();
    if (companion) companion->alarm_rang();
}

void Machine::ring_for_grid() {
    if (failure) {
        if (now_ >= wind_down_end_ && is_outlived()) {
            wind_down_end_ = kNever;
            for (Core& core : cores) {
                for (Cpu& cpu : core.cpus) {
                    if (cpu.state == CpuState::kRunning) cpu.state = CpuState::kOverdue;
                }
            }
        }
        over_ = now_ >= wind_down_end_;
        alarm_ = wind_down_end_;
        return;
    }
    const Command* oldest = dispatcher.oldest();
    alarm_ = std::min(oldest ? oldest->issued + options.deadline : stop_deadline_, kNever);
    if (now_ >= alarm_) {
        explain(Stall::kDeadline);
        return time_out();
    }
    for (Core& core : cores) {
        for (Cpu& cpu : core.cpus) {
            if (cpu.state != CpuState::kBlocked) continue;
            if (cpu.wait.limit > now_) {
                set_alarm(cpu.wait.limit);
                continue;
            }
            if (cpu.wait.kind != WaitKind::kCommand) explain(Stall::kWaitLimit);
            wake(cpu, now_);
        }
    }
}

// A standstill that the companion's next limit may end: whether the clock moved on.
std::optional<bool> Machine::wait_for_companion(bool waiting) {
    if (!companion || !companion->busy() || (failure && !is_outlived())) return std::nullopt;
    const Command* oldest = failure ? nullptr : dispatcher.oldest();
    const Cycle limit = std::min(companion->next_limit(), until_);
    if (oldest && std::min(oldest->issued + options.deadline, kNever) <= limit) return std::nullopt;
    // A host that waits for the companion itself says for how long.
    if (!waiting || !(oldest || failure || stop_wanted_ || until_ < kNever)) return false;
    companion->explain_standstill();
    if (alarm_ <= until_ && alarm_ < kNever) {
        ring_alarm();
        return true;
    }
    if (until_ < kNever) now_ = std::max(now_, until_);
    return false;
}

// Nothing can run and nothing is in flight. False if that is no reason to do anything.
bool Machine::at_standstill(bool waiting) {
    if (const std::optional<bool> moved = wait_for_companion(waiting)) return *moved;
    if (failure) return over_ = true;
    const bool must_return = options.plain || stopping_;
    // A plain kernel that gave up has returned, but its work is not done.
    if (must_return && unfinished_cores().empty() && !explained_) {
        tell<&Observer::on_run_ended>();
        return over_ = true;
    }
    if (!waiting || (!must_return && dispatcher.idle())) return false;
    explain(missed_deadline_ < kNever ? Stall::kDeadline : Stall::kDeadlock);
    // The clock jumps to the first limit or deadline, so that the give-ups run in their order.
    if (alarm_ < kNever) {
        ring_alarm();
    } else {
        time_out();
    }
    return true;
}

}  // namespace km
