// SFPI: the vector unit as a kernel's own code drives it, an instruction at a time. Each is timed
// as it is issued, and runs later with the rest of its batch.
#include "card/compute/sfpi_unit.hpp"

#include <cstring>

#include "card/compute/vector_unit.hpp"
#include "card/stepper.hpp"

namespace km {
namespace math::sfpi {
namespace {

constexpr size_t kLargestBatch = 16'384, kMostBlocks = 1'024, kMostFreeInARow = 32;
constexpr uint64_t kInstructionEffort = 100;  // host time
// No small number and no address looks like a handle.
constexpr Handle kHandlesOfMath = 0xA000'0000, kHandlesOfPack = 0xB000'0000, kHandles = 1 << 28;

class Unit {
public:
    Unit(Machine& machine, Cpu& cpu) : machine_(machine), cpu_(cpu) { batch_.first = handles(); }

    void issue();
    void seek(uint32_t index);
    void finish();
    void preview();
    void forget_first_constant() { constants_[0] = 0; }

private:
    Handle handles() const { return cpu_.role == kPack ? kHandlesOfPack : kHandlesOfMath; }
    Handle add(Instruction one);
    Handle carry_out(Instruction one);
    Handle both(Handle outer, Handle inner);
    void enable(Handle condition) { enabled_ = condition, ++block_; }
    Handle as_enabled(Handle handle, size_t side) const;
    bool is_constant(Handle handle, uint32_t bits) const;
    Cycle cycles_of(const Instruction& one) const;
    void take_time(Cycle cycles);
    VectorWork work_of(const Batch& batch) const;
    void keep(std::span<const Vector> made);

    Machine& machine_;
    Cpu& cpu_;
    Batch batch_;
    std::array<Handle, abi::kSfpiConstants> constants_{};

    Handle enabled_ = 0;  // 0 for all lanes
    std::vector<Handle> outer_;
    uint32_t block_ = 0;

    // dst_reg[0], and the start of its face, in vectors.
    uint32_t position_ = 0, face_ = 0;
    bool is_placed_ = false;

