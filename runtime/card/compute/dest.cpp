// The calls that pass dest between math and pack.
#include "card/compute/engine.hpp"
#include "card/costs.hpp"
#include "card/hold_up.hpp"

namespace km {
namespace {

const Wait kForRelease{
    .kind = WaitKind::kCompute, .index = kOnDest, .note = "for pack to release dest"};
const Wait kForCommit{
    .kind = WaitKind::kCompute, .index = kOnDest, .note = "for math to commit dest"};

// False if the call ends here, or has to wait.
bool may_take(Machine& machine, Cpu& cpu, DestCall call, bool ready, const Wait& wait) {
    if (is_first_try(cpu)) machine.tell<&Observer::on_dest_call>(cpu, call);
    if (cpu.halted()) return false;
    if (!ready) machine.block(cpu, wait);
    return ready;
}

void finish(Machine& machine, Cpu& cpu, EventKind kind) {
    machine.record(cpu, {.kind = kind});
    cpu.time += cost::kDestCall;
}

void acquire(Machine& machine, Cpu& cpu) {
    const Dest& dest = engine_of(machine, *cpu.core).dest;
    if (may_take(machine, cpu, DestCall::kAcquire, dest.committed < dest.parts, kForRelease)) {
        machine.tell<&Observer::on_registers_taken>(cpu, Registers::kEmptyDest);
        hold_up(machine, cpu, kForRelease, dest.handed_over[dest.commits % dest.parts]);
        finish(machine, cpu, EventKind::kAcquire);
    }
}

void commit(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_dest_call>(cpu, DestCall::kCommit);
    if (cpu.halted()) return;
    Engine& engine = engine_of(machine, *cpu.core);
    Dest& dest = engine.dest;
    cpu.time = std::max(cpu.time, engine.math_free);  // its own units: this is work
    finish(machine, cpu, EventKind::kCommit);
    dest.handed_over[dest.commits++ % dest.parts] = cpu.time;
    ++dest.committed;
    machine.tell<&Observer::on_registers_given>(cpu, Registers::kFullDest);
    wake_from(machine, *cpu.core, kPack, kOnDest, cpu.time);
}

void wait_for_math(Machine& machine, Cpu& cpu) {
    const Dest& dest = engine_of(machine, *cpu.core).dest;
    if (may_take(machine, cpu, DestCall::kWait, dest.committed > 0, kForCommit)) {
        machine.tell<&Observer::on_registers_taken>(cpu, Registers::kFullDest);
        hold_up(machine, cpu, kForCommit, dest.handed_over[dest.releases % dest.parts]);
        finish(machine, cpu, EventKind::kDestWait);
    }
}

void release(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_dest_call>(cpu, DestCall::kRelease);
    if (cpu.halted()) return;
    Dest& dest = engine_of(machine, *cpu.core).dest;
    for (uint32_t index = 0; index < dest.registers_per_part(); ++index) {
        if (cpu.argument(0) != abi::kKeepValues && dest.of_pack(index).written())
            dest.of_pack(index) = {};
    }
    finish(machine, cpu, EventKind::kRelease);
    dest.handed_over[dest.releases++ % dest.parts] = cpu.time;
    if (dest.committed) --dest.committed;
    machine.tell<&Observer::on_registers_given>(cpu, Registers::kEmptyDest);
    wake_from(machine, *cpu.core, kMath, kOnDest, cpu.time);
}

void clear(Machine& machine, Cpu& cpu) {
    Dest& dest = engine_of(machine, *cpu.core).dest;
    for (uint32_t index = 0; index < dest.registers_per_part(); ++index) dest.of_math(index) = {};
    cpu.time += cost::kDestCall;
}

const CallHandler kClearDest{abi::kClearDest, kActs, clear};
const CallHandler kAcquire{abi::kAcquire, kActs, acquire};
const CallHandler kCommit{abi::kCommit, kActs, commit};
const CallHandler kWaitForMath{abi::kWaitForMath, kActs, wait_for_math};
const CallHandler kRelease{abi::kRelease, kActs, release};

}  // namespace
}  // namespace km
