#include "card/cpu/hart.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

#include "card/costs.hpp"

namespace km {
namespace {

// No frame is smaller than 16 bytes, so only hand-written code can get this deep.
constexpr size_t kMostCallers = 1 << 16;

template <bool kWide>
struct CostsOf {
    static constexpr Cycle kInstruction = kWide ? cost::x280::kInstruction : cost::kInstruction;
    static constexpr Cycle kLoad = kWide ? cost::x280::kLoad : cost::kLocalLoad;
    static constexpr Cycle kJump = kWide ? cost::x280::kInstruction : cost::kJump;
    static constexpr Cycle kMultiply = kWide ? cost::x280::kMultiply : cost::kMultiply;
    static constexpr Cycle kDivide = kWide ? cost::x280::kDivide : cost::kDivide;
};

template <typename Word>
Word combine(Atomic kind, Word old, Word value) {
    using Signed = std::make_signed_t<Word>;
    switch (kind) {
        case Atomic::kAdd: return old + value;
        case Atomic::kLoadReserved: return old;
        case Atomic::kStoreConditional:
        case Atomic::kSwap: return value;
        case Atomic::kXor: return old ^ value;
        case Atomic::kOr: return old | value;
        case Atomic::kAnd: return old & value;
        case Atomic::kMin: return std::min<Signed>(old, value);
        case Atomic::kMax: return std::max<Signed>(old, value);
        case Atomic::kMinu: return std::min(old, value);
        case Atomic::kMaxu: return std::max(old, value);
    }
    return old;
}

template <typename Word>
Word map_bytes(Word word, bool reverse) {
    Word mapped = 0;
    for (size_t index = 0; index < sizeof(Word); ++index) {
        const Word byte = word >> index * 8 & 0xFF;
        mapped |=
            reverse ? byte << (sizeof(Word) - 1 - index) * 8 : Word(byte ? 0xFF : 0) << index * 8;
    }
    return mapped;
}

int32_t divide_words(Op op, uint32_t a, uint32_t b) {
    const int64_t top = int32_t(a), bottom = int32_t(b);  // wide, so that nothing overflows
    switch (op) {
        case Op::kDivw: return b == 0 ? -1 : top / bottom;
        case Op::kDivuw: return b == 0 ? -1 : a / b;
        case Op::kRemw: return b == 0 ? top : top % bottom;
        default: return b == 0 ? a : a % b;
    }
}

// The register's old value; none if it is not there, or cannot be written.
std::optional<uint64_t> swap_control_register(FloatUnit& floats, uint32_t word, uint64_t source,
                                              Cycle clock) {
    const uint32_t number = word >> 20, field = word >> 15 & 31, kind = word >> 12 & 3;
    if (number == kCycles || number == kMachineCycles) {
        return kind != 1 && field == 0 ? std::optional(clock) : std::nullopt;
    }
    if (number < kFloatFlags || number > kFloatControl) return std::nullopt;
    const uint64_t given = word >> 14 & 1 ? field : source;
    const uint64_t old = number == kFloatFlags      ? floats.flags
                         : number == kFloatRounding ? floats.rounding
                                                    : floats.rounding << 5 | floats.flags;
    const uint64_t value = kind == 1 ? given : kind == 2 ? old | given : old & ~given;
    if (number != kFloatRounding) floats.flags = value & 31;
    if (number != kFloatFlags) floats.rounding = (number == kFloatControl ? value >> 5 : value) & 7;
    return old;
}

}  // namespace

template <typename Word>
Stop Hart<Word>::run(Bus& bus, Cycle until) {
    using Signed = std::make_signed_t<Word>;
    using Wide = std::conditional_t<sizeof(Word) == 4, int64_t, __int128>;
    constexpr bool kWide = sizeof(Word) == 8;
    using Costs = CostsOf<kWide>;
    constexpr int kBits = sizeof(Word) * 8;
    constexpr Word kShift = kBits - 1;
#define KM_INLINE __attribute__((always_inline))

    // Copies, because a store through a byte pointer could otherwise change any member.
    const Instruction* const first = code->instructions.data();
    const Word count = code->instructions.size() - 1;
    const Word code_base = code->base;
    uint8_t* own;
    Word own_base, own_bytes, top_of_stack;
    if constexpr (kWide) {
        own = this->shared;
        own_base = this->shared_base;
        own_bytes = this->shared_bytes;
        top_of_stack = this->stack_top;
    } else {
        own = this->local.data();
        own_base = this->local_base;
        own_bytes = this->local.size();
        top_of_stack = own_base + own_bytes;
    }
    const Instruction* at = first + (pc - code_base) / 4;
    Cycle clock = time;
    Stop stop = Stop::kTimeUp;

    const auto address_of = [&](const Instruction* instruction)
                                KM_INLINE { return Word(code_base + (instruction - first) * 4); };
    const auto leave = [&](Stop why) KM_INLINE {
        pc = address_of(at);
        time = clock;
        return why;
    };
    const auto locate = [&](Word address, uint32_t bytes, bool writes, Word value, Cycle local_cost,
                            Cycle shared_cost, bool is_atomic = false) KM_INLINE -> uint8_t* {
        const bool aligned = (address & (bytes - 1)) == 0;
        const Word offset = address - own_base;
        if (!kWide && offset < own_bytes && aligned) [[likely]] {
            clock += local_cost;
            return own + offset;
        }
        if (clock > shared_until) {
            stop = leave(Stop::kAhead);
            return nullptr;
        }
        uint8_t* place;
        if constexpr (kWide) {
            const uint8_t right = writes ? this->kMayStore : this->kMayLoad;
            const bool cleared =
                offset < own_bytes && this->rights[offset / this->kLineBytes] & right;
            place = cleared ? own + offset : nullptr;
        } else {
            place = (writes ? this->writable : this->readable).find(address);
        }
        if (!aligned || !place) {
            stop = leave(Stop::kRefused);
            place = bus.resolve({address, bytes, writes, value});
            if (kWide) clock = time;  // a cache miss takes a while
        }
        bool shown = true;
        if constexpr (kWide) shown = !this->unshared.contains(address);
        if (shown && place) {
            stop = leave(Stop::kRefused);
            if (!bus.show({address & ~Word(bytes - 1), bytes, writes, value, is_atomic}))
                return nullptr;
        }
        clock += kWide ? local_cost : shared_cost;
        return place;
    };
    const auto load = [&]<typename Value>(Value value) KM_INLINE {
        const uint8_t* place =
            locate(x[at->rs1] + at->value, sizeof value, false, 0, Costs::kLoad, cost::kL1Load);
        if (!place) return false;
        std::memcpy(&value, place, sizeof value);
        x[at->rd] = value;
        ++at;
        return true;
    };
    const auto store = [&]<typename Value>(Value value) KM_INLINE {
        uint8_t* place = locate(x[at->rs1] + at->value, sizeof value, true, value,
                                Costs::kInstruction, Costs::kInstruction);
        if (!place) return false;
        std::memcpy(place, &value, sizeof value);
        ++at;
        return true;
    };
    // These return whether to carry on.
    const auto jump = [&](const Instruction* target, bool may_loop) KM_INLINE {
        const Instruction* from = at;
        at = target;
        clock += Costs::kJump;
        if (clock < until || !may_loop) [[likely]] {
            return true;
        }
        last_jump = address_of(from);
        stop = leave(Stop::kTimeUp);
        return false;
    };
    const auto branch = [&](bool taken) KM_INLINE {
        if (taken) return jump(at + at->value, at->value <= 0);
        clock += Costs::kInstruction;
        ++at;
        return true;
    };
    const auto load_float = [&]<typename Value>(Value value) KM_INLINE {
        const uint8_t* place =
            locate(x[at->rs1] + at->value, sizeof value, false, 0, Costs::kLoad, 0);
        if (!place) return false;
        if constexpr (kWide) {
            uint64_t boxed = ~uint64_t{0};
            std::memcpy(&boxed, place, sizeof value);
            this->floats.f[at->rd % kDiscard] = boxed;
        }
        ++at;
        return true;
    };
    const auto float_source = [&]() KM_INLINE {
        if constexpr (kWide) return this->floats.f[at->rs2];
        return uint64_t{0};
    };
    // A load and then a store, so that the bus sees the value that is really stored.
    const auto atomic = [&]<typename Value>(Value old) KM_INLINE {
        if constexpr (kWide) {
            const Word address = x[at->rs1];
            const auto kind = Atomic(at->value);
            uint8_t* place = locate(address, sizeof old, false, 0, 0, 0, true);
            if (!place) return false;
            std::memcpy(&old, place, sizeof old);
            const std::array<uint64_t, 2> seen{address, old};
            const bool fails = kind == Atomic::kStoreConditional && this->reserved != seen;
            if (kind != Atomic::kLoadReserved && !fails) {
                const Value value = combine<Value>(kind, old, x[at->rs2]);
                place = locate(address, sizeof old, true, value, 0, 0, true);
                if (!place) return false;
                std::memcpy(place, &value, sizeof value);
            }
            if (kind == Atomic::kLoadReserved) this->reserved = seen;
            if (kind == Atomic::kStoreConditional) this->reserved.reset();
            x[at->rd] = kind == Atomic::kStoreConditional ? fails : std::make_signed_t<Value>(old);
        }
        clock += cost::x280::kAtomic;
        ++at;
        return true;
    };

    for (;;) {
        const Word a = x[at->rs1];
        const Word b = x[at->rs2];
        const Word value = Signed(at->value);
        Word result;
        // clang-format off
        switch (at->op) {
            case Op::kConstant: result = value; break;
            case Op::kAddi: result = a + value; break;
            case Op::kSlti: result = Signed(a) < Signed(value); break;
            case Op::kSltiu: result = a < value; break;
            case Op::kXori: result = a ^ value; break;
            case Op::kOri: result = a | value; break;
            case Op::kAndi: result = a & value; break;
            case Op::kSlli: result = a << (value & kShift); break;
            case Op::kSrli: result = a >> (value & kShift); break;
            case Op::kSrai: result = Signed(a) >> (value & kShift); break;
            case Op::kAdd: result = a + b; break;
            case Op::kSub: result = a - b; break;
            case Op::kSll: result = a << (b & kShift); break;
            case Op::kSlt: result = Signed(a) < Signed(b); break;
            case Op::kSltu: result = a < b; break;
            case Op::kXor: result = a ^ b; break;
            case Op::kSrl: result = a >> (b & kShift); break;
            case Op::kSra: result = Signed(a) >> (b & kShift); break;
            case Op::kOr: result = a | b; break;
            case Op::kAnd: result = a & b; break;

            case Op::kMul: result = a * b; clock += Costs::kMultiply - 1; break;
            case Op::kMulh:
                result = Wide(Signed(a)) * Signed(b) >> kBits; clock += Costs::kMultiply - 1; break;
            case Op::kMulhsu:
                result = Wide(Signed(a)) * Wide(b) >> kBits; clock += Costs::kMultiply - 1; break;
            case Op::kMulhu:
                result = (Wide(Signed(a)) * Wide(b) >> kBits) + (Signed(a) < 0 ? b : 0);
                clock += Costs::kMultiply - 1;
                break;
            case Op::kDiv:
                result = b == 0 ? ~Word(0) : Signed(b) == -1 ? -a : Word(Signed(a) / Signed(b));
                clock += Costs::kDivide - 1;
                break;
            case Op::kRem:
                result = b == 0 ? a : Signed(b) == -1 ? 0 : Word(Signed(a) % Signed(b));
                clock += Costs::kDivide - 1;
                break;
            case Op::kDivu: result = b == 0 ? ~Word(0) : a / b; clock += Costs::kDivide - 1; break;
            case Op::kRemu: result = b == 0 ? a : a % b; clock += Costs::kDivide - 1; break;

            case Op::kShiftAdd: result = (a << value) + b; break;
            case Op::kAndn: result = a & ~b; break;
            case Op::kOrn: result = a | ~b; break;
            case Op::kXnor: result = ~(a ^ b); break;
            case Op::kMin: result = std::min<Signed>(a, b); break;
            case Op::kMinu: result = std::min(a, b); break;
            case Op::kMax: result = std::max<Signed>(a, b); break;
            case Op::kMaxu: result = std::max(a, b); break;
            case Op::kRol: result = std::rotl(a, b & kShift); break;
            case Op::kRor: result = std::rotr(a, b & kShift); break;
            case Op::kRori: result = std::rotr(a, value & kShift); break;
            case Op::kClz: result = std::countl_zero(a); break;
            case Op::kCtz: result = std::countr_zero(a); break;
            case Op::kCpop: result = std::popcount(a); break;
            case Op::kSextB: result = int8_t(a); break;
            case Op::kSextH: result = int16_t(a); break;
            case Op::kZextH: result = uint16_t(a); break;
            case Op::kOrcB: result = map_bytes(a, false); break;
            case Op::kRev8: result = map_bytes(a, true); break;

            case Op::kLb: if (load(int8_t{})) continue; return stop;
            case Op::kLh: if (load(int16_t{})) continue; return stop;
            case Op::kLw: if (load(int32_t{})) continue; return stop;
            case Op::kLbu: if (load(uint8_t{})) continue; return stop;
            case Op::kLhu: if (load(uint16_t{})) continue; return stop;
            case Op::kSb: if (store(uint8_t(b))) continue; return stop;
            case Op::kSh: if (store(uint16_t(b))) continue; return stop;
            case Op::kSw: if (store(uint32_t(b))) continue; return stop;

            case Op::kAddiw: result = int32_t(a + value); break;
            case Op::kSlliw: result = int32_t(a << (value & 31)); break;
            case Op::kSrliw: result = int32_t(uint32_t(a) >> (value & 31)); break;
            case Op::kSraiw: result = int32_t(a) >> (value & 31); break;
            case Op::kAddw: result = int32_t(a + b); break;
            case Op::kSubw: result = int32_t(a - b); break;
            case Op::kSllw: result = int32_t(a << (b & 31)); break;
            case Op::kSrlw: result = int32_t(uint32_t(a) >> (b & 31)); break;
            case Op::kSraw: result = int32_t(a) >> (b & 31); break;
            case Op::kMulw: result = int32_t(a * b); clock += Costs::kMultiply - 1; break;
            case Op::kDivw: case Op::kDivuw: case Op::kRemw: case Op::kRemuw:
                result = divide_words(at->op, a, b); clock += Costs::kDivide - 1; break;
            case Op::kLwu: if (kWide && load(uint32_t{})) continue; return stop;
            case Op::kLd: if (kWide && load(Word{})) continue; return stop;
            case Op::kSd: if (kWide && store(b)) continue; return stop;
            case Op::kFlw: if (kWide && load_float(uint32_t{})) continue; return stop;
            case Op::kFld: if (kWide && load_float(uint64_t{})) continue; return stop;
            case Op::kFsw: if (kWide && store(uint32_t(float_source()))) continue; return stop;
            case Op::kFsd: if (kWide && store(Word(float_source()))) continue; return stop;
            case Op::kAtomicWord: if (kWide && atomic(uint32_t{})) continue; return stop;
            case Op::kAtomicDouble: if (kWide && atomic(uint64_t{})) continue; return stop;

            case Op::kBeq: if (branch(a == b)) continue; return stop;
            case Op::kBne: if (branch(a != b)) continue; return stop;
            case Op::kBlt: if (branch(Signed(a) < Signed(b))) continue; return stop;
            case Op::kBge: if (branch(Signed(a) >= Signed(b))) continue; return stop;
            case Op::kBltu: if (branch(a < b)) continue; return stop;
            case Op::kBgeu: if (branch(a >= b)) continue; return stop;
                // clang-format on

            case Op::kAtomic: {
                uint8_t* place = locate(a, 4, true, b, cost::kLocalLoad, cost::kL1Atomic, true);
                if (!place) return stop;
                uint32_t word;
                std::memcpy(&word, place, 4);
                result = int32_t(word);
                word = combine<uint32_t>(Atomic(value), word, b);
                std::memcpy(place, &word, 4);
                break;
            }
            case Op::kFloat:
                if constexpr (kWide) {
                    if (this->floats.execute(value, x, code->reads_float_flags)) {
                        clock += FloatUnit::divides(value) ? Costs::kDivide : cost::x280::kFloat;
                        ++at;
                        continue;
                    }
                }
                return leave(Stop::kIllegal);
            case Op::kControlRegister:
                if constexpr (kWide) {
                    if (const auto old = swap_control_register(this->floats, value, a, clock)) {
                        result = *old;
                        break;
                    }
                }
                return leave(Stop::kIllegal);
            case Op::kCall:
                if (callers.size() == kMostCallers) return leave(Stop::kStackOverflow);
                callers.push_back(address_of(at));
                [[fallthrough]];
            case Op::kJump:
                x[at->rd] = address_of(at + 1);
                if (jump(at + at->value, at->value <= 0 || at->op == Op::kCall)) continue;
                return stop;
            case Op::kCallRegister:
            case Op::kJumpRegister:
            case Op::kReturn: {
                const Word offset = ((a + value) & ~Word(1)) - code_base;
                if (offset % 4 != 0 || offset / 4 >= count) return leave(Stop::kWildJump);
                const bool returns = at->op == Op::kReturn && !callers.empty();
                if (returns) callers.pop_back();
                if (at->op == Op::kCallRegister) {
                    if (callers.size() == kMostCallers) return leave(Stop::kStackOverflow);
                    callers.push_back(address_of(at));
                }
                x[at->rd] = address_of(at + 1);
                if (jump(first + offset / 4, !returns)) continue;
                return stop;
            }
            case Op::kGrowStack:
            case Op::kSubtractFromStack:
            case Op::kAddToStack:
                result = at->op == Op::kGrowStack    ? a + value
                         : at->op == Op::kAddToStack ? (a << value) + b
                                                     : a - b;
                if (result < stack_floor || result > top_of_stack) {
                    return leave(Stop::kStackOverflow);
                }
                break;

            case Op::kNothing: result = x[at->rd]; break;
            case Op::kEcall: return leave(Stop::kEcall);
            case Op::kBreak: return leave(Stop::kBreak);
            case Op::kPastTheEnd: return leave(Stop::kWildJump);
            case Op::kIllegal: return leave(Stop::kIllegal);
            default: __builtin_unreachable();
        }
        x[at->rd] = result;
        clock += Costs::kInstruction;
        ++at;
    }
#undef KM_INLINE
}

template struct Hart<uint32_t>;
template struct Hart<uint64_t>;

}  // namespace km
