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

template <typename Word>
Word combine(Atomic kind, Word old, Word value) {
    using Signed = std::make_signed_t<Word>;
    switch (kind) {
        case Atomic::kAdd: return old + value;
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

}  // namespace

template <typename Word>
Stop Hart<Word>::run(Bus& bus, Cycle until) {
    using Signed = std::make_signed_t<Word>;
    using Wide = std::conditional_t<sizeof(Word) == 4, int64_t, __int128>;
    constexpr int kBits = sizeof(Word) * 8;
    constexpr Word kShift = kBits - 1;
#define KM_INLINE __attribute__((always_inline))

    // Copies, because a store through a byte pointer could otherwise change any member.
    const Instruction* const first = code->instructions.data();
    const Word count = code->instructions.size() - 1;
    const Word code_base = code->base;
    uint8_t* const own = local.data();
    const Word own_base = local_base;
    const Word own_bytes = local.size();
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
                            Cycle shared_cost) KM_INLINE -> uint8_t* {
        const bool aligned = (address & (bytes - 1)) == 0;
        if (address - own_base < own_bytes && aligned) [[likely]] {
            clock += local_cost;
            return own + (address - own_base);
        }
        if (clock > shared_until) {
            stop = leave(Stop::kAhead);
            return nullptr;
        }
        uint8_t* place;
        if (aligned && (writes ? writable : readable).hold(address)) {
            place = shared + address;
        } else {
            stop = leave(Stop::kRefused);
            place = bus.resolve({address, bytes, writes, value});
        }
        clock += shared_cost;
        return place;
    };
    const auto load = [&]<typename Value>(Value value) KM_INLINE {
        const uint8_t* place =
            locate(x[at->rs1] + at->value, sizeof value, false, 0, cost::kLocalLoad, cost::kL1Load);
        if (!place) return false;
        std::memcpy(&value, place, sizeof value);
        x[at->rd] = value;
        ++at;
        return true;
    };
    const auto store = [&]<typename Value>(Value value) KM_INLINE {
        uint8_t* place = locate(x[at->rs1] + at->value, sizeof value, true, value,
                                cost::kInstruction, cost::kInstruction);
        if (!place) return false;
        std::memcpy(place, &value, sizeof value);
        ++at;
        return true;
    };
    // These return whether to carry on.
    const auto jump = [&](const Instruction* target, bool may_loop) KM_INLINE {
        const Instruction* from = at;
        at = target;
        clock += cost::kJump;
        if (clock < until || !may_loop) [[likely]] {
            return true;
        }
        last_jump = address_of(from);
        stop = leave(Stop::kTimeUp);
        return false;
    };
    const auto branch = [&](bool taken) KM_INLINE {
        if (taken) return jump(at + at->value, at->value <= 0);
        clock += cost::kInstruction;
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

            case Op::kMul: result = a * b; clock += cost::kMultiply - 1; break;
            case Op::kMulh:
                result = Wide(Signed(a)) * Signed(b) >> kBits; clock += cost::kMultiply - 1; break;
            case Op::kMulhsu:
                result = Wide(Signed(a)) * Wide(b) >> kBits; clock += cost::kMultiply - 1; break;
            case Op::kMulhu:
                result = (Wide(Signed(a)) * Wide(b) >> kBits) + (Signed(a) < 0 ? b : 0);
                clock += cost::kMultiply - 1;
                break;
            case Op::kDiv:
                result = b == 0 ? ~Word(0) : Signed(b) == -1 ? -a : Word(Signed(a) / Signed(b));
                clock += cost::kDivide - 1;
                break;
            case Op::kRem:
                result = b == 0 ? a : Signed(b) == -1 ? 0 : Word(Signed(a) % Signed(b));
                clock += cost::kDivide - 1;
                break;
            case Op::kDivu: result = b == 0 ? ~Word(0) : a / b; clock += cost::kDivide - 1; break;
            case Op::kRemu: result = b == 0 ? a : a % b; clock += cost::kDivide - 1; break;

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

            case Op::kBeq: if (branch(a == b)) continue; return stop;
            case Op::kBne: if (branch(a != b)) continue; return stop;
            case Op::kBlt: if (branch(Signed(a) < Signed(b))) continue; return stop;
            case Op::kBge: if (branch(Signed(a) >= Signed(b))) continue; return stop;
            case Op::kBltu: if (branch(a < b)) continue; return stop;
            case Op::kBgeu: if (branch(a >= b)) continue; return stop;
                // clang-format on

            case Op::kAtomic: {
                uint8_t* place = locate(a, 4, true, b, cost::kLocalLoad, cost::kL1Atomic);
                if (!place) return stop;
                uint32_t word;
                std::memcpy(&word, place, 4);
                result = int32_t(word);
                word = combine<uint32_t>(Atomic(value), word, b);
                std::memcpy(place, &word, 4);
                break;
            }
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
                if (result < stack_floor || result > own_base + own_bytes) {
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
        clock += cost::kInstruction;
        ++at;
    }
#undef KM_INLINE
}

template struct Hart<uint32_t>;

}  // namespace km
