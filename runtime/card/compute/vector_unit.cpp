// The vector unit: from dest to dest.
#include <bit>

#include "card/compute/engine.hpp"
#include "card/compute/vector_facts.hpp"
#include "card/costs.hpp"
#include "card/math/vector.hpp"

namespace km {
namespace {

using abi::VectorOp;

// Null, after a trap, for a number that no header sends.
std::optional<VectorOp> named_op(Machine& machine, Cpu& cpu) {
    const auto op = static_cast<VectorOp>(cpu.argument(0));
    if (op < VectorOp::kCount) return op;
    machine.trap(cpu, {Trap::kNoSuchCall, cpu.argument(7)});
    return std::nullopt;
}

void init_vector(Machine& machine, Cpu& cpu) {
    const std::optional<VectorOp> op = named_op(machine, cpu);
    if (op) machine.tell<&Observer::on_vector_init>(cpu, *op, cpu.argument(1) != 0);
    time_math_init(engine_of(machine, *cpu.core), cpu);
}

void operate_on_vectors(Machine& machine, Cpu& cpu) {
    const std::optional<VectorOp> op = named_op(machine, cpu);
    if (!op) return;
    const uint32_t flags = cpu.argument(1);
    const VectorStep step{*op, (flags & abi::kApproximate) != 0, cpu.argument(2), cpu.argument(3),
                          cpu.argument(4)};
    machine.tell<&Observer::on_vector_op>(cpu, step);
    if (cpu.halted()) return;

    Engine& engine = engine_of(machine, *cpu.core);
    DestRegister& target = engine.dest.of_math(step.out);
    math::apply({*op, flags, cpu.argument(5), machine.program.compute.fp32_dest_acc_en},
                engine.dest.of_math(step.a).tile, engine.dest.of_math(step.b).tile, target.tile);
    target.cleared = math::Cleared::kNone;

    cpu.time = std::max(cpu.time, engine.math_free);
    const Cycle vectors = std::popcount(flags & abi::kFaces) * math::kFaceValues / 32;
    const Cycle each = step.approximate ? cost::kVectorTable : facts_of(*op).instructions;
    const uint32_t cycles = vectors * each;
    machine.record(
        cpu, {.kind = EventKind::kMath, .index = 1, .peer_address = cycles, .link = step.out});
    engine.math_free = cpu.time + cycles;
}

const CallHandler kVectorInit{abi::kVectorInit, kActs, init_vector};
const CallHandler kVectorOperate{abi::kVector, kActs, operate_on_vectors};

}  // namespace
}  // namespace km
