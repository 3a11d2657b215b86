#include "card/rules/unwritten/tile_flow.hpp"

#include "card/compute/vector_facts.hpp"
#include "card/math/unpack.hpp"
#include "card/text.hpp"

namespace km::unwritten {
namespace {

using abi::MatrixOp;

constexpr bool reduces(MatrixOp op) {
    return op == MatrixOp::kReduceSum || op == MatrixOp::kReduceMax;
}
constexpr bool adds(MatrixOp op) { return op == MatrixOp::kAdd || op == MatrixOp::kSub; }
constexpr bool only_moves(MatrixOp op) {
    return !adds(op) && !reduces(op) && op != MatrixOp::kMul && op != MatrixOp::kMatmul;
}

// None if it is not in a declared buffer and in L1, which other rules name.
std::optional<StoredTile> locate(const Machine& machine, const Cpu& cpu, Engine& engine,
                                 abi::Port port, const TilePlace& place) {
    const BufferSpec* buffer = machine.program.buffer(place.buffer);
    if (!buffer) return std::nullopt;
    const Format format = engine.format_of(port).value_or(buffer->format);
    const TileSpan span = span_of(place, *buffer, format);
    const auto& offsets = port == abi::Port::kPacker ? cpu.write_offset : cpu.read_offset;
    const StoredTile tile{buffer->address + offsets[place.buffer] + span.offset, span, format};
    return kL1.contains(tile.bytes()) ? std::optional(tile) : std::nullopt;
}

}  // namespace

TileFlow::State& TileFlow::state_of(const Cpu& cpu) {
    std::unique_ptr<State>& state = states_[cpu.core->index];
    if (!state) state = std::make_unique<State>();
    return *state;
}

void TileFlow::will_unpack(const Cpu& cpu, const Unpacking& step) {
    State& state = state_of(cpu);
    std::ranges::copy(step.operands, state.operands.begin());
    state.unpacking = {step.operation, {state.operands.data(), step.operands.size()}};
}

void TileFlow::will_operate(const Cpu& cpu, abi::Operation operation, uint32_t dest) {
    State& state = state_of(cpu);
    state.operation = operation;
    state.dest = dest;
}

void TileFlow::unpacked(Cpu& cpu) {
    State& state = state_of(cpu);
    Engine& engine = engine_of(machine_, *cpu.core);
    Sources& bank = state.banks[(engine.banks_filled - 1) % state.banks.size()];
    bank = {};
    if (garbage_.l1(cpu.core->index).empty()) return;
    for (const Operand& operand : state.unpacking.operands) {
        (operand.port == abi::Port::kSourceA ? bank.a : bank.b) = unpack(cpu, engine, operand);
    }
    const abi::Operation operation = state.unpacking.operation;
    if (bank.a) math::transpose(engine.transposition, *bank.a);
    if (bank.b && !reduces(operation.op)) {
        math::broadcast(operation.axis, cpu.argument(5) % 32, *bank.b);
        if (!first_of(bank.b)) bank.b.reset();
    }
}

TileMarks TileFlow::unpack(Cpu& cpu, Engine& engine, const Operand& operand) {
    const auto tile = locate(machine_, cpu, engine, operand.port, operand.place);
    if (!tile) return nullptr;
    Shadow& l1 = garbage_.l1(cpu.core->index);
    TileMarks marks = tile->read(l1);
    if (!marks) return nullptr;
    machine_.spend(10 * math::kTileValues);
    const auto is_unwritten = [&](OriginId id) { return id && !garbage_.origin(id).computed; };
    if (!std::ranges::all_of(*marks, is_unwritten)) return marks;
    garbage_.name(kUnfilledPage, machine_.place_of(cpu),
                  text("Unpack reads a tile from buffer ", operand.place.buffer,
                       ", but nothing has written any of its values."),
                  first_of(marks));
    tile->write(l1, nullptr);
    return nullptr;
}

void TileFlow::operate(Cpu& cpu) {
    State& state = state_of(cpu);
    Engine& engine = engine_of(machine_, *cpu.core);
    const size_t turn = engine.banks_emptied % state.banks.size();
    Sources& marks = state.banks[turn];
    const abi::Operation operation = state.operation;
    const bool reuses = operation.reuse != abi::Reuse::kNone;
    if (!marks.a && !marks.b && !reuses && state.registers.empty()) return;

    const DestRegister& target = engine.dest.of_math(state.dest);
    Register held = take(cpu, target);
    const bool sums = reuses && adds(operation.op);
    if (held.doubt && !sums) name(*held.doubt);
    held.doubt.reset();
    if (reuses && !target.written()) {
        const Finding found = unwritten(cpu, state.dest, "This takes as its operand");
        sums ? void(held.doubt = found) : name(found);
    }

    const bool as_a = operation.reuse == abi::Reuse::kDestAsA, as_b = reuses && !as_a;
    if (reuses) (as_a ? marks.a : marks.b) = std::move(held.marks);
    const bool accumulates = adds(operation.op) ? engine.accumulates : !only_moves(operation.op);
    if (!accumulates) held.marks.reset();
    if (marks.a || marks.b) {
        const SourceBank& values = engine.banks[turn];
        merge(held.marks, result_of(cpu, operation, {as_a ? target.tile : values.a, marks.a},
                                    {as_b ? target.tile : values.b, marks.b}));
    }
    if (!only_moves(operation.op)) mark_computed(cpu, held.marks);
    keep(cpu, target, std::move(held));
}

TileMarks TileFlow::result_of(Cpu& cpu, abi::Operation operation, Source a, Source b) {
    const MatrixOp op = operation.op;
    if (only_moves(op)) return copy_of(operation.axis == abi::Axis::kNone ? a.marks : b.marks);
    if (op == MatrixOp::kMul) return product_of_values(a, b);
    if (adds(op)) {
        TileMarks marks = copy_of(a.marks);
        merge(marks, b.marks);
        return marks;
    }
    machine_.spend(100 * math::kTileValues);
    const bool data_in_b = op == MatrixOp::kReduceSum && operation.axis == abi::Axis::kRow;
    Outcome outcome = !reduces(op) ? product_of_tiles(b, a)
                      : data_in_b  ? reduction(operation, b, a)
                                   : reduction(operation, a, b);
    if (!outcome.mixed) return std::move(outcome.marks);
    garbage_.name(kUsed, machine_.place_of(cpu),
                  text("This ", reduces(op) ? "reduction" : "product",
                       " mixes good values with others that come from bytes of ",
                       garbage_.source_of(outcome.mixed), "."),
                  outcome.mixed);
    return nullptr;
}

void TileFlow::operate(Cpu& cpu, const VectorStep& step) {
    const uint32_t inputs = facts_of(step.op).inputs;
    constexpr const char* kDeed = "This vector operation reads";
    TileMarks result = inputs > 0 ? read(cpu, step.a, kDeed) : nullptr;
    if (inputs > 1) merge(result, read(cpu, step.b, kDeed));
    if (!result && state_of(cpu).registers.empty()) return;
    if (step.op != abi::VectorOp::kCopy) mark_computed(cpu, result);

    const DestRegister& target = engine_of(machine_, *cpu.core).dest.of_math(step.out);
    TileMarks marks = take(cpu, target).marks;
    const uint32_t faces = cpu.argument(1) & abi::kFaces;
    for (size_t face = 0; face < 4; ++face) {
        TileMarks& replaced = faces >> face & 1 ? marks : result;
        if (replaced) std::fill_n(replaced->face(face), math::kFaceValues, kClean);
    }
    merge(marks, result);
    keep(cpu, target, {std::move(marks)});
}

void TileFlow::pack(Cpu& cpu, const PackStep& step) {
    TileMarks marks = read(cpu, step.dest, "Pack reads");
    Shadow& l1 = garbage_.l1(cpu.core->index);
    if (!marks && l1.empty()) return;
    Engine& engine = engine_of(machine_, *cpu.core);
    const auto tile = locate(machine_, cpu, engine, abi::Port::kPacker, step.place);
    if (!tile) return;
    if (marks && engine.packer_mask != abi::Axis::kNone)
        math::mask_edges(engine.packer_mask, *marks);

    const bool is_summed = tile->format == Format::kFloat32 || tile->format == Format::kBfloat16;
    if (engine.packing.adds && is_summed) {
        const TileMarks below = tile->read(l1);
        for (size_t i = 0; below && i < math::kTileValues; ++i) {
            const OriginId id = (*below)[i];
            if (!id || (marks && (*marks)[i]) || garbage_.origin(id).computed) continue;
            garbage_.name(
                kAddedOnto, machine_.place_of(cpu),
                text("The packer adds this tile onto bytes of ", garbage_.source_of(id), "."), id);
            return tile->write(l1, nullptr);
        }
        merge(marks, below);
        mark_computed(cpu, marks);
    }
    if (const OriginId id = tile->format == Format::kBfp8B ? mixed_by_exponents(marks) : kClean) {
        garbage_.name(kUsed, machine_.place_of(cpu),
                      text("In bfp8_b 16 values share an exponent. Here good ones share it with "
                           "others that come from bytes of ",
                           garbage_.source_of(id), "."),
                      id);
        marks.reset();
    }
    tile->write(l1, marks);
}

// What was known of a register before its release no longer holds.
TileFlow::Register TileFlow::take(const Cpu& cpu, const DestRegister& target) {
    auto found = state_of(cpu).registers.extract(&target);
    return found && target.written() ? std::move(found.mapped()) : Register{};
}

void TileFlow::keep(const Cpu& cpu, const DestRegister& target, Register kept) {
    if (!first_of(kept.marks)) kept.marks.reset();
    if (kept.marks || kept.doubt) state_of(cpu).registers[&target] = std::move(kept);
}

TileMarks TileFlow::read(Cpu& cpu, uint32_t index, const char* deed) {
    Dest& dest = engine_of(machine_, *cpu.core).dest;
    const DestRegister& target = cpu.role == kPack ? dest.of_pack(index) : dest.of_math(index);
    if (!target.written()) {
        name(unwritten(cpu, index, deed));
        return nullptr;
    }
    const auto& registers = state_of(cpu).registers;
    const auto found = registers.find(&target);
    if (found == registers.end()) return nullptr;
    if (found->second.doubt) name(*found->second.doubt);
    return copy_of(found->second.marks);
}

Finding TileFlow::unwritten(Cpu& cpu, uint32_t index, const char* deed) {
    Dest& dest = engine_of(machine_, *cpu.core).dest;
    std::string others;
    uint32_t count = 0;
    for (uint32_t other = 0; other < dest.registers_per_part(); ++other) {
        if (!(cpu.role == kPack ? dest.of_pack(other) : dest.of_math(other)).written()) continue;
        others += text(count++ ? ", " : "", other);
    }
    return {&kUnwrittenDest, machine_.place_of(cpu),
            text(deed, " dest register ", index, ", but since tile_regs_acquire math has written ",
                 count ? text("only register", count > 1 ? "s " : " ", others) : "none", ".")};
}

void TileFlow::mark_computed(Cpu& cpu, TileMarks& marks) {
    if (!marks) return;
    const Place place = machine_.place_of(cpu);
    OriginId before = kClean, after = kClean;
    for (uint32_t& id : *marks) {
        if (id != before) after = garbage_.computed(before = id, place);
        id = after;
    }
}

}  // namespace km::unwritten
