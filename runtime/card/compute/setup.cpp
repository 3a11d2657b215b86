// The calls that set the compute units up: start-up, formats and modes.
#include "card/compute/engine.hpp"
#include "card/costs.hpp"

namespace km {
namespace {

using abi::Port;

void set_format(Machine& machine, Cpu& cpu, Port port, uint32_t index) {
    // tt-metal lets a kernel name a buffer that it will not use. The port then has no format.
    const BufferSpec* buffer = cpu.part().buffer(index);
    machine.tell<&Observer::on_format_set>(cpu, port, index);
    engine_of(machine, *cpu.core).format_of(port) =
        buffer ? std::optional(buffer->format) : std::nullopt;
}

void start_up(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_startup>(cpu, cpu.argument(3));
    Engine& engine = engine_of(machine, *cpu.core);
    if (cpu.role == kUnpack) {
        set_format(machine, cpu, Port::kSourceA, cpu.argument(0));
        set_format(machine, cpu, Port::kSourceB, cpu.argument(1));
        engine.unpacker_mode = abi::UnpackerMode::kTiles;
    } else if (cpu.role == kPack) {
        set_format(machine, cpu, Port::kPacker, cpu.argument(2));
        engine.packer_mode = abi::PackerMode::kTiles;
        engine.packer_tiles = 0;
        engine.packer_mask = abi::Axis::kNone;
        engine.packing = {};
    }
    cpu.time += cost::kComputeStartUp;
}

void reconfigure(Machine& machine, Cpu& cpu) {
    const BufferSpec* old = cpu.part().buffer(cpu.argument(1));
    const BufferSpec* next = cpu.part().buffer(cpu.argument(2));
    if (old && next && old->format == next->format) return;
    set_format(machine, cpu, static_cast<Port>(cpu.argument(0) % 3), cpu.argument(2));
    cpu.time += cost::kComputeInit;
}

void set_unpacker_mode(Machine& machine, Cpu& cpu) {
    Engine& engine = engine_of(machine, *cpu.core);
    const auto setting = abi::UnpackerSetting::of(cpu.argument(0), cpu.argument(1));
    if (setting.mode != abi::UnpackerMode::kKeep) {
        machine.tell<&Observer::on_mode_set>(cpu, Mode::kUnpacker);
        engine.unpacker_mode = setting.mode;
        engine.unpacker_row_tiles = setting.detail;
    } else {
        engine.copied_buffer = setting.detail - 1;
    }
    engine.transposition = setting.transposition;
    engine.unpacking = setting.unpacking;
    cpu.time += cost::kComputeInit;
}

void set_packer_mode(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_mode_set>(cpu, Mode::kPacker);
    Engine& engine = engine_of(machine, *cpu.core);
    engine.packer_mode = static_cast<abi::PackerMode>(cpu.argument(0));
    engine.packer_tiles = cpu.argument(1);
    if (engine.packer_mode == abi::PackerMode::kUntilize) engine.packer_block = cpu.argument(2);
    cpu.time += cost::kComputeInit;
}

void set_packer_mask(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_mode_set>(cpu, Mode::kPackerMask);
    engine_of(machine, *cpu.core).packer_mask = static_cast<abi::Axis>(cpu.argument(0));
    cpu.time += cost::kComputeInit;
}

void set_packer_adds(Machine& machine, Cpu& cpu) {
    engine_of(machine, *cpu.core).packing.adds = cpu.argument(0);
}

void set_packer_relu(Machine& machine, Cpu& cpu) {
    math::Packing& packing = engine_of(machine, *cpu.core).packing;
    packing.relu = static_cast<abi::ReluMode>(cpu.argument(0));
    packing.relu_threshold = cpu.argument(1) << 16;
}

void remap_dest(Machine& machine, Cpu& cpu) {
    Engine& engine = engine_of(machine, *cpu.core);
    engine.dest_remapped = cpu.argument(0);
    time_math_init(engine, cpu);
}

void refuse(Machine& machine, Cpu& cpu) {
    machine.tell<&Observer::on_lacking>(cpu, cpu.part().constant(cpu.role, cpu.argument(0)));
}

const CallHandler kRemapDest{abi::kRemapDest, kActs, remap_dest};
const CallHandler kRefuse{abi::kRefuse, kActs, refuse};
const CallHandler kStartup{abi::kStartup, kActs, start_up};
const CallHandler kReconfigure{abi::kReconfigure, kPrivate, reconfigure};
const CallHandler kUnpackerMode{abi::kUnpackerMode, kPrivate, set_unpacker_mode};
const CallHandler kPackerMode{abi::kPackerMode, kPrivate, set_packer_mode};
const CallHandler kPackerMask{abi::kPackerMask, kPrivate, set_packer_mask};
const CallHandler kPackerAdds{abi::kPackerAdds, kPrivate, set_packer_adds};
const CallHandler kPackerRelu{abi::kPackerRelu, kPrivate, set_packer_relu};

}  // namespace
}  // namespace km
