// The platform calls on which broadcast and routed messages are built.
#include "card/costs.hpp"
#include "card/machine.hpp"

namespace km {
namespace {

// For waits that end by themselves. Most end early, so a CPU keeps one timer and sets it again.
class Timers {
public:
    explicit Timers(Machine& machine) : machine_(machine) {}

    Cycle& due(const Cpu& cpu) { return timers_[index_of(cpu)].due; }

    void arm(const Cpu& cpu) {
        Timer& timer = timers_[index_of(cpu)];
        if (timer.due >= timer.rings) return;
        timer.rings = timer.due;
        machine_.at(
            timer.rings,
            [](Machine& machine, uint64_t which) { machine.unit<Timers>().ring(which); },
            index_of(cpu));
    }

private:
    struct Timer {
        Cycle due = kNever, rings = kNever;
    };

    static uint32_t index_of(const Cpu& cpu) { return cpu.core->index * kRoles + cpu.role; }

    void ring(uint64_t which) {
        Cpu& cpu = machine_.cores[which / kRoles].cpus[which % kRoles];
        Timer& timer = timers_[which];
        timer.rings = kNever;
        timer.due <= machine_.now() ? machine_.wake(cpu, machine_.now()) : arm(cpu);
    }

    Machine& machine_;
    std::array<Timer, kCores * kRoles> timers_;
};

void wait_change(Machine& machine, Cpu& cpu) {
    const Range words = Range::at(cpu.argument(0), uint64_t{cpu.argument(2)} * 4);
    const uint8_t* seen = cpu.local_at(cpu.argument(1), words.size());
    if (!seen) return machine.trap(cpu, {Trap::kNoSuchMemory, cpu.argument(1)});
    Timers& timers = machine.unit<Timers>();
    Cycle& due = timers.due(cpu);
    if (cpu.wait.kind == WaitKind::kNone) {
        Access access{Access::kAwait, words};
        if (!machine.touch(cpu, access)) return;
        due = cpu.argument(4) ? cpu.time + cpu.argument(4) : kNever;
    }
    bool over = cpu.time >= due;
    for (uint32_t offset = 0; offset < words.size() && !over; offset += 4) {
        const uint32_t word = cpu.core->word(words.begin + offset);
        over = std::memcmp(&word, seen + offset, sizeof word) != 0;
    }
    if (!over) {
        Wait wait{WaitKind::kSemaphore, abi::kChanges, 0, words, false, 1};
        wait.where = cpu.part().constant(cpu.role, cpu.argument(3));
        if (machine.block(cpu, wait)) return timers.arm(cpu);
    }
    due = kNever;
    cpu.probe.saw_progress(cpu.time);
    cpu.answer(over);
}

void full_pages(Machine& machine, Cpu& cpu) {
    const uint32_t buffer = cpu.argument(0);
    if (buffer >= kBuffers) return cpu.answer(0);
    machine.tell<&Observer::on_pages_counted>(cpu, buffer);
    cpu.answer(cpu.core->full_pages(buffer));
}

void mark(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_mark>(cpu, static_cast<detail::Mark>(cpu.argument(0)),
                                     std::array{cpu.argument(1), cpu.argument(2), cpu.argument(3)});
}

// Our library passes a batch from L1 to L1, but is timed as the measured one, which uses DRAM.
// That one slows with the batches in flight as if they took turns at one thing.
struct BatchTurns {
    explicit BatchTurns(Machine&) {}
    Cycle free = 0;
};

void take_turn(Machine& machine, Cpu& cpu) {
    if (cpu.wait.kind != WaitKind::kNone) return;
    Cycle& free = machine.unit<BatchTurns>().free;
    free = std::max(free, cpu.time) + cost::kBatchTurn;
    machine.sleep(cpu, {.kind = WaitKind::kWrites}, free);
}

void bin_words(Machine&, Cpu& cpu) { cpu.time += cpu.argument(0) * cost::kBinnedWord; }

void fetch_batch(Machine& machine, Cpu& cpu) {
    if (cpu.wait.kind != WaitKind::kNone) return;
    machine.sleep(cpu, {.kind = WaitKind::kReads}, cpu.time + cost::kBatchRead);
}

const CallHandler kTakeTurn{abi::kTakeTurn, kActs, take_turn};
const CallHandler kBinWords{abi::kBinWords, kPrivate, bin_words};
const CallHandler kFetchBatch{abi::kFetchBatch, kPolls, fetch_batch};
const CallHandler kWaitChange{abi::kWaitChange, kPolls, wait_change};
const CallHandler kFullPages{abi::kFullPages, kPolls, full_pages};
const CallHandler kMark{abi::kMark, kPolls, mark};

}  // namespace
}  // namespace km
