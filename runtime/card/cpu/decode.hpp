// RISC-V machine code, decoded once for all the cores that run it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace km {

// clang-format off
enum class Op : uint8_t {
    kIllegal, kPastTheEnd, kNothing, kEcall, kBreak, kConstant,
    kAddi, kSlti, kSltiu, kXori, kOri, kAndi, kSlli, kSrli, kSrai,
    kAdd, kSub, kSll, kSlt, kSltu, kXor, kSrl, kSra, kOr, kAnd,
    kMul, kMulh, kMulhsu, kMulhu, kDiv, kDivu, kRem, kRemu,
    kShiftAdd, kAndn, kOrn, kXnor, kMin, kMinu, kMax, kMaxu, kRol, kRor, kRori,
    kClz, kCtz, kCpop, kSextB, kSextH, kZextH, kOrcB, kRev8,
    kLb, kLh, kLw, kLbu, kLhu, kSb, kSh, kSw, kAtomic,
    kBeq, kBne, kBlt, kBge, kBltu, kBgeu, kJump, kCall, kJumpRegister, kCallRegister, kReturn,
    kGrowStack, kSubtractFromStack, kAddToStack,
};
// clang-format on

enum class Atomic : uint8_t {
    kAdd = 0,
    kSwap = 1,
    kXor = 4,
    kOr = 8,
    kAnd = 12,
    kMin = 16,
    kMax = 20,
    kMinu = 24,
    kMaxu = 28,
};

constexpr uint8_t kStackPointer = 2;
constexpr uint8_t kDiscard = 32;  // where writes to x0 go

struct Instruction {
    Op op;
    uint8_t rd, rs1, rs2;
    int32_t value;  // the immediate; for a branch or jump, the distance in instructions
};

// RV32IM with Zba, Zbb and Zaamo.
struct Code {
    Code() = default;
    Code(std::span<const uint8_t> bytes, uint32_t address);

    uint32_t base = 0;
    // Ends with kPastTheEnd, which is also where jumps out of the code lead.
    std::vector<Instruction> instructions;
};

}  // namespace km
