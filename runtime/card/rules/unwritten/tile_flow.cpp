#include "card/rules/unwritten/tile_flow.hpp"

#include "card/compute/matrix_unit.hpp"
#include "card/compute/vector_unit.hpp"
#include "card/math/unpack.hpp"
#include "card/text.hpp"

namespace km::unwritten {
namespace {

using abi::MatrixOp;

constexpr const char* kVectorReads = "This vector operation reads";

constexpr bool reduces(MatrixOp op) {
    return op == MatrixOp::kReduceSum || op == MatrixOp::kReduceMax;
}
constexpr bool adds(MatrixOp op) { return op == MatrixOp::kAdd || op == MatrixOp::kSub; }
constexpr bool only_moves(MatrixOp op) {
    return !adds(op) && !reduces(op) && op != MatrixOp::kMul && op != MatrixOp::kMatmul;
}

// None if it is not in a declared buffer and in L1, which other rules name.
std::optional<StoredTile> locate(const Cpu& cpu, Engine& engine, abi::Port port,
                                 const TilePlace& place) {
    const BufferSpec* buffer = cpu.part().buffer(place.buffer);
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
    const auto tile = locate(cpu, engine, operand.port, operand.place);
    if (!tile) return nullptr;
    Shadow& l1 = garbage_.l1(cpu.core->index);
    TileMarks marks = tile->read(l1);
    if (!marks) return nullptr;
    machine_.spend(10 * math::kTileValues);
    const auto is_unwritten = [&](OriginId id) { return id && !garbage_.origin(id).computed; };
    if (!std::ranges::all_of(*marks, is_unwritten)) return marks;
    const Place place = machine_.place_of(cpu);
    // ttnn's kernels compute whole blocks, even where those reach beyond a tensor's edge.
    if (machine_.options.plain) {
        std::ranges::fill(*marks, garbage_.unpacked(first_of(marks), place, operand.place.buffer));
        return marks;
    }
    garbage_.name_unfilled(place, operand.place.buffer, first_of(marks));
    tile->write(l1, nullptr);
    return nullptr;
}

void TileFlow::operate(Cpu& cpu) {
    State& state = state_of(cpu);
    Engine& engine = engine_of(machine_, *cpu.core);
    const size_t turn = engine.banks_emptied % state.banks.size();
    Sources& marks = state.banks[turn];
    const abi::Operation operation = state.operation;
    if (operation.transposes_dest()) {
        TileMarks turned = read(cpu, state.dest, "This transposes");
        if (turned) math::transpose(transposition_in_dest(operation), *turned);
        const DestRegister& target = engine.dest.of_math(state.dest);
        take(cpu, target);
        return keep(cpu, target, {std::move(turned)});
    }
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
    const math::VectorWork& work = step.work;
    if (!facts_of(work.op).inputs) return follow_routine(cpu, step);
    TileMarks result;
    if (math::chooses(work.op)) {
        result = marks_chosen(cpu, step);
    } else {
        for (const uint32_t index : step.inputs) merge(result, read(cpu, index, kVectorReads));
        if (work.op != abi::VectorOp::kCopy) mark_computed(cpu, result);
    }
    if (!result && state_of(cpu).registers.empty()) return;

    const DestRegister& target = engine_of(machine_, *cpu.core).dest.of(cpu, work.out);
    TileMarks marks = take(cpu, target).marks;
    const uint32_t faces = work.flags & abi::kFaces;
    for (size_t face = 0; face < 4; ++face) {
        TileMarks& replaced = faces >> face & 1 ? marks : result;
        if (replaced) std::fill_n(replaced->face(face), math::kFaceValues, kClean);
    }
    merge(marks, result);
    keep(cpu, target, {std::move(marks)});
}

// What is discarded counts for nothing, even if it is a whole register that nothing has written.
TileMarks TileFlow::marks_chosen(Cpu& cpu, const VectorStep& step) {
    const abi::VectorOp op = step.work.op;
    const size_t chooser = math::chooser_of(op);
    const math::Tile& choices =
        engine_of(machine_, *cpu.core).dest.of(cpu, step.inputs[chooser]).tile;
    TileMarks result = read(cpu, step.inputs[chooser], kVectorReads);
    mark_computed(cpu, result);
    for (size_t operand = 0; operand < step.inputs.size(); ++operand) {
        const auto is_taken = [&](uint32_t word) {
            return math::operand_chosen(op, word) == operand;
        };
        if (operand == chooser || std::ranges::none_of(choices, is_taken)) continue;
        TileMarks marks = read(cpu, step.inputs[operand], kVectorReads);
        for (size_t i = 0; marks && i < math::kTileValues; ++i) {
            if (!is_taken(choices[i])) (*marks)[i] = kClean;
        }
        merge(result, marks);
    }
    return result;
}

// A value's tag is its mark.
class TileFlow::MarkFollower final : public math::Follower {
public:
    MarkFollower(TileFlow& flow, Cpu& cpu)
        : Follower(flow.state_of(cpu).held), flow_(flow), cpu_(cpu) {}

