#include "card/replay/deeds.hpp"

#include <cstring>
#include <numeric>

#include "card/compute/matrix_unit.hpp"
#include "card/compute/vector_unit.hpp"
#include "card/math/unpack.hpp"

namespace km {
namespace {

math::Tile numbered_places() {
    math::Tile places;
    std::iota(places.begin(), places.end(), 1);
    return places;
}

// As a float32, or 0 if those bytes hold none.
uint32_t non_finite_in(const BufferSpec* buffer, uint32_t bits, uint32_t bytes) {
    if (!buffer || exponent_bits(buffer->format) != 8) return 0;
    const bool halves = buffer->format == Format::kBfloat16;
    const uint32_t low = halves && bytes > 1 ? bits << 16 : 0;
    const uint32_t high = bytes < 4 ? 0 : halves ? bits & math::kBfloat16Bits : bits;
    return math::exponent_of(low) == 0xff ? low : math::exponent_of(high) == 0xff ? high : 0;
}

// A register holds a float of any format as a float32.
uint32_t register_format(uint32_t stored) {
    const auto format = Format(stored);
    return exponent_bits(format) || shares_exponents(format) ? uint32_t(Format::kFloat32) : stored;
}

// `before` is the format of the operand that it may only move.
uint32_t format_made(const math::VectorWork& work, uint32_t before) {
    using enum abi::VectorOp;
    const bool sorts = work.op == kSort || work.op == kMergeSorted || work.op == kSortAgain;
    if (sorts || work.op == kCopy || math::chooses(work.op)) return before;
    const VectorFacts& facts = facts_of(work.op);
    const std::optional<Format> named = facts.format();
    const bool flags_tell = named ? facts.name.ends_with("Int") : !facts.inputs;
    return uint32_t(flags_tell && work.flags & abi::kUint16   ? Format::kUint16
                    : flags_tell && work.flags & abi::kUint32 ? Format::kUint32
                    : flags_tell && work.flags & abi::kInt32  ? Format::kInt32
                                                              : named.value_or(Format::kFloat32));
}

}  // namespace

Deeds::Deeds(Replay& replay) : Observer(replay.machine), replay_(replay) {
    machine.listen(*this);
    machine.access_observers.push_back(this);
    replay.on_host_write = [this](const Tensor& tensor) {
        add(Deed::kHost, {}, machine.now()).address = tensor.address;
    };
}

bool Deeds::advance(uint64_t last_turn) {
    constexpr uint64_t kEffort = 500'000;
    for (const uint64_t enough = machine.effort_spent() + kEffort;
         machine.effort_spent() < enough;) {
        if (machine.turns() >= last_turn || !replay_.take_turn()) return false;
    }
    return true;
}

// Most hooks come before their effect, so a deed's result is read at the start of the next.
void Deeds::settle() {
    Deed& deed = all.back();
    if (const DestRegister* result = std::exchange(unread_result_, nullptr)) {
        deed.values = words_of(machine.program.on(deed.core), result->tile, deed.format);
    }
    if (std::exchange(has_unread_page_, false)) deed.page = page_of(deed);
}

Deed& Deeds::add(Deed::Kind kind, Place place, Cycle time) {
    settle();
    return all.emplace_back(Deed{time, machine.turns(), kind, place.core, place.role, place.site});
}

// A write takes its bytes as it leaves, and tells nobody. So before bytes change, look for those
// that have left.
void Deeds::will_write(Deed& deed, uint32_t node, Range bytes) {
    deed.node = node;
    deed.address = bytes.begin;
    deed.bytes = bytes.size();
    if (node >= kCores) return;
    for (std::deque<Write>& writes : units_[node].unsent) {
        for (; !writes.empty(); writes.pop_front()) {
            const auto [transfer, number] = writes.front();
            const auto found = sent_.find(number);
            if (found == sent_.end()) continue;  // it has landed
            if (transfer->payload.empty()) break;
            found->second = all.size() - 1;
        }
    }
}

void Deeds::on_issued(const Transfer& transfer) {
    if (transfer.kind != Transfer::kWrite || transfer.local_bytes().empty()) return;
    const Cpu& cpu = *transfer.cpu;
    sent_[transfer.number] = 0;
    units_[cpu.core->index].unsent[cpu.role * kNocs + transfer.noc].push_back(
        {&transfer, transfer.number});
}

void Deeds::on_landing(const Transfer& transfer, Node far) {
    if (!transfer.bytes || !machine.memory->backing({far, transfer.remote}, transfer.bytes)) return;
    const bool reads = transfer.kind == Transfer::kRead;
    const uint32_t near = transfer.cpu->core->index;
    Deed& deed = add(reads            ? Deed::kRead
                     : transfer.local ? Deed::kWrite
                                      : Deed::kWord,
                     {near, transfer.cpu->role, transfer.site}, machine.now());
    will_write(deed, reads ? near : Deed::node_number(far),
               reads ? transfer.local_bytes() : transfer.remote_bytes());
    deed.source_node = reads ? Deed::node_number(far) : near;
    deed.source_address = reads ? transfer.remote : transfer.local.value_or(0);
    const auto sent = sent_.find(transfer.number);
    deed.as_of = sent != sent_.end() && sent->second ? sent->second : all.size() - 1;
    deed.adds = transfer.kind == Transfer::kAtomic;
}

void Deeds::on_load_or_store(Cpu& cpu, const BusRequest& request) {
    if (cpu.halted()) return;
    const uint32_t bits = request.writes
                              ? request.value
                              : cpu.core->word(request.address & ~3) >> request.address % 4 * 8;
    const uint32_t non_finite =
        non_finite_in(cpu.part().buffer_around(request.address), bits, request.bytes);
    bool& has_loaded = units_[cpu.core->index].has_loaded_non_finite[cpu.role];
    if (!request.writes) return void(has_loaded |= non_finite != 0);
    Deed& deed = add(Deed::kStore, cpu);
    will_write(deed, cpu.core->index, Range::at(request.address, request.bytes));
    deed.values = has_loaded ? 0 : non_finite;
}

void Deeds::on_unpack(Cpu& cpu, const Unpacking& step) {
    Unit& unit = units_[cpu.core->index];
    std::ranges::copy(step.operands, unit.operands.begin());
    unit.unpacking = {step.operation, {unit.operands.data(), step.operands.size()}};
    unit.operands_read = 0;
}

void Deeds::on_access(Cpu& cpu, Access& access) {
    if (cpu.halted() || !kL1.contains(access.bytes)) return;
    if (access.means == Access::kUnpack) unpack(cpu, access.bytes);
    if (access.means == Access::kPack) pack(cpu, access.bytes);
}

Deed& Deeds::add_tile(Deed::Kind kind, Cpu& cpu, abi::Port port, const TilePlace& place,
                      Range bytes) {
    const BufferSpec& buffer = *cpu.part().buffer(place.buffer);
    const Format format = engine_of(machine, *cpu.core).format_of(port).value_or(buffer.format);
    Deed& deed = add(kind, cpu);
    deed.node = cpu.core->index;
    deed.address = bytes.begin;
    deed.bytes = bytes.size();
    deed.row_stride = span_of(place, buffer, format).row_stride;
    deed.format = uint32_t(format);
    return deed;
}

void Deeds::unpack(Cpu& cpu, Range bytes) {
    Unit& unit = units_[cpu.core->index];
    const Engine& engine = engine_of(machine, *cpu.core);
    // An operand in an undeclared buffer is never read.
    const bool first =
        unit.operands_read++ == 0 && cpu.part().buffer(unit.operands[0].place.buffer) != nullptr;
    const Operand& operand = unit.operands[!first];
    const bool is_a = operand.port == abi::Port::kSourceA;
    Deed& deed = add_tile(Deed::kUnpack, cpu, operand.port, operand.place, bytes);
    deed.index = !is_a;
    deed.page = page_of(deed);
    unit.banks[engine.banks_filled % 2][deed.index] = all.size() - 1;

    const auto* page = reinterpret_cast<const uint8_t*>(blocks[deed.page]->data());
    math::Tile values, places = numbered_places();
    unpack_page(machine, cpu, operand.place.buffer, Format(deed.format), page, values);
    const abi::Operation operation = unit.unpacking.operation;
    if (is_a) {
        math::transpose(engine.transposition, places);
    } else if (operation.op != abi::MatrixOp::kReduceSum &&
               operation.op != abi::MatrixOp::kReduceMax) {
        math::broadcast(operation.axis, cpu.argument(5) % 32, places);
    }
    deed.values = words_of(cpu.part(), values, deed.format);
    deed.places = block_of(std::as_bytes(std::span(places)));
}

void Deeds::on_matrix_op(Cpu& cpu, abi::Operation operation, uint32_t dest) {
    units_[cpu.core->index].operation = operation;
    units_[cpu.core->index].dest = dest;
}

void Deeds::on_registers_taken(Cpu& cpu, Registers registers) {
    if (registers != Registers::kFullSources) return;
    const Unit& unit = units_[cpu.core->index];
    const Engine& engine = engine_of(machine, *cpu.core);
    Deed& deed = add(Deed::kMatrix, cpu);
    const abi::Operation operation = as_executed(unit.operation, engine.init);
    const auto [a, b] = unit.banks[engine.banks_emptied % 2];
    const bool from_b =
        operation.reuse == abi::Reuse::kDestAsA ||
        (operation.op == abi::MatrixOp::kCopy && operation.axis != abi::Axis::kNone);
    deed.a = a;
    deed.b = b;
    deed.operation = operation.kind();
    deed.adds = engine.accumulates;
    will_make(deed, cpu, unit.dest);
    deed.format = register_format(all[operation.transposes_dest() ? deed.before
                                      : from_b                    ? b
                                                                  : a]
                                      .format);
}

void Deeds::on_vector_op(Cpu& cpu, const VectorStep& step) {
    if (cpu.halted()) return;
    const math::VectorWork& work = step.work;
    if (!facts_of(work.op).inputs) return follow_routine(cpu, step);
    Dest& dest = engine_of(machine, *cpu.core).dest;
    std::array<uint32_t, 3> makers{};
    std::ranges::transform(step.inputs, makers.begin(),
                           [&](uint32_t index) { return maker_of(cpu, dest.of(cpu, index)); });
    Deed& deed = add(Deed::kVector, cpu);
    deed.a = makers[0], deed.b = makers[1], deed.c = makers[2];
    deed.operation = uint32_t(work.op);
    deed.faces = work.flags & abi::kFaces;
    deed.format = format_made(work, all[makers[work.op == abi::VectorOp::kWhere]].format);
    if (math::chooses(work.op)) {
        const size_t chooser = math::chooser_of(work.op);
        math::Tile operands = dest.of(cpu, step.inputs[chooser]).tile;
        for (uint32_t& word : operands)
            word = 1 << chooser | 1 << math::operand_chosen(work.op, word);
        deed.places = block_of(std::as_bytes(std::span(operands)));
    }
    will_make(deed, cpu, work.out);
}

// A value's tag is the deed and the position of the largest value that went into it.
class Deeds::SourceFollower final : public math::Follower {
public:
    SourceFollower(Deeds& deeds, const Cpu& cpu)
        : Follower(deeds.units_[cpu.core->index].held), deeds_(deeds), cpu_(cpu) {}

