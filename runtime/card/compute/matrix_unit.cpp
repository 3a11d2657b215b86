// The matrix unit: from the source registers to dest.
#include "card/compute/matrix_unit.hpp"

#include "card/compute/engine.hpp"
#include "card/costs.hpp"
#include "card/hold_up.hpp"
#include "card/math/elementwise.hpp"
#include "card/math/integers.hpp"
#include "card/math/product.hpp"
#include "card/math/reduce.hpp"
#include "card/math/unpack.hpp"

namespace km {
namespace {

using abi::MatrixOp;

const Wait kForUnpack{.kind = WaitKind::kCompute,
                      .index = kOnSources,
                      .note = "for unpack to fill the source registers"};

// What is left of a value that goes from dest to a source register set up for `format`.
uint32_t bits_kept(Format format, math::Precision precision) {
    return format == Format::kFloat32 && precision.wide_dest ? math::kTf32Bits
                                                             : math::kBfloat16Bits;
}

void reuse_dest(abi::Reuse reuse, math::Precision precision, SourceBank& bank, math::Tile& dest) {
    const bool as_a = reuse == abi::Reuse::kDestAsA;
    const uint32_t kept = bits_kept(as_a ? bank.format_a : bank.format_b, precision);
    std::ranges::transform(dest, (as_a ? bank.a : bank.b).begin(),
                           [=](uint32_t word) { return word & kept; });
    dest = {};
}

void copy(abi::Axis broadcast, const SourceBank& bank, math::Precision precision,
          math::Tile& dest) {
    const bool from_a = broadcast == abi::Axis::kNone;
    const Format format = from_a ? bank.format_a : bank.format_b;
    const math::Tile& source = from_a ? bank.a : bank.b;
    const bool keeps_bits = bank.whole || format == Format::kUint16 || format == Format::kUint8;
    if (keeps_bits || (from_a && !precision.wide_dest)) {
        dest = source;
    } else if (broadcast == abi::Axis::kRow) {
        std::ranges::transform(source, dest.begin(),
                               [](uint32_t word) { return math::exponent_of(word) ? word : 0; });
    } else {
        math::add_zero(source, dest);
    }
}

// Returns the cycles that it takes.
Cycle execute(abi::Operation operation, bool accumulate, math::Precision precision,
              SourceBank& bank, DestRegister& target) {
    math::Tile& dest = target.tile;
    if (operation.reuse != abi::Reuse::kNone) reuse_dest(operation.reuse, precision, bank, dest);
    const bool integers = bank.format_a == Format::kUint8 && bank.format_b == Format::kUint8;
    const math::Reduction reduction{operation.axis, precision, bits_kept(bank.format_b, precision)};
    const uint32_t phases = precision.phases;
    switch (operation.op) {
        case MatrixOp::kAdd:
        case MatrixOp::kSub: {
            const bool subtract = operation.op == MatrixOp::kSub;
            integers ? math::add_integers(bank.a, bank.b, subtract, accumulate, dest)
                     : math::add(bank.a, bank.b, subtract, accumulate, precision, dest);
            return cost::kMatrixPass;
        }
        case MatrixOp::kMul:
            integers ? math::multiply_integers(bank.a, bank.b, phases, dest)
                     : math::multiply(bank.a, bank.b, precision, dest);
            return cost::kMatrixPass * phases;
        case MatrixOp::kMatmul:
            integers ? math::multiply_integer_tiles(bank.b, bank.a, phases, dest)
                     : math::multiply_tiles(bank.b, bank.a, precision, dest);
            return cost::kMatmulPhase * phases;
        case MatrixOp::kReduceSum:
            operation.axis == abi::Axis::kRow ? math::reduce_sum(bank.b, bank.a, reduction, dest)
                                              : math::reduce_sum(bank.a, bank.b, reduction, dest);
            return cost::kMatrixPass * phases;
        case MatrixOp::kReduceMax:
            math::reduce_max(bank.a, bank.b, reduction, target.cleared, dest);
            return cost::kMatrixPass * 2;
        case MatrixOp::kTransposeDest:
        case MatrixOp::kTransposeDestFaces:
            if (!operation.variant) {
                for (uint32_t& word : dest) word &= reduction.source_bits;
            }
            math::transpose(transposition_in_dest(operation), dest);
            // Out to a source register and back, and a 32-bit value a half at a time.
            return cost::kMatrixPass * (operation.variant ? 8 : 4);
        default:
            precision.wide_dest &= !(operation.op == MatrixOp::kTilize && operation.variant);
            copy(operation.axis, bank, precision, dest);
            return cost::kMatrixPass;
    }
}

void init(Machine& machine, Cpu& cpu) {
    const auto operation = abi::Operation::of(cpu.argument(0));
    machine.tell<&Observer::on_matrix_init>(cpu, operation);
    Engine& engine = engine_of(machine, *cpu.core);
    engine.init = operation;
    const auto setting = abi::MathSetting::of(cpu.argument(1));
    engine.accumulates = setting.accumulates;
    engine.phases = setting.phases;
    time_math_init(engine, cpu);
}

void operate(Machine& machine, Cpu& cpu) {
    auto operation = abi::Operation::of(cpu.argument(0));
    const uint32_t index = cpu.argument(1);
    if (is_first_try(cpu)) machine.tell<&Observer::on_matrix_op>(cpu, operation, index);
    if (cpu.halted()) return;
    Engine& engine = engine_of(machine, *cpu.core);
    cpu.time = std::max(cpu.time, engine.math_free);  // until then math is at work
    if (engine.banks_filled == engine.banks_emptied) {
        machine.block(cpu, kForUnpack);
        return;
    }

    machine.tell<&Observer::on_registers_taken>(cpu, Registers::kFullSources);
    operation = as_executed(operation, engine.init);
    const ComputeConfig& config = cpu.part().compute;
    const uint32_t phases = engine.phases ? engine.phases : std::max(config.math_fidelity, 1u);
    const math::Precision precision{phases, config.fp32_dest_acc_en};
    SourceBank& bank = engine.banks[engine.banks_emptied++ % engine.banks.size()];
    DestRegister& target = engine.dest.of_math(index);
    const Cycle cycles = execute(operation, engine.accumulates, precision, bank, target);
    const bool reduces =
        operation.op == MatrixOp::kReduceSum || operation.op == MatrixOp::kReduceMax;
    target.cleared = reduces && operation.axis == abi::Axis::kScalar ? math::Cleared::kScratchRow
                                                                     : math::Cleared::kNone;

    // The CPU only issues the instructions, so it goes on as soon as the unit starts.
    hold_up(machine, cpu, kForUnpack, bank.time);
    const auto [row, column] = engine.multiplied_steps.next(abi::Block::of(operation.block));
    const uint32_t busy = cycles + (row == 0 && column == 0 ? cost::kMatrixSetUp : 0);
    machine.record(cpu, {.kind = EventKind::kMath, .peer_address = busy, .link = index});
    bank.time = engine.math_free = cpu.time + busy;
    machine.tell<&Observer::on_registers_given>(cpu, Registers::kEmptySources);
    wake_from(machine, *cpu.core, kUnpack, kOnSources, cpu.time);
}

const CallHandler kInit{abi::kInit, kActs, init};
const CallHandler kOperate{abi::kMath, kActs, operate};

}  // namespace
}  // namespace km