    void tag(uint32_t index, math::Tile& tags) override {
        const DestRegister& source = engine_of(flow_.machine_, *cpu_.core).dest.of(cpu_, index);
        const auto& registers = flow_.state_of(cpu_).registers;
        const auto found = registers.find(&source);
        if (source.written() && found != registers.end() && found->second.marks) {
            tags = *found->second.marks;
        }
    }
    uint32_t joined(uint32_t a, uint32_t b) override {
        return flow_.garbage_.computed(a ? a : b, place_);
    }
    uint32_t compared(uint32_t own, uint32_t other) override { return joined(own, other); }

private:
    TileFlow& flow_;
    Cpu& cpu_;
    const Place place_ = flow_.machine_.place_of(cpu_);
};

void TileFlow::follow_routine(Cpu& cpu, const VectorStep& step) {
    if (const math::sfpi::Batch* batch = step.work.batch) {
        for (const auto* load : batch->first_loads())
            read(cpu, load->dest(), "This loads from", load->site);
    } else {
        for (const uint32_t index : step.inputs) read(cpu, index, kVectorReads);
    }
    const State& state = state_of(cpu);
    if (state.registers.empty() && state.held == math::HeldWords{}) return;
    MarkFollower follower(*this, cpu);
    const math::Workspace done = rehearse(machine_, cpu, step.work, &follower);
    for (const uint32_t index : done.outputs) {
        const DestRegister& target = engine_of(machine_, *cpu.core).dest.of(cpu, index);
        take(cpu, target);
        keep(cpu, target, {std::make_unique<math::Tile>(done.result(index).tags)});
    }
}

void TileFlow::pack(Cpu& cpu, const PackStep& step) {
    TileMarks marks = read(cpu, step.dest, "Pack reads");
    Shadow& l1 = garbage_.l1(cpu.core->index);
    if (!marks && l1.empty()) return;
    Engine& engine = engine_of(machine_, *cpu.core);
    const auto tile = locate(cpu, engine, abi::Port::kPacker, step.place);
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
    if (const OriginId id = shares_exponents(tile->format) ? mixed_by_exponents(marks) : kClean) {
        garbage_.name(kUsed, machine_.place_of(cpu),
                      text("In ", name_of(tile->format),
                           " 16 values share an exponent. Here good ones share it with "
                           "others that come from bytes of ",
                           garbage_.source_of(id), "."),
                      id);
        marks.reset();
    }
    if (marks) garbage_.note_pack(cpu, *cpu.part().buffer(step.place.buffer));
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

// With no site, it is the CPU's own.
TileMarks TileFlow::read(Cpu& cpu, uint32_t index, const char* deed, Site site) {
    Dest& dest = engine_of(machine_, *cpu.core).dest;
    const DestRegister& target = dest.of(cpu, index);
    if (!target.written()) {
        Finding found = unwritten(cpu, index, deed);
        if (site) found.place.site = site;
        name(found);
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
        if (!dest.of(cpu, other).written()) continue;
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