    Cycle began_ = 0, free_ = 0, owed_ = 0;
    size_t free_in_a_row_ = 0;
};

void Unit::issue() {
    if (batch_.instructions.size() >= kLargestBatch) finish();
    if (!std::exchange(cpu_.has_sfpi_batch, true)) {
        const Cycle unit_free = cpu_.role == kPack ? 0 : engine_of(machine_, *cpu_.core).math_free;
        began_ = free_ = cpu_.time = std::max(cpu_.time, unit_free);
    }
    Instruction one{Sfpi(cpu_.argument(0)),
                    abi::Layout(cpu_.argument(0) >> 8),
                    cpu_.argument(1),
                    {cpu_.argument(2), cpu_.argument(3), cpu_.argument(4), cpu_.argument(5)}};
    if (one.op >= Sfpi::kCount) return machine_.trap(cpu_, {Trap::kNoSuchCall, cpu_.argument(7)});
    const bool reaches_dest = one.op == Sfpi::kLoad || one.op == Sfpi::kStore;
    if (reaches_dest) one.given += position_;
    if (reaches_dest || one.op == Sfpi::kGetConstant || one.op == Sfpi::kSetConstant) {
        machine_.tell<&Observer::on_sfpi>(cpu_, SfpiStep{one, reaches_dest, is_placed_});
    }
    if (cpu_.halted()) return;
    cpu_.answer(carry_out(one));
    take_time(std::exchange(owed_, 0));
}

Handle Unit::carry_out(Instruction one) {
    auto& [a, b, c, d] = one.operands;
    const Handle outer = outer_.empty() ? 0 : outer_.back();
    Handle& constant = constants_[one.given % constants_.size()];
    switch (one.op) {
        case Sfpi::kAssign:
            if (!enabled_) return b;
            return add({one.op, {}, 0, {as_enabled(a, 0), as_enabled(b, 1), enabled_}});
        case Sfpi::kStore: b = enabled_; return add(one);
        case Sfpi::kMultiply:
            // The compiler drops a factor of 1, so that a denormal or a -0 gets through.
            for (int side = 0; side < 2; ++side, std::swap(a, b)) {
                if (is_constant(b, as_word(1))) return a;
                if (is_constant(b, as_word(-1))) return carry_out({Sfpi::kNegate, {}, 0, {a}});
            }
            [[fallthrough]];
        case Sfpi::kAdd:
        case Sfpi::kNegate: a = as_enabled(a, 1), b = as_enabled(b, 1); return add(one);
        case Sfpi::kSetConstant: return constant = add(one);
        // The reciprocal's init leaves 2 in the first. The rules name a read of anything else.
        case Sfpi::kGetConstant:
            return constant ? constant : add({Sfpi::kConstant, {}, as_word(2)});
        case Sfpi::kAdvance: position_ += one.given, ++owed_; return 0;
        case Sfpi::kNextFace: position_ = face_ += kVectorsInFace, owed_ += 2; return 0;
        case Sfpi::kBeginBlock:
            owed_ += !outer_.empty();
            if (outer_.size() < kMostBlocks) outer_.push_back(enabled_);
            return 0;
        case Sfpi::kNarrowBlock: enable(both(enabled_, a)); return 0;
        case Sfpi::kInvertBlock:
            ++owed_;
            enable(both(outer, add({Sfpi::kIsNot, {}, 0, {enabled_}})));
            return 0;
        case Sfpi::kEndBlocks:
            for (; one.given && !outer_.empty(); --one.given, outer_.pop_back(), ++owed_) {
                enable(outer_.back());
            }
            return 0;
        default: return add(one);
    }
}

Handle Unit::add(Instruction one) {
    one.block = block_;
    one.site = machine_.site_of(cpu_);
    owed_ += cycles_of(one);
    batch_.instructions.push_back(one);
    return batch_.first + batch_.instructions.size() - 1;
}

Handle Unit::both(Handle outer, Handle inner) {
    return outer ? add({Sfpi::kAreBoth, {}, 0, {outer, inner}}) : inner;
}

// Within the block in which a variable was assigned, the enabled lanes have the new value (side 1)
// and the others the old (side 0).
Handle Unit::as_enabled(Handle handle, size_t side) const {
    const Instruction* maker = batch_.maker_of(handle);
    const bool is_fresh = maker && maker->op == Sfpi::kAssign && maker->block == block_;
    return is_fresh ? maker->operands[side] : handle;
}

bool Unit::is_constant(Handle handle, uint32_t bits) const {
    const Instruction* maker = batch_.maker_of(handle);
    return maker && maker->op == Sfpi::kConstant && maker->given == bits;
}

// Whether a product has other uses is not known yet, so every sum of one counts as joined with it.
Cycle Unit::cycles_of(const Instruction& one) const {
    if (one.op == Sfpi::kConstant) {
        const bool is_built_in = !one.given || (one.given & ~kSignBit) == as_word(1);
        const bool is_short = !uint16_t(one.given) || one.given + 0x8000 < 0x18000;
        return is_built_in ? 0 : is_short ? 1 : 2;
    }
    const Cycle cycles = facts_of(one.op).cycles;
    bool waits = false;
    for (Handle input : one.inputs()) {
        const Instruction* maker = batch_.maker_of(input);
        if (maker && maker->op == Sfpi::kNegate)
            maker = batch_.maker_of(input = maker->operands[0]);
        if (!maker || (maker->op != Sfpi::kMultiply && maker->op != Sfpi::kAdd)) continue;
        if (one.op == Sfpi::kAdd && maker->op == Sfpi::kMultiply && maker->block == block_)
            return 0;
        waits |= maker == &batch_.instructions.back();
    }
    return cycles && waits ? cycles + cost::kSfpiResultWait : cycles;
}

// A card's CPU issues an instruction a cycle, so the time of making the call here is given back.
void Unit::take_time(Cycle cycles) {
    free_in_a_row_ = cycles ? 0 : free_in_a_row_ + 1;
    const Cycle begin = std::max(free_ + cost::kSfpiCall, cpu_.time) - cost::kSfpiCall;
    free_ = begin + cycles + (free_in_a_row_ > kMostFreeInARow);  // no loop may stop the clock
    cpu_.time = free_ - std::min(free_, cost::kCall);
    if (Attendant* attendant = machine_.unit<Stepper>().attendant) {
        attendant->on_sfpi_issued(cpu_, begin, batch_);
    }
}

void Unit::seek(uint32_t index) {
    is_placed_ = index != abi::kNoRegister;
    position_ = face_ = is_placed_ ? index * kVectorsInTile : 0;
}

VectorWork Unit::work_of(const Batch& batch) const {
    VectorWork work{.op = abi::VectorOp::kSfpi,
                    .wide_dest = cpu_.part().compute.fp32_dest_acc_en,
                    .batch = &batch};
    for (const Instruction& one : batch.instructions) {
        if (one.op != Sfpi::kStore) continue;
        work.a = work.out = one.dest();
        work.flags = one.layout == abi::Layout::kInt32    ? abi::kInt32
                     : one.layout == abi::Layout::kUint32 ? abi::kUint32
                     : one.layout == abi::Layout::kUint16 ? abi::kUint16
                                                          : 0u;
    }
    return work;
}

void Unit::finish() {
    cpu_.has_sfpi_batch = false;
    if (batch_.instructions.empty()) return;
    batch_.optimise();
    const VectorWork work = work_of(batch_);
    const Workspace done = rehearse(machine_, cpu_, work);
    machine_.spend(batch_.instructions.size() * kInstructionEffort);
    if (Attendant* attendant = machine_.unit<Stepper>().attendant) {
        attendant->on_sfpi_run(cpu_, batch_, done.made);
    }
    std::vector<uint32_t> inputs;
    for (const Instruction* load : batch_.first_loads()) inputs.push_back(load->dest());

    // The whole batch counts as the work of its last store.
    cpu_.earlier_site = batch_.instructions.back().site;
    for (const Instruction& one : batch_.instructions) {
        if (one.op == Sfpi::kStore) cpu_.earlier_site = one.site;
    }
    machine_.tell<&Observer::on_vector_op>(cpu_, VectorStep{work, inputs, done.outputs, done.made});
    machine_.record(cpu_, {.time = began_,
                           .kind = EventKind::kMath,
                           .index = 1,
                           .count = uint32_t(batch_.instructions.size()),
                           .peer_address = uint32_t(free_ - began_),
                           .link = work.out});
    cpu_.earlier_site = kNoSite;

    Dest& dest = engine_of(machine_, *cpu_.core).dest;
    for (const uint32_t index : done.outputs) {
        dest.of(cpu_, index) = {done.result(index).words, Cleared::kNone};
    }
    if (!is_placed_) seek(abi::kNoRegister);
    keep(done.made);
}

void Unit::preview() {
    Batch batch = batch_;
    batch.optimise();
    const Workspace done = rehearse(machine_, cpu_, work_of(batch));
    machine_.unit<Stepper>().attendant->on_sfpi_run(cpu_, batch, done.made);
}

// Begins the next batch, with each vector whose handle is still anywhere in the CPU.
void Unit::keep(std::span<const Vector> made) {
    std::map<Handle, Vector> kept;
    const auto consider = [&](Handle word) {
        if (word - handles() >= kHandles) return;
        if (word - batch_.first < made.size()) {
            const Vector& vector = made[word - batch_.first];
            kept.try_emplace(word, Vector{.words = vector.words, .unset = vector.unset});
        } else if (auto found = batch_.earlier.extract(word)) {
            kept.insert(std::move(found));
        }
    };
    for (const std::span<const Handle> words :
         {std::span<const Handle>(cpu_.x), {constants_}, {outer_}, {&enabled_, 1}}) {
        std::ranges::for_each(words, consider);
    }
    for (size_t at = 0; at + sizeof(Handle) <= cpu_.local.size(); at += sizeof(Handle)) {
        Handle word;
        std::memcpy(&word, &cpu_.local[at], sizeof word);
        consider(word);
    }
    batch_.earlier = std::move(kept);
    batch_.first += made.size();
    if (batch_.first - handles() > kHandles - 2 * kLargestBatch) batch_.first = handles();
    batch_.instructions.clear();
}

class Units {
public:
    explicit Units(Machine& machine) : machine_(machine) {}

