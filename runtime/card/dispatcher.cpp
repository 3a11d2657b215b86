#include "card/dispatcher.hpp"

#include <algorithm>
#include <bitset>
#include <ranges>

#include "card/costs.hpp"
#include "card/machine.hpp"
#include "include/komorebi/device/km_command.hpp"

namespace km {
namespace {

km_command_t as_kernels_see(const Command& command) {
    const uint32_t flags = (command.exclusive ? KM_FLAG_EXCLUSIVE : 0) |
                           (command.wants_result ? KM_FLAG_RESULT : 0) |
                           (command.queued ? KM_FLAG_QUEUE : 0);
    const auto [a0, a1, a2, a3, a4, a5, a6, a7, a8, a9] = command.words;
    const uint32_t header = command.handler | flags << 8 | command.slot << 16;
    const uint32_t group = command.first | command.count << 16;
    return {command.sequence, header, group, a0, a1, a2, a3, a4, a5, a6, a7, a8, a9};
}

TraceEvent event_of(EventKind kind, Cycle time, const Command& command) {
    return {.time = time,
            .kind = kind,
            .index = command.first,
            .count = command.count,
            .link = command.handle};
}

const CallHandler kTakeCommand{abi::kTakeCommand, kActs,
                               [](Machine& machine, Cpu& cpu) { machine.dispatcher.take(cpu); }};
const CallHandler kFinishCommand{
    abi::kFinishCommand, kActs, [](Machine& machine, Cpu& cpu) { machine.dispatcher.finish(cpu); }};

}  // namespace

uint64_t Dispatcher::submit(const CommandRequest& request) {
    from_host_.push_back({request, ++handles_});
    machine_.tell<&Observer::on_command_submitted>(from_host_.back());
    plan();
    return handles_;
}

bool Dispatcher::has_room_for(const Command& command) const {
    if (command.queued) return unplaced_.size() < kMostUnplaced;
    const auto is_in_the_way = [&](const auto& entry) {
        return command.exclusive && entry.second.cores().overlaps(command.cores());
    };
    return in_flight_.size() < machine_.options.depth && !awaits_its_turn(command) &&
           std::ranges::none_of(in_flight_, is_in_the_way);
}

void Dispatcher::take_from_thread(const Command& command) {
    if (!command.queued) return issue(command);
    unplaced_.push_back(command);
    plan();
}

const Command* Dispatcher::oldest() const {
    const auto found = std::ranges::min_element(
        in_flight_, {}, [](const auto& entry) { return entry.second.sequence; });
    return found == in_flight_.end() ? nullptr : &found->second;
}

const Command* Dispatcher::oldest_on(const Core& core) const {
    const auto& letters = mailboxes_[core.index].letters;
    return letters.empty() ? nullptr : find(letters.front().handle);
}

const Command* Dispatcher::find(uint64_t handle) const {
    const auto found = in_flight_.find(handle);
    return found == in_flight_.end() ? nullptr : &found->second;
}

bool Dispatcher::awaits(const Cpu& cpu) const {
    const auto& letters = mailboxes_[cpu.core->index].letters;
    return !letters.empty() && (letters.front().unfinished >> cpu.role & 1);
}

void Dispatcher::plan() {
    if (planned_ || (from_host_.empty() && unplaced_.empty())) return;
    planned_ = true;
    const Cycle time = std::max({free_at_, machine_.now() + cost::kTurnaround, cost::kStartUp});
    machine_.at(time, [](Machine& machine, uint64_t) { machine.dispatcher.issue_next(); });
}

void Dispatcher::issue_next() {
    planned_ = false;
    while (in_flight_.size() < machine_.options.depth) {
        if (!unplaced_.empty() && !awaits_its_turn(unplaced_.front()) && place(unplaced_.front())) {
            issue(unplaced_.front());
            unplaced_.pop_front();
            return plan();
        }
        if (from_host_.empty()) return;
        Command next = from_host_.front();
        const auto shares_a_core = [&](const auto& entry) {
            return entry.second.cores().overlaps(next.cores());
        };
        if (next.exclusive && std::ranges::any_of(in_flight_, shares_a_core)) return;
        if (!next.queued && awaits_its_turn(next)) return;
        from_host_.pop_front();
        if (!next.queued) {
            issue(next);
            return plan();
        }
        next.rejected = unplaced_.size() == kMostUnplaced;
        next.rejected ? ended.push_back(next) : unplaced_.push_back(next);
    }
}

bool Dispatcher::awaits_its_turn(const Command& command) const {
    const auto takes_turns = [&](const Command& one) {
        return std::ranges::count(machine_.options.one_at_a_time, one.handler) > 0;
    };
    return takes_turns(command) &&
           std::ranges::any_of(in_flight_ | std::views::values, takes_turns);
}

bool Dispatcher::place(Command& command) const {
    std::bitset<kCores> busy;
    for (const auto& [handle, other] : in_flight_) {
        for (uint32_t rank = 0; rank < other.count; ++rank) busy.set(other.first + rank);
    }
    for (uint32_t core = 0, free = 0; core < kCores; ++core) {
        free = busy[core] ? 0 : free + 1;
        if (free < command.count) continue;
        command.first = core + 1 - free;
        return true;
    }
    return false;
}

void Dispatcher::issue(Command command) {
    const auto has_the_slot = [&](const auto& entry) { return entry.second.slot == command.slot; };
    while (std::ranges::any_of(in_flight_, has_the_slot)) ++command.slot;
    command.sequence = ++sequences_;
    command.issued = machine_.now();
    command.cores_left = command.count;
    free_at_ = command.issued + cost::kIssuePeriod;
    in_flight_.emplace(command.handle, command);
    machine_.trace.add(event_of(EventKind::kIssue, command.issued, command));
    machine_.tell<&Observer::on_command_issued>(command);
    machine_.set_alarm(command.issued + machine_.options.deadline);
    machine_.at(
        command.issued + cost::kDeliver + (command.count > 1 ? cost::kDeliverToGroup : 0),
        [](Machine& machine, uint64_t handle) { machine.dispatcher.deliver(handle); },
        command.handle);
}

void Dispatcher::deliver(uint64_t handle) {
    const Command& command = in_flight_.at(handle);
    for (uint32_t rank = 0; rank < command.count; ++rank) {
        Core& core = machine_.cores[command.first + rank];
        uint32_t present = 0;
        for (const Cpu& cpu : core.cpus) present |= (cpu.state != CpuState::kAbsent) << cpu.role;
        mailboxes_[core.index].letters.push_back({handle, present});
        machine_.wake(core, WaitKind::kCommand, machine_.now());
    }
}

void Dispatcher::take(Cpu& cpu) {
    if (machine_.options.plain) return machine_.trap(cpu, {Trap::kNoCommands});
    uint8_t* target = cpu.local_at(cpu.argument(0), sizeof(km_command_t));
    if (!target) return machine_.trap(cpu, {Trap::kNoSuchMemory, cpu.argument(0), true});
    if (cpu.commands_taken == 0 || machine_.ending()) {
        machine_.tell<&Observer::on_command_awaited>(cpu);
    }
    if (machine_.ending() || cpu.core->gave_up) return cpu.answer(false);

    const Mailbox& mailbox = mailboxes_[cpu.core->index];
    const uint64_t position = cpu.commands_taken - mailbox.first;
    if (position == mailbox.letters.size()) {
        if (!machine_.block(cpu, {.kind = WaitKind::kCommand, .patience = 1})) cpu.answer(false);
        return;
    }
    const Command& command = in_flight_.at(mailbox.letters[position].handle);
    const km_command_t words = as_kernels_see(command);
    std::memcpy(target, &words, sizeof words);
    cpu.command = command.handle;
    ++cpu.commands_taken;
    machine_.tell<&Observer::on_command_taken>(cpu, command);
    machine_.record(cpu, {.kind = EventKind::kTake, .link = command.handle});
    cpu.time += cost::kTake + machine_.jitter(cost::kTake * 4);
    cpu.answer(true);
}

void Dispatcher::finish(Cpu& cpu) {
    if (cpu.command == 0) return;
    const bool reports = cpu.argument(0) != 0;
    machine_.tell<&Observer::on_body_finished>(cpu, reports);
    machine_.record(cpu, {.kind = EventKind::kFinish, .link = cpu.command});
    cpu.command = 0;
    if (!reports || cpu.core->gave_up) return;

    Mailbox& mailbox = mailboxes_[cpu.core->index];
    Letter& letter = mailbox.letters[cpu.commands_taken - 1 - mailbox.first];
    letter.unfinished &= ~(1u << cpu.role);
    if (cpu.role == kWriter) letter.result = cpu.argument(1);
    report_finished(*cpu.core);
}

void Dispatcher::report_finished(Core& core) {
    Mailbox& mailbox = mailboxes_[core.index];
    while (!mailbox.letters.empty() && mailbox.letters.front().unfinished == 0) {
        const Letter letter = mailbox.letters.front();
        mailbox.letters.pop_front();
        ++mailbox.first;
        Command& command = in_flight_.at(letter.handle);
        if (core.index == command.first) command.result = letter.result;
        machine_.tell<&Observer::on_core_reported>(core, command);
        machine_.at(
            std::max(machine_.now(), machine_.noc.all_landed(core)) + cost::kReport +
                cost::kReportInTurn * ((core.index - command.first) % kColumns),
            [](Machine& machine, uint64_t both) {
                machine.dispatcher.collect(both / kCores, both % kCores);
            },
            letter.handle * kCores + core.index);
    }
}

void Dispatcher::collect(uint64_t handle, uint32_t core) {
    Command& command = in_flight_.at(handle);
    machine_.trace.add({.time = machine_.now(),
                        .kind = EventKind::kReport,
                        .core = static_cast<uint8_t>(core),
                        .cpu = kWriter,
                        .link = handle});
    if (--command.cores_left > 0) return;
    machine_.at(
        machine_.now() + cost::kCollect + cost::kCollectInTurn * std::min(command.count, kColumns),
        [](Machine& machine, uint64_t done) { machine.dispatcher.complete(done); }, handle);
}

void Dispatcher::complete(uint64_t handle) {
    if (machine_.failure) return;  // a faulty run gives no more results
    Command command = in_flight_.extract(handle).mapped();
    command.completed = machine_.now();
    machine_.trace.add(event_of(EventKind::kComplete, command.completed, command));
    machine_.tell<&Observer::on_command_complete>(command);
    if (machine_.companion) machine_.companion->command_completed(command);
    if (command.cluster == 0) ended.push_back(command);
    plan();
}

}  // namespace km
