// The vector unit: from dest to dest. Math drives it, or else pack, on its own half of dest.
#include "card/compute/vector_unit.hpp"

#include <bit>

#include "card/compute/sfpi_unit.hpp"
#include "card/costs.hpp"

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
    Engine& engine = engine_of(machine, *cpu.core);
    if (const std::optional<VectorOp> op = named_op(machine, cpu)) {
        machine.tell<&Observer::on_vector_init>(cpu, *op, cpu.argument(1) != 0);
        const auto found = engine.vector_setups.find({cpu.role, *op});
        if (found != engine.vector_setups.end()) found->second.given = {};
        set_up_sfpi_constants(machine, cpu, *op);
    }
    cpu.role == kPack ? void(cpu.time += cost::kComputeInit) : time_math_init(engine, cpu);
}

void give_to_vector(Machine& machine, Cpu& cpu) {
    if (const std::optional<VectorOp> op = named_op(machine, cpu)) {
        engine_of(machine, *cpu.core).vector_setups[{cpu.role, *op}] = {
            {cpu.argument(1), cpu.argument(2)}};
    }
    cpu.time += cost::kCall;
}

// Math only issues the instructions. Pack waits for them, since it packs the results next.
void occupy(Machine& machine, Cpu& cpu, uint32_t cycles, std::optional<uint32_t> index) {
    Engine& engine = engine_of(machine, *cpu.core);
    if (cpu.role != kPack) cpu.time = std::max(cpu.time, engine.math_free);
    if (index) {
        machine.record(
            cpu, {.kind = EventKind::kMath, .index = 1, .peer_address = cycles, .link = *index});
    }
    (cpu.role == kPack ? cpu.time : engine.math_free) = cpu.time + cycles;
}

void work_on_values(Machine& machine, Cpu& cpu, const math::VectorWork& work) {
    const VectorFacts& facts = facts_of(work.op);
    const std::array inputs{work.a, work.b, work.second_scalar};
    machine.tell<&Observer::on_vector_op>(
        cpu, VectorStep{work, {inputs.data(), *facts.inputs}, {&work.out, 1}});
    if (cpu.halted()) return;

    Dest& dest = engine_of(machine, *cpu.core).dest;
    DestRegister& target = dest.of(cpu, work.out);
    math::apply(work, dest.of(cpu, inputs[0]).tile, dest.of(cpu, inputs[1]).tile,
                dest.of(cpu, inputs[2]).tile, target.tile);
    target.cleared = math::Cleared::kNone;
    if (changes_format(work.op)) target.cast_to = facts.format().value_or(Format::kFloat32);

    const Cycle vectors =
        std::popcount(work.flags & abi::kFaces) * math::kFaceValues / math::kLanes;
    const Cycle each = work.flags & abi::kApproximate ? cost::kVectorTable : facts.instructions;
    machine.spend(vectors * each);
    occupy(machine, cpu, vectors * each, work.out);
}

void run_routine(Machine& machine, Cpu& cpu, const math::VectorWork& work) {
    const math::Workspace done = rehearse(machine, cpu, work);
    machine.tell<&Observer::on_vector_op>(cpu, VectorStep{work, done.inputs, done.outputs});
    if (cpu.halted()) return;

    Engine& engine = engine_of(machine, *cpu.core);
    engine.vector_held = done.held_words();
    const Cycle vectors = std::max<Cycle>(std::max(done.reads, done.writes) / math::kLanes, 1);
    const Cycle cycles = vectors * facts_of(work.op).instructions;
    for (const uint32_t index : done.outputs) {
        engine.dest.of(cpu, index) = {done.result(index).words, math::Cleared::kNone};
        occupy(machine, cpu, cycles / done.outputs.size(), index);
    }
    if (!done.outputs.empty()) return;
    occupy(machine, cpu, cycles,
           done.inputs.empty() ? std::nullopt : std::optional(done.inputs[0]));
}

void operate_on_vectors(Machine& machine, Cpu& cpu) {
    const std::optional<VectorOp> op = named_op(machine, cpu);
    if (!op) return;
    VectorSetup& setup = engine_of(machine, *cpu.core).vector_setups[{cpu.role, *op}];
    const math::VectorWork work{.op = *op,
                                .flags = cpu.argument(1),
                                .a = cpu.argument(2),
                                .b = cpu.argument(3),
                                .out = cpu.argument(4),
                                .scalar = cpu.argument(5),
                                .second_scalar = cpu.argument(6),
                                .given = setup.given,
                                .turn = setup.turns++,
                                .wide_dest = cpu.part().compute.fp32_dest_acc_en};
    facts_of(*op).inputs ? work_on_values(machine, cpu, work) : run_routine(machine, cpu, work);
}

const CallHandler kVectorInit{abi::kVectorInit, kActs, init_vector};
const CallHandler kVectorGive{abi::kVectorGive, kPrivate, give_to_vector};
const CallHandler kVectorOperate{abi::kVector, kActs, operate_on_vectors};

}  // namespace

math::Workspace rehearse(Machine& machine, const Cpu& cpu, const math::VectorWork& work,
                         math::Follower* follower) {
    Engine& engine = engine_of(machine, *cpu.core);
    const auto tile_of = [&](uint32_t index) -> const math::Tile& {
        return engine.dest.of(cpu, index).tile;
    };
    math::Workspace done(work, tile_of, engine.vector_held, follower);
    machine.spend(math::kTileValues + 4 * (done.reads + done.writes));
    return done;
}

}  // namespace km
