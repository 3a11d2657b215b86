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
    // RV64 only. The last two keep the instruction's whole word as their value.
    kAddiw, kSlliw, kSrliw, kSraiw, kAddw, kSubw, kSllw, kSrlw, kSraw,
    kMulw, kDivw, kDivuw, kRemw, kRemuw, kLwu, kLd, kSd, kFlw, kFld, kFsw, kFsd,
    kAtomicWord, kAtomicDouble, kFloat, kControlRegister,
};
// clang-format on

enum class Atomic : uint8_t {
    kAdd = 0,
    kSwap = 1,
    kLoadReserved = 2,
    kStoreConditional = 3,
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

enum class Isa : uint8_t {
    kTensix,  // RV32IM with Zba, Zbb and Zaamo
    kX280,    // RV64IMAFD
};

enum ControlRegister : uint32_t {
    kFloatFlags = 1,
    kFloatRounding = 2,
    kFloatControl = 3,
    kMachineCycles = 0xB00,
    kCycles = 0xC00,
};

struct Code {
    Code() = default;
    Code(std::span<const uint8_t> bytes, uint32_t address, Isa isa = Isa::kTensix);

    uint32_t base = 0;
    bool reads_float_flags = false;
    // Ends with kPastTheEnd, which is also where jumps out of the code lead.
    std::vector<Instruction> instructions;
};

}  // namespace km
