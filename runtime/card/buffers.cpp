// Circular buffers: two shared counts for each, and pointers that every CPU keeps for itself.
#include "card/costs.hpp"
#include "card/machine.hpp"

namespace km {
namespace {

bool can_have(const Cpu& cpu, BufferCall call, uint32_t index, uint32_t pages) {
    const BufferSpec* buffer = cpu.part().buffer(index);
    if (!buffer) return false;
    const int64_t full = cpu.core->full_pages(index);
    return (call == BufferCall::kWait ? full : buffer->pages - full) >= pages;
}

uint32_t& offset_of(Cpu& cpu, BufferCall call, uint32_t index) {
    const bool fills = call == BufferCall::kReserve || call == BufferCall::kPush;
    return (fills ? cpu.write_offset : cpu.read_offset)[index];
}

void grant(Machine& machine, Cpu& cpu, BufferCall call, uint32_t index, uint32_t pages) {
    machine.tell<&Observer::on_granted>(cpu, call, index, pages);
    const uint32_t address = cpu.part().buffers[index].address + offset_of(cpu, call, index);
    const auto kind = call == BufferCall::kWait ? EventKind::kWait : EventKind::kReserve;
    machine.record(cpu, {.kind = kind, .index = index, .count = pages, .address = address});
    cpu.time += cost::kBufferCall;
}

template <BufferCall kCall>
void await(Machine& machine, Cpu& cpu) {
    const uint32_t index = cpu.argument(0);
    const uint32_t pages = cpu.argument(1);
    const uint32_t patience = cpu.argument(2);
    const WaitKind kind = kCall == BufferCall::kWait ? WaitKind::kData : WaitKind::kRoom;
    if (cpu.wait.kind == WaitKind::kNone) {
        machine.tell<&Observer::on_buffer_call>(cpu, kCall, index, pages);
        if (cpu.halted()) return;
    }
    if (patience) {
        const BufferSpec* buffer = cpu.part().buffer(index);
        if (!buffer || offset_of(cpu, kCall, index) + uint64_t{pages} * buffer->page_bytes >
                           buffer->bytes().size()) {
            machine.give_up(cpu,
                            {"bad_item", kWaitNames[static_cast<size_t>(kind)], {index, pages}});
            return cpu.answer(false);
        }
    }
    if (can_have(cpu, kCall, index, pages)) {
        grant(machine, cpu, kCall, index, pages);
        cpu.answer(true);
    } else if (!machine.block(cpu, {kind, index, pages, {}, false, patience})) {
        cpu.answer(false);
    }
}

template <BufferCall kCall>
void poll(Machine& machine, Cpu& cpu) {
    const uint32_t index = cpu.argument(0);
    const uint32_t pages = cpu.argument(1);
    machine.tell<&Observer::on_buffer_call>(cpu, BufferCall::kPointer, index, pages);
    const bool ready = can_have(cpu, kCall, index, pages);
    if (ready) machine.tell<&Observer::on_buffer_call>(cpu, kCall, index, pages);
    if (ready && !cpu.halted()) grant(machine, cpu, kCall, index, pages);
    cpu.answer(ready);
}

template <BufferCall kCall>
void hand_over(Machine& machine, Cpu& cpu) {
    constexpr bool kPushes = kCall == BufferCall::kPush;
    const uint32_t index = cpu.argument(0);
    const uint32_t pages = cpu.argument(1);
    machine.tell<&Observer::on_buffer_call>(cpu, kCall, index, pages);
    const BufferSpec* buffer = cpu.part().buffer(index);
    if (!buffer || cpu.halted()) return;

    Core& core = *cpu.core;
    uint32_t& offset = offset_of(cpu, kCall, index);
    const uint32_t address = buffer->address + offset;
    const Range bytes = Range::at(address, uint64_t{pages} * buffer->page_bytes);
    const uint64_t traced = machine.options.traced_commands;
    std::vector<uint8_t> contents;
    if (kPushes && traced && cpu.commands_taken <= traced && kL1.contains(bytes)) {
        contents = core.l1->copy_of(bytes);
    }
    const EventKind kind = kPushes ? EventKind::kPush : EventKind::kPop;
    machine.record(cpu, {.kind = kind, .index = index, .count = pages, .address = address},
                   contents);

    // A mover's pointer wraps only if it meets the end exactly.
    offset += bytes.size();
    const uint32_t size = buffer->bytes().size();
    const bool is_past_end = buffer->address + offset >= buffer->bytes().end;
    if (is_mover(cpu.role) ? offset == size : is_past_end) offset -= size;
    (kPushes ? core.pushed : core.popped)[index] += pages;
    ++core.buffer_moves;
    ++core.changes;
    cpu.time += cost::kBufferCall;
    for (Cpu& other : core.cpus) {
        const Wait& wait = other.wait;
        const bool helps = wait.kind == (kPushes ? WaitKind::kData : WaitKind::kRoom);
        if (wait.on_any_buffer || (helps && wait.index == index)) machine.wake(other, cpu.time);
    }
}

// Null, after telling the rules, if the buffer is not declared.
const BufferSpec* named_buffer(Machine& machine, Cpu& cpu) {
    const BufferSpec* buffer = cpu.part().buffer(cpu.argument(0));
    if (!buffer) {
        machine.tell<&Observer::on_buffer_call>(cpu, BufferCall::kPointer, cpu.argument(0), 0);
    }
    return buffer;
}

template <BufferCall kSide>
void pointer(Machine& machine, Cpu& cpu) {
    const BufferSpec* buffer = named_buffer(machine, cpu);
    cpu.last_pointed_at = cpu.argument(0);
    cpu.answer(buffer ? buffer->address + offset_of(cpu, kSide, cpu.argument(0)) : 0);
}

template <BufferCall kSide>
void set_pointer(Machine& machine, Cpu& cpu) {
    const BufferSpec* buffer = named_buffer(machine, cpu);
    if (!buffer) return;
    machine.tell<&Observer::on_pointer_set>(cpu, cpu.argument(0), cpu.argument(1));
    offset_of(cpu, kSide, cpu.argument(0)) = cpu.argument(1) - buffer->address;
}

void field(Machine& machine, Cpu& cpu) {
    const BufferSpec* buffer = named_buffer(machine, cpu);
    if (!buffer) return cpu.answer(0);
    cpu.answer(std::array{buffer->address, buffer->page_bytes, buffer->pages}[cpu.argument(1) % 3]);
}

// For a kernel that serves several buffers. The one that it names is what reports will show.
void await_any_change(Machine& machine, Cpu& cpu) {
    if (cpu.core->buffer_moves != cpu.argument(3)) return cpu.answer(true);
    const WaitKind kind = cpu.argument(2) ? WaitKind::kRoom : WaitKind::kData;
    Wait wait{kind, cpu.argument(0), cpu.argument(1), {}, true, 1};
    wait.where = cpu.part().constant(cpu.role, cpu.argument(4));
    if (!machine.block(cpu, wait)) cpu.answer(false);
}

const CallHandler kReserve{abi::kReserve, kPolls, await<BufferCall::kReserve>};
const CallHandler kWaitFront{abi::kWaitFront, kPolls, await<BufferCall::kWait>};
const CallHandler kHasRoom{abi::kHasRoom, kPolls, poll<BufferCall::kReserve>};
const CallHandler kHasData{abi::kHasData, kPolls, poll<BufferCall::kWait>};
const CallHandler kPush{abi::kPush, kActs, hand_over<BufferCall::kPush>};
const CallHandler kPop{abi::kPop, kActs, hand_over<BufferCall::kPop>};
const CallHandler kWritePointer{abi::kWritePointer, kPrivate, pointer<BufferCall::kPush>};
const CallHandler kReadPointer{abi::kReadPointer, kPrivate, pointer<BufferCall::kPop>};
const CallHandler kSetWritePointer{abi::kSetWritePointer, kPrivate, set_pointer<BufferCall::kPush>};
const CallHandler kSetReadPointer{abi::kSetReadPointer, kPrivate, set_pointer<BufferCall::kPop>};
const CallHandler kBufferField{abi::kBufferField, kPrivate, field};
const CallHandler kBufferMoves{abi::kBufferMoves, kPolls,
                               [](Machine&, Cpu& cpu) { cpu.answer(cpu.core->buffer_moves); }};
const CallHandler kWaitBufferChange{abi::kWaitBufferChange, kPolls, await_any_change};

}  // namespace
}  // namespace km
