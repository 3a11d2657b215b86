// RISC-V machine code, decoded once for all the cores that run it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace km {

// A list, because the interpreter makes its table of labels from it too. The ops from kAddiw on
// are RV64's, and the last two keep the instruction's whole word as their value.
// clang-format off
#define KM_EACH_OP(X) \
    X(kIllegal) X(kPastTheEnd) X(kNothing) X(kEcall) X(kBreak) X(kConstant) \
    X(kAddi) X(kSlti) X(kSltiu) X(kXori) X(kOri) X(kAndi) X(kSlli) X(kSrli) X(kSrai) \
    X(kAdd) X(kSub) X(kSll) X(kSlt) X(kSltu) X(kXor) X(kSrl) X(kSra) X(kOr) X(kAnd) \
    X(kMul) X(kMulh) X(kMulhsu) X(kMulhu) X(kDiv) X(kDivu) X(kRem) X(kRemu) \
    X(kShiftAdd) X(kAndn) X(kOrn) X(kXnor) X(kMin) X(kMinu) X(kMax) X(kMaxu) \
    X(kRol) X(kRor) X(kRori) \
    X(kClz) X(kCtz) X(kCpop) X(kSextB) X(kSextH) X(kZextH) X(kOrcB) X(kRev8) \
    X(kLb) X(kLh) X(kLw) X(kLbu) X(kLhu) X(kSb) X(kSh) X(kSw) X(kAtomic) \
    X(kBeq) X(kBne) X(kBlt) X(kBge) X(kBltu) X(kBgeu) \
    X(kJump) X(kCall) X(kJumpRegister) X(kCallRegister) X(kReturn) \
    X(kGrowStack) X(kSubtractFromStack) X(kAddToStack) \
    X(kAddiw) X(kSlliw) X(kSrliw) X(kSraiw) X(kAddw) X(kSubw) X(kSllw) X(kSrlw) X(kSraw) \
    X(kMulw) X(kDivw) X(kDivuw) X(kRemw) X(kRemuw) \
    X(kLwu) X(kLd) X(kSd) X(kFlw) X(kFld) X(kFsw) X(kFsd) \
    X(kAtomicWord) X(kAtomicDouble) X(kFloat) X(kControlRegister)
// clang-format on

#define KM_ENUMERATOR(op) op,
enum class Op : uint8_t { KM_EACH_OP(KM_ENUMERATOR) };
#undef KM_ENUMERATOR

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
    int32_t value;       // the immediate; for a branch or jump, the distance in instructions
    uint8_t cycles = 0;  // on an X280: from the issue of the instruction before to its own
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
