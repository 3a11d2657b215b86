#include "card/rules/unwritten/cpu_flow.hpp"

#include <bit>

#include "card/rules/wording.hpp"
#include "include/komorebi/virtual/x280_abi.h"
#include "include/komorebi/virtual/zone_abi.h"

namespace km::unwritten {
namespace {

// Stepping is slow, and padding may lie in a variable for good.
constexpr uint32_t kMostSteps = 100'000;
constexpr uint32_t kFirstArgument = 10;

constexpr bool has_immediate(Op op) {
    return (op >= Op::kAddi && op <= Op::kSrai) || op == Op::kRori;
}
constexpr bool has_one_source(Op op) {
    return has_immediate(op) || (op >= Op::kClz && op <= Op::kRev8);
}

// The registers after these may hold anything.
constexpr uint32_t arguments_of(uint32_t call) {
    switch (call) {
        case abi::kRead:
        case abi::kWrite:
        case abi::kWriteWord:
        case abi::kAtomicAdd:
        case abi::kSetState:
        case abi::kUnpack: return 5;
        case abi::kVector: return 6;
        case abi::kPack:
        case abi::kGiveUp:
        case kPortSend: return 4;
        case abi::kZoneBegin:
        case abi::kZoneEnd: return 0;
        default: return 2;
    }
}

// Where an instruction that only moves or masks bits puts the garbage of its sources `a` and `b`.
// None for any other.
std::optional<uint32_t> moved_bits(Op op, uint32_t a, uint32_t b, uint32_t a_bits,
                                   uint32_t b_bits) {
    const auto anded = [&](uint32_t x, uint32_t y) {
        return (a_bits | b_bits) & (x | a_bits) & (y | b_bits);
    };
    switch (op) {
        case Op::kAnd:
        case Op::kAndi: return anded(a, b);
        case Op::kAndn: return anded(a, ~b);
        case Op::kOr:
        case Op::kOri: return anded(~a, ~b);
        case Op::kOrn: return anded(~a, b);
        case Op::kXor:
        case Op::kXori:
        case Op::kXnor: return a_bits | b_bits;
        case Op::kSextB: return int8_t(a_bits);
        case Op::kSextH: return int16_t(a_bits);
        case Op::kZextH: return uint16_t(a_bits);
        case Op::kRev8: return __builtin_bswap32(a_bits);
        default: break;
    }
    if (op == Op::kAdd || op == Op::kAddi) {
        if (!(b | b_bits) || !(a | a_bits)) return a_bits | b_bits;
    }
    if (b_bits & 31) return std::nullopt;
    switch (op) {
        case Op::kSll:
        case Op::kSlli: return a_bits << (b & 31);
        case Op::kSrl:
        case Op::kSrli: return a_bits >> (b & 31);
        case Op::kSra:
        case Op::kSrai: return int32_t(a_bits) >> (b & 31);
        case Op::kRol: return std::rotl(a_bits, b & 31);
        case Op::kRor:
        case Op::kRori: return std::rotr(a_bits, b & 31);
        default: return std::nullopt;
    }
}

}  // namespace

void CpuFlow::follow(Cpu& cpu) {
    states_[&cpu].steps_left = kMostSteps;
    machine_.unit<Stepper>().follower_of(cpu) = this;
}

void CpuFlow::overwritten(const Cpu& cpu, Range bytes) {
    const auto state = states_.find(&cpu);
    if (state == states_.end()) return;
    state->second.local.clear(Range::at(bytes.begin - cpu.local_base, bytes.size()));
}

bool CpuFlow::on_step(Cpu& cpu, const Step& step) {
    State& state = *(state_ = &states_[&cpu]);
    state.registers[kDiscard] = {};
    const Value result = result_of(cpu, step);
    const Op op = step.instruction.op;
    const bool has_result = op != Op::kEcall && op != Op::kNothing &&
                            !(op >= Op::kSb && op <= Op::kSw) &&
                            !(op >= Op::kBeq && op <= Op::kBgeu);
    if (has_result) state.registers[step.instruction.rd] = result;

    // A function has returned, and its variables are gone.
    if (op >= Op::kGrowStack && op <= Op::kAddToStack && cpu.x[kStackPointer] > step.a) {
        state.local.clear({step.a - cpu.local_base, cpu.x[kStackPointer] - cpu.local_base});
    }
    const bool holds_garbage =
        !state.local.empty() || std::ranges::any_of(state.registers, &Value::bits);
    if (holds_garbage && --state.steps_left > 0) return true;
    states_.erase(&cpu);
    return false;
}

CpuFlow::Value CpuFlow::result_of(Cpu& cpu, const Step& step) {
    Value &a = state_->registers[step.instruction.rs1],
          &b = state_->registers[step.instruction.rs2];
    switch (step.instruction.op) {
        case Op::kLb: return load(cpu, step, 1, true);
        case Op::kLbu: return load(cpu, step, 1, false);
        case Op::kLh: return load(cpu, step, 2, true);
        case Op::kLhu: return load(cpu, step, 2, false);
        case Op::kLw: return load(cpu, step, 4, false);
        case Op::kSb: store(cpu, step, 1); break;
        case Op::kSh: store(cpu, step, 2); break;
        case Op::kSw: store(cpu, step, 4); break;
        case Op::kEcall: call(cpu, step); break;
        case Op::kAtomic: use(cpu, step, b, "computes with"); break;
        case Op::kBeq:
        case Op::kBne:
            // Good bits that differ settle it.
            if ((step.a ^ step.b) & ~a.bits & ~b.bits) break;
            [[fallthrough]];
        case Op::kBlt:
        case Op::kBge:
        case Op::kBltu:
        case Op::kBgeu:
            use(cpu, step, a, "tests");
            use(cpu, step, b, "tests");
            break;
        case Op::kJumpRegister:
        case Op::kCallRegister:
        case Op::kReturn: use(cpu, step, a, "jumps by"); break;
        case Op::kNothing:
        case Op::kConstant:
        case Op::kJump:
        case Op::kCall:
        case Op::kGrowStack: break;
        default: return computed(cpu, step);
    }
    return {};
}

CpuFlow::Value CpuFlow::computed(Cpu& cpu, const Step& step) {
    const auto [op, rd, rs1, rs2, immediate, cycles] = step.instruction;
    Value none;
    Value &a = state_->registers[rs1], &b = has_one_source(op) ? none : state_->registers[rs2];
    if (!(a.bits | b.bits)) return {};
    const uint32_t second = has_immediate(op) ? immediate : step.b;
    Value result = a.bits ? a : b;
    result.changed = a.changed || b.changed;

    if (const auto bits = moved_bits(op, step.a, second, a.bits, b.bits)) {
        const bool flips = op == Op::kXor || op == Op::kXori || op == Op::kXnor;
        const bool shifts = (op >= Op::kSlli && op <= Op::kSrai) || op == Op::kSll ||
                            op == Op::kSrl || op == Op::kSra || (op >= Op::kRol && op <= Op::kRori);
        result.changed |= flips || (shifts && second % 8);
        result.bits = *bits;
        return result.bits ? result : Value{};
    }
    if (op == Op::kMul && (!(step.a | a.bits) || !(second | b.bits))) return {};
    // Carries only go upwards, so the bits below the garbage are still good.
    const uint32_t bits = a.bits | b.bits;
    const bool only_carries = op == Op::kAdd || op == Op::kAddi || op == Op::kSub ||
                              op == Op::kMul || op == Op::kShiftAdd;
    if (only_carries && !(bits & 1)) {
        result.bits = bits | -bits;
        result.origin = garbage_.computed(result.origin, place_of(cpu, step));
        return result;
    }
    use(cpu, step, a, "computes with");
    use(cpu, step, b, "computes with");
    return {};
}

CpuFlow::Value CpuFlow::load(Cpu& cpu, const Step& step, uint32_t bytes, bool is_signed) {
    use(cpu, step, state_->registers[step.instruction.rs1], "makes an address from");
    const uint32_t address = (step.a + step.instruction.value) & -bytes;
    const bool in_l1 = kL1.contains(address);
    const Range loaded = Range::at(in_l1 ? address : address - cpu.local_base, bytes);
    Value value;
    const Stretches found =
        in_l1 ? garbage_.take_from(Node::core(cpu.core->index), loaded) : state_->local.in(loaded);
    for (const auto& [part, mark] : found) {
        for (uint64_t byte = part.begin; byte < part.end; ++byte) {
            value.bits |= uint32_t{mark.bits} << (byte - loaded.begin) * 8;
        }
        if (!garbage_.origin(value.origin).computed) value.origin = mark.origin;
    }
    if (is_signed) value.bits = bytes == 1 ? int8_t(value.bits) : int16_t(value.bits);
    if (in_l1 && value.bits) value.loaded = place_of(cpu, step).site;
    return value;
}

void CpuFlow::store(Cpu& cpu, const Step& step, uint32_t bytes) {
    use(cpu, step, state_->registers[step.instruction.rs1], "makes an address from");
    const uint32_t address = (step.a + step.instruction.value) & -bytes;
    const bool in_l1 = kL1.contains(address);
    const uint64_t first = in_l1 ? address : address - cpu.local_base;
    const Value& value = state_->registers[step.instruction.rs2];
    if (!in_l1) state_->local.clear(Range::at(first, bytes));
    for (uint32_t byte = 0; byte < bytes; ++byte) {
        Mark mark{value.origin, uint8_t(value.bits >> byte * 8)};
        if (!mark.bits) continue;
        const Place place = place_of(cpu, step);
        if (value.changed || mark.bits != 0xFF) mark.origin = garbage_.computed(mark.origin, place);
        const Range target = Range::at(first + byte, 1);
        in_l1 ? garbage_.deliver(Node::core(place.core), {target, mark}, place)
              : state_->local.set(target, mark);
    }
}

void CpuFlow::call(Cpu& cpu, const Step& step) {
    const uint32_t number = cpu.argument(7);
    // The command loop hands the result in, so its line would say nothing.
    if (Value& result = state_->registers[kFirstArgument + 1];
        number == abi::kFinishCommand && result.bits && result.loaded) {
        garbage_.name(kUsed, {cpu.core->index, cpu.role, result.loaded},
                      text("This loads bytes of ", garbage_.source_of(result.origin),
                           ", and they become the command's result."),
                      result.origin);
        result = {};
    }
    for (uint32_t index = 0; index < arguments_of(number); ++index) {
        use(cpu, step, state_->registers[kFirstArgument + index], "makes a call with");
    }
    if (number != abi::kPrint) return;
    const uint64_t bytes =
        std::min<uint64_t>(cpu.argument(2) * sizeof(abi::PrintValue), cpu.local.size());
    for (const auto& [part, mark] :
         state_->local.in(Range::at(cpu.argument(1) - cpu.local_base, bytes))) {
        Value printed{mark.bits, mark.origin};
        use(cpu, step, printed, "prints");
    }
}

// Once it is named it counts as good, so that one mistake is one finding.
void CpuFlow::use(Cpu& cpu, const Step& step, Value& value, const char* deed) {
    if (!value.bits) return;
    const Place place = place_of(cpu, step);
    std::vector<Related> related;
    if (value.loaded) related = {{value.loaded, "The value was loaded here."}};
    garbage_.name(kUsed, place,
                  text(subject(cpu.role), " ", deed, " a value that comes from bytes of ",
                       garbage_.source_of(value.origin), "."),
                  value.origin, std::move(related));
    value = {};
}

Place CpuFlow::place_of(const Cpu& cpu, const Step& step) {
    return {cpu.core->index, cpu.role, machine_.sites.intern(cpu.image, cpu.callers, step.pc)};
}

}  // namespace km::unwritten
