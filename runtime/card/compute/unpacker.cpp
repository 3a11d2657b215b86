// The two unpackers: from a circular buffer to the source registers.
#include "card/compute/engine.hpp"
#include "card/costs.hpp"
#include "card/hold_up.hpp"
#include "card/math/unpack.hpp"

namespace km {
namespace {

using abi::MatrixOp;
using abi::Port;

const Wait kForMath{.kind = WaitKind::kCompute,
                    .index = kOnSources,
                    .note = "for math to use the tiles in the source registers"};

// The multiplier's left operand is source B, and a row sum is a product with the data on the left.
bool first_goes_to_b(abi::Operation operation) {
    return operation.op == MatrixOp::kMatmul || operation.reuse == abi::Reuse::kDestAsA ||
           (operation.op == MatrixOp::kReduceSum && operation.axis == abi::Axis::kRow) ||
           (operation.op == MatrixOp::kCopy && operation.axis != abi::Axis::kNone);
}

// A block keeps one operand in its source register while the other steps along the longer side.
bool is_held(abi::Block block, BlockSteps::Step step, Port port) {
    return block.is_tall() ? port == Port::kSourceA && step.row > 0
                           : port == Port::kSourceB && step.column > 0;
}

// Returns the cycles that it takes at `rate` bytes a cycle. With no rate, the tile is there
// already.
Cycle read_tile(Machine& machine, Cpu& cpu, const Operand& operand, Cycle start,
                std::optional<Cycle> rate, SourceBank& bank) {
    const TilePlace& place = operand.place;
    const bool is_a = operand.port == Port::kSourceA;
    math::Tile& tile = is_a ? bank.a : bank.b;
    const BufferSpec* buffer = cpu.part().buffer(place.buffer);
    if (!buffer) return 0;

    const Format format =
        engine_of(machine, *cpu.core).format_of(operand.port).value_or(buffer->format);
    const TileSpan span = span_of(place, *buffer, format);
    const uint64_t address = buffer->address + cpu.read_offset[place.buffer] + span.offset;
    Access access{Access::kUnpack, Range::at(address, span.bytes)};
    if (!machine.touch(cpu, access)) return 0;

    std::array<uint8_t, sizeof(math::Tile)> page;
    span.read(*cpu.core->l1, address, page.data());
    (is_a ? bank.format_a : bank.format_b) = format;
    bank.whole = unpack_page(machine, cpu, place.buffer, format, page.data(), tile);
    const uint32_t cycles = rate ? tile_bytes(format) / *rate : 0;
    machine.record(cpu, {.time = start,
                         .kind = EventKind::kUnpack,
                         .index = place.buffer,
                         .count = tile_bytes(format),
                         .address = static_cast<uint32_t>(address),
                         .peer_address = cycles});
    return cycles;
}

void fill_bank(Machine& machine, Cpu& cpu, const Unpacking& step, uint32_t broadcast_row) {
    if (is_first_try(cpu)) machine.tell<&Observer::on_unpack>(cpu, step);
    if (cpu.halted()) return;
    Engine& engine = engine_of(machine, *cpu.core);
    cpu.time = std::max(cpu.time, engine.unpackers_free);  // until then unpack is at work
    if (engine.banks_filled - engine.banks_emptied == engine.banks.size()) {
        machine.block(cpu, kForMath);
        return;
    }

    machine.tell<&Observer::on_registers_taken>(cpu, Registers::kEmptySources);
    SourceBank& bank = engine.banks[engine.banks_filled % engine.banks.size()];
    // The CPU only issues the instruction, so it goes on as soon as the unpackers start.
    hold_up(machine, cpu, kForMath, bank.time);
    bank.format_a = engine.format_of(Port::kSourceA).value_or(Format::kBfloat16);
    bank.format_b = engine.format_of(Port::kSourceB).value_or(Format::kBfloat16);
    const MatrixOp op = step.operation.op;
    const auto block = abi::Block::of(step.operation.block);
    const BlockSteps::Step place = engine.unpacked_steps.next(block);
    Cycle cycles = 0;
    for (const Operand& operand : step.operands) {
        if (op != MatrixOp::kMatmul) {
            const Cycle rate = cost::kUnpackBytesPerCycle;
            cycles = std::max(cycles, read_tile(machine, cpu, operand, cpu.time, rate, bank));
        } else {
            std::optional<Cycle> rate;
            if (!is_held(block, place, operand.port)) rate = cost::kMatmulBytesPerCycle;
            cycles += read_tile(machine, cpu, operand, cpu.time + cycles, rate, bank);
        }
        if (cpu.halted()) return;
    }
    math::transpose(engine.transposition, bank.a);
    if (op != MatrixOp::kReduceSum && op != MatrixOp::kReduceMax) {
        math::broadcast(step.operation.axis, broadcast_row % 32, bank.b);
    }
    bank.time = engine.unpackers_free = cpu.time + cycles;
    ++engine.banks_filled;
    machine.tell<&Observer::on_registers_given>(cpu, Registers::kFullSources);
    wake_from(machine, *cpu.core, kMath, kOnSources, cpu.time);
}

void unpack(Machine& machine, Cpu& cpu) {
    const auto operation = abi::Operation::of(cpu.argument(0));
    const bool swapped = first_goes_to_b(operation);
    const std::array<Operand, 2> operands{{
        {swapped ? Port::kSourceB : Port::kSourceA, {cpu.argument(1), cpu.argument(3)}},
        {swapped ? Port::kSourceA : Port::kSourceB, {cpu.argument(2), cpu.argument(4)}},
    }};
    const size_t count = operation.transposes_dest()         ? 0
                         : cpu.argument(2) == abi::kNoBuffer ? 1
                                                             : 2;
    fill_bank(machine, cpu, {operation, {operands.data(), count}}, cpu.argument(5));
}

void unpack_rows(Machine& machine, Cpu& cpu) {
    const Operand operand{Port::kSourceA,
                          {cpu.argument(0), cpu.argument(1), cpu.argument(2), cpu.argument(3)}};
    fill_bank(machine, cpu,
              {{.op = MatrixOp::kTilize, .variant = abi::Operation::of(cpu.argument(4)).variant},
               {&operand, 1}},
              0);
}

const CallHandler kUnpackTiles{abi::kUnpack, kActs, unpack};
const CallHandler kUnpackRows{abi::kUnpackRows, kActs, unpack_rows};

}  // namespace

bool unpack_page(Machine& machine, const Cpu& cpu, uint32_t buffer, Format format,
                 const uint8_t* page, math::Tile& tile) {
    const bool is_fast =
        engine_of(machine, *cpu.core).unpacker_mode == abi::UnpackerMode::kFastTilize;
    const bool whole = goes_whole(cpu.part(), buffer, format) && !is_fast;
    if (whole) {
        math::unpack_whole(page, tile);
    } else {
        math::unpack(format, page, cpu.part().compute.fp32_dest_acc_en && !is_fast, tile);
    }
    return whole;
}

}  // namespace km
