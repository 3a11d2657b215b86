// The calls on mailboxes and Tensix semaphores, and the wait for a CPU's own units.
#include "card/compute/signals.hpp"

namespace km {
namespace {

constexpr size_t kMostWordsSent = 4;  // and not yet read, over all of a CPU's mailboxes
// tt-metal's own calls use these: to pass dest round, and to set the unpackers up.
constexpr uint32_t kReservedSemaphores = 1 << 1 | 1 << 2 | 1 << 5 | 1 << 7;

constexpr std::array kForWordFrom{
    "for a word in its mailbox from the reader", "for a word in its mailbox from unpack",
    "for a word in its mailbox from math", "for a word in its mailbox from pack"};

void await_signal(Machine& machine, Cpu& cpu, const char* note) {
    machine.block(cpu, {.kind = WaitKind::kCompute, .index = kOnSignal, .note = note});
}

void announce(Machine& machine, Cpu& cpu) {
    cpu.time += cost::kSignal;
    ++cpu.core->changes;
    for (Cpu& other : cpu.core->cpus) {
        if (other.wait.on_any_buffer || waits_on(other, kOnSignal)) machine.wake(other, cpu.time);
    }
}

struct Ends {
    uint32_t own, other;
};

std::optional<Ends> ends_of(Machine& machine, Cpu& cpu) {
    const uint32_t own = std::ranges::find(kMailboxOwners, cpu.role) - kMailboxOwners.begin();
    if (own < kMailboxEnds && cpu.argument(0) < kMailboxEnds) return Ends{own, cpu.argument(0)};
    machine.tell<&Observer::on_signal_misused>(cpu, SignalMisuse::kNoMailbox, cpu.argument(0));
    cpu.answer(0);
    return std::nullopt;
}

void write_mailbox(Machine& machine, Cpu& cpu) {
    const std::optional<Ends> ends = ends_of(machine, cpu);
    if (!ends) return;
    auto& mailboxes = signals_of(machine, *cpu.core).mailboxes;
    size_t unread = 0;
    for (uint32_t to = 0; to < kMailboxEnds; ++to) {
        unread += mailboxes[mailbox_channel(ends->own, to)].words.size();
    }
    if (unread >= kMostWordsSent) {
        return await_signal(machine, cpu, "for one of the four words that it has sent to be read");
    }
    const uint32_t channel = mailbox_channel(ends->own, ends->other);
    machine.tell<&Observer::on_signal>(cpu, channel);
    mailboxes[channel].words.push_back(cpu.argument(1));
    announce(machine, cpu);
}

template <bool kTakes>
void read_mailbox(Machine& machine, Cpu& cpu) {
    const std::optional<Ends> ends = ends_of(machine, cpu);
    if (!ends) return;
    const uint32_t channel = mailbox_channel(ends->other, ends->own);
    Mailbox& mailbox = signals_of(machine, *cpu.core).mailboxes[channel];
    if (mailbox.words.empty()) {
        return kTakes ? await_signal(machine, cpu, kForWordFrom[ends->other]) : cpu.answer(false);
    }
    machine.tell<&Observer::on_signal_seen>(cpu, channel, mailbox.taken + 1);
    if (!kTakes) return cpu.answer(true);
    cpu.answer(mailbox.words.front());
    mailbox.words.pop_front();
    ++mailbox.taken;
    announce(machine, cpu);
}

void step_semaphore(Machine& machine, Cpu& cpu) {
    const uint32_t index = cpu.argument(1);
    if (index >= kTensixSemaphores || kReservedSemaphores >> index & 1) {
        return machine.tell<&Observer::on_lacking>(
            cpu, "This use of a Tensix semaphore other than 0, 3, 4 and 6");
    }
    TensixSemaphore& semaphore = signals_of(machine, *cpu.core).semaphores[index];
    const auto misused = [&](SignalMisuse how) {
        machine.tell<&Observer::on_signal_misused>(cpu, how, index);
    };
    // How many of the others' steps this one rests on, given that it had `spare` more than needed.
    const auto saw = [&](uint32_t channel, uint64_t made, uint32_t spare) {
        machine.tell<&Observer::on_signal_seen>(cpu, channel,
                                                made - std::min<uint64_t>(made, spare));
        cpu.time += cost::kSignal;
    };
    switch (cpu.argument(0)) {
        case abi::kAwaitSome:
            if (!semaphore.value)
                return await_signal(machine, cpu, "for a Tensix semaphore's post");
            return saw(posts_channel(index), semaphore.posts, semaphore.value - 1);
        case abi::kAwaitRoom:
            if (semaphore.value >= semaphore.limit) {
                return await_signal(machine, cpu, "for a Tensix semaphore to go below its limit");
            }
            return saw(gets_channel(index), semaphore.gets, semaphore.limit - semaphore.value - 1);
        case abi::kPostOne:
            if (semaphore.value == semaphore.kMost) return misused(SignalMisuse::kPostLost);
            machine.tell<&Observer::on_signal>(cpu, posts_channel(index));
            ++semaphore.value;
            ++semaphore.posts;
            break;
        case abi::kGetOne:
            if (!semaphore.value) return misused(SignalMisuse::kGetLost);
            machine.tell<&Observer::on_signal>(cpu, gets_channel(index));
            --semaphore.value;
            ++semaphore.gets;
            break;
        default:
            semaphore.value = cpu.argument(2) & semaphore.kMost;
            semaphore.limit = cpu.argument(3) & semaphore.kMost;
    }
    announce(machine, cpu);
}

// The units are the CPU's own, so this time is work. The packer holds its CPU anyway.
void await_units(Machine& machine, Cpu& cpu) {
    const Engine& engine = engine_of(machine, *cpu.core);
    const uint32_t units = cpu.argument(0);
    machine.tell<&Observer::on_units_awaited>(cpu, units);
    if (units & (abi::kMatrixUnit | abi::kVectorUnit))
        cpu.time = std::max(cpu.time, engine.math_free);
    if (units & abi::kUnpackers) cpu.time = std::max(cpu.time, engine.unpackers_free);
    cpu.time += cost::kSignal;
}

const CallHandler kMailboxWrite{abi::kMailboxWrite, kActs, write_mailbox};
const CallHandler kMailboxRead{abi::kMailboxRead, kActs, read_mailbox<true>};
const CallHandler kMailboxHasWord{abi::kMailboxHasWord, kPolls, read_mailbox<false>};
const CallHandler kTensixSemaphore{abi::kTensixSemaphore, kActs, step_semaphore};
const CallHandler kAwaitUnits{abi::kAwaitUnits, kActs, await_units};

}  // namespace
}  // namespace km