    Unit& of(Cpu& cpu) {
        std::unique_ptr<Unit>& unit = units_[cpu.core->index][cpu.role];
        if (!unit) unit = std::make_unique<Unit>(machine_, cpu);
        return *unit;
    }

private:
    Machine& machine_;
    std::array<std::array<std::unique_ptr<Unit>, kRoles>, kCores> units_;
};

Unit& unit_of(Machine& machine, Cpu& cpu) { return machine.unit<Units>().of(cpu); }

const CallHandler kIssue{abi::kSfpi, kPrivate,
                         [](Machine& machine, Cpu& cpu) { unit_of(machine, cpu).issue(); }};
const CallHandler kSeek{abi::kSfpiSeek, kActs, [](Machine& machine, Cpu& cpu) {
                            unit_of(machine, cpu).seek(cpu.argument(0));
                        }};

}  // namespace
}  // namespace math::sfpi

void finish_sfpi_batch(Machine& machine, Cpu& cpu) { math::sfpi::unit_of(machine, cpu).finish(); }

void preview_sfpi_batch(Machine& machine, Cpu& cpu) { math::sfpi::unit_of(machine, cpu).preview(); }

void set_up_sfpi_constants(Machine& machine, Cpu& cpu, abi::VectorOp op) {
    if (facts_of(op).sets_first_constant())
        math::sfpi::unit_of(machine, cpu).forget_first_constant();
}

}  // namespace km
