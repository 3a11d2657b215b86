#include "card/cpu/x280_pipeline.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "card/costs.hpp"
#include "card/cpu/float_unit.hpp"

namespace km {
namespace {

namespace costs = cost::x280;
using enum Op;

// Registers are numbered with the floats after the integers. Register 0 is always ready.
constexpr uint8_t kFirstFloat = kDiscard + 1;
constexpr uint8_t kRegisters = kFirstFloat + 32;

// Pipe A has the memory. Pipe B has jumps, the multiplier and floats. Either does plain arithmetic.
enum Pipes : uint8_t { kPipeA = 1, kPipeB = 2, kEitherPipe = kPipeA | kPipeB };

struct Needs {
    Pipes pipes = kEitherPipe;
    std::array<uint8_t, 3> early{};  // operands that it must have as it issues
    std::array<uint8_t, 2> late{};   // those that can catch it up further down the pipe
    uint8_t result = kDiscard;
    Cycle latency = 1;
    Cycle stall = 0;  // for which it holds up everything behind it
};

constexpr bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }
constexpr bool has_target(Op op) { return is_between(op, kBeq, kCall); }
constexpr bool may_leave(Op op) { return is_between(op, kBeq, kReturn) || op == kEcall; }

Needs needs_of_float(uint32_t word) {
    const auto integer = [&](int low) { return uint8_t(word >> low & 31); };
    const auto floating = [&](int low) { return uint8_t(kFirstFloat + integer(low)); };
    const bool doubles = word >> 25 & 1;
    const Cycle arithmetic = doubles ? costs::kDouble : costs::kFloat;
    const Cycle quotient = doubles ? costs::kDoubleDivide : costs::kFloatDivide;
    const uint8_t a = floating(15), b = floating(20), result = floating(7);
    if ((word & 0x7F) != 0x53) return {kPipeB, {a, b, floating(27)}, {}, result, arithmetic};
    if (FloatUnit::divides(word)) return {kPipeB, {a, b}, {}, result, 1, quotient};
    switch (word >> 27) {
        case 0x00:
        case 0x01:
        case 0x02: return {kPipeB, {a, b}, {}, result, arithmetic};
        case 0x08: return {kPipeB, {a}, {}, result, costs::kFloatMove};
        case 0x14: return {kPipeB, {a, b}, {}, integer(7), costs::kFloatMove};
        case 0x18:
        case 0x1C: return {kPipeB, {a}, {}, integer(7), costs::kFloatMove};
        case 0x1A:
        case 0x1E: return {kPipeB, {integer(15)}, {}, result, costs::kFloatMove};
        default: return {kPipeB, {a, b}, {}, result, costs::kFloatMove};
    }
}

Needs needs_of(const Instruction& instruction) {
    const Op op = instruction.op;
    const uint8_t a = instruction.rs1, b = instruction.rs2, result = instruction.rd;
    if (op == kFloat) return needs_of_float(instruction.value);
    if (is_between(op, kLb, kLhu) || op == kLwu || op == kLd) {
        return {kPipeA, {a}, {}, result, costs::kLoad};
    }
    if (op == kFlw || op == kFld) {
        return {kPipeA, {a}, {}, uint8_t(kFirstFloat + result % kDiscard), costs::kFloatLoad};
    }
    if (is_between(op, kSb, kSw) || op == kSd) return {kPipeA, {a}, {b}};
    if (op == kFsw || op == kFsd) return {kPipeA, {a}, {uint8_t(kFirstFloat + b)}};
    if (op == kAtomicWord || op == kAtomicDouble) {
        return {kPipeA, {a, b}, {}, result, 1, costs::kAtomic};
    }
    if (is_between(op, kMul, kMulhu) || op == kMulw) {
        return {kPipeB, {a, b}, {}, result, costs::kMultiply};
    }
    if (is_between(op, kDiv, kRemu) || is_between(op, kDivw, kRemuw)) {
        return {kPipeB, {a, b}, {}, result, 1, costs::kDivide};
    }
    if (is_between(op, kBeq, kBgeu)) return {kPipeB, {}, {a, b}};
    if (op == kJump || op == kCall) return {kPipeB, {}, {}, result};
    if (is_between(op, kJumpRegister, kReturn)) return {kPipeB, {}, {a}, result};
    if (op <= kConstant || op == kControlRegister) return {kEitherPipe, {}, {}, result};
    const bool has_immediate =
        is_between(op, kAddi, kSrai) || is_between(op, kAddiw, kSraiw) || op == kGrowStack;
    return {kEitherPipe, {}, {a, has_immediate ? uint8_t{0} : b}, result};
}

class Pipeline {
public:
    // Returns the cycles from the last issue to the end of this one.
    Cycle issue(const Needs& needs, bool may_pair) {
        const bool pairs = may_pair && taken_ && (taken_ | needs.pipes) == kEitherPipe;
        Cycle start = now_ + !pairs;
        for (const uint8_t source : needs.early) start = std::max(start, ready_[source]);
        // Plain arithmetic has a second chance further down, but then its own result is late.
        Cycle operands = 0;
        for (const uint8_t source : needs.late) {
            operands = std::max(operands, ready_[source]);
            start = std::max(start + costs::kLateStage, usable_late_[source]) - costs::kLateStage;
        }
        const Cycle begins = operands > start ? start + costs::kLateStage : start;
        if (needs.result != 0) {
            ready_[needs.result] = begins + needs.stall + needs.latency;
            usable_late_[needs.result] =
                std::max(ready_[needs.result], start + needs.stall + 1 + costs::kLateStage);
        }
        taken_ = start == now_ || needs.stall ? 0 : needs.pipes;
        const Cycle before = now_;
        now_ = start + needs.stall;
        return now_ - before;
    }

private:
    Cycle now_ = 0;
    uint8_t taken_ = 0;  // the pipes that suit this cycle's one instruction; 0 if none can join it
    std::array<Cycle, kRegisters> ready_{}, usable_late_{};
};

}  // namespace

void schedule_for_x280(std::span<Instruction> code) {
    std::vector<bool> is_target(code.size());
    for (size_t index = 0; index < code.size(); ++index) {
        if (has_target(code[index].op)) is_target[index + code[index].value] = true;
    }
    Pipeline pipeline;
    const auto schedule = [&](size_t index) {
        const Op op = code[index].op;
        // Nothing pairs across a jump, and a jump to a register pairs with nothing, as nobody
        // knows its targets. So a turn of any loop takes at least a cycle.
        const bool may_pair = index > 0 && !is_target[index] && !may_leave(code[index - 1].op) &&
                              !is_between(op, kJumpRegister, kReturn);
        code[index].cycles = pipeline.issue(needs_of(code[index]), may_pair);
        // Other code runs before the next instruction here does.
        const bool loops = op == kJump && code[index].value <= 0;
        if (may_leave(op) && !is_between(op, kBeq, kBgeu) && !loops) pipeline = {};
    };
    size_t after_last_loop = 0;
    for (size_t index = 0; index < code.size(); ++index) {
        schedule(index);
        const Op op = code[index].op;
        const int32_t distance = code[index].value;
        if (!has_target(op) || op == kCall || distance > 0) continue;
        // An inner loop is timed on its second turn, when it waits for what the first left.
        if (index + distance >= after_last_loop) {
            for (size_t again = index + distance; again <= index; ++again) schedule(again);
        }
        after_last_loop = index + 1;
    }
}

}  // namespace km