    void tag(uint32_t index, math::Tile& tags) override {
        const DestRegister& source = engine_of(deeds_.machine, *cpu_.core).dest.of(cpu_, index);
        std::iota(tags.begin(), tags.end(), deeds_.maker_of(cpu_, source) * math::kTileValues);
    }
    uint32_t joined(uint32_t a, uint32_t b) override { return size_of(a) < size_of(b) ? b : a; }
    uint32_t compared(uint32_t own, uint32_t) override { return own; }

private:
    int64_t size_of(uint32_t tag) const {
        if (tag < math::kTileValues) return -1;
        const Deed& maker = deeds_.all[tag / math::kTileValues];
        int32_t word;
        std::memcpy(&word, deeds_.blocks[maker.values]->data() + tag % math::kTileValues * 4, 4);
        return Format(maker.format) == Format::kInt32 ? std::abs(int64_t{word}) : word & INT32_MAX;
    }

    Deeds& deeds_;
    const Cpu& cpu_;
};

void Deeds::follow_routine(Cpu& cpu, const VectorStep& step) {
    settle();
    SourceFollower follower(*this, cpu);
    const math::Workspace done = rehearse(machine, cpu, step.work, &follower);
    Dest& dest = engine_of(machine, *cpu.core).dest;
    for (const uint32_t index : done.outputs) {
        const math::Workspace::Register& made = done.result(index);
        math::Tile sources = made.tags;
        for (size_t i = 0; i < math::kTileValues; ++i) {
            if (!made.written[i]) sources[i] = ~0u;
        }
        Deed& deed = add(Deed::kVector, cpu);
        deed.operation = uint32_t(step.work.op);
        deed.format = format_made(step.work, all[maker_of(cpu, dest.of(cpu, index))].format);
        deed.places = block_of(std::as_bytes(std::span(sources)));
        deed.values = words_of(cpu.part(), made.words, deed.format);
        will_make(deed, cpu, index);
        unread_result_ = nullptr;
    }
}

void Deeds::will_make(Deed& deed, Cpu& cpu, uint32_t index) {
    const DestRegister& target = engine_of(machine, *cpu.core).dest.of(cpu, index);
    deed.index = index;
    deed.before = maker_of(cpu, target);
    units_[cpu.core->index].registers[&target] = all.size() - 1;
    unread_result_ = &target;
}

void Deeds::pack(Cpu& cpu, Range bytes) {
    const PackStep& step = units_[cpu.core->index].packing;
    Engine& engine = engine_of(machine, *cpu.core);
    Deed& deed = add_tile(Deed::kPack, cpu, abi::Port::kPacker, step.place, bytes);
    will_write(deed, deed.node, bytes);
    deed.index = step.dest;
    deed.a = maker_of(cpu, engine.dest.of_pack(step.dest));
    deed.operation = uint32_t(engine.packing.relu);
    deed.adds = engine.packing.adds && exponent_bits(Format(deed.format)) == 8;
    if (deed.adds) deed.values = page_of(deed);  // what it adds onto
    math::Tile places = numbered_places();
    if (engine.packer_mask != abi::Axis::kNone) math::mask_edges(engine.packer_mask, places);
    deed.places = block_of(std::as_bytes(std::span(places)));
    has_unread_page_ = true;
}

uint32_t Deeds::maker_of(const Cpu& cpu, const DestRegister& target) {
    return target.written() ? units_[cpu.core->index].registers[&target] : 0;
}

uint32_t Deeds::block_of(std::span<const std::byte> bytes) {
    machine.spend(bytes.size());
    const auto [found, is_new] = block_numbers_.try_emplace(
        std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()), blocks.size());
    if (is_new) {
        blocks.push_back(&found->first);
        block_bytes_ += bytes.size();
    }
    return found->second;
}

uint32_t Deeds::words_of(const Part& part, const math::Tile& held, uint32_t format) {
    const math::Tile tile = math::as_on_host(held, Format(format), part.compute.fp32_dest_acc_en);
    return block_of(std::as_bytes(std::span(tile)));
}

uint32_t Deeds::page_of(const Deed& deed) {
    const uint32_t bytes = tile_bytes(Format(deed.format));
    std::array<uint8_t, sizeof(math::Tile)> page;
    const TileSpan span{0, deed.bytes, deed.row_stride,
                        std::max<uint64_t>(bytes / math::kTileValues, 1)};
    span.read(*machine.cores[deed.core].l1, deed.address, page.data());
    return block_of(std::as_bytes(std::span(page).first(bytes)));
}

}  // namespace km
