#include "card/cpu/decode.hpp"

#include <array>
#include <cstring>

#include "card/cpu/x280_pipeline.hpp"

namespace km {
namespace {

using enum Op;
using ByFunct3 = std::array<Op, 8>;
constexpr uint8_t kReturnAddress = 1;

constexpr uint32_t bits(uint32_t word, int low, int count) {
    return word >> low & ((1u << count) - 1);
}

constexpr int32_t sign_of(uint32_t word, int position) {
    return static_cast<int32_t>(word) >> 31 << position;
}

Op register_op(uint32_t funct7, uint32_t funct3, uint32_t rs2) {
    switch (funct7) {
        case 0x00: return ByFunct3{kAdd, kSll, kSlt, kSltu, kXor, kSrl, kOr, kAnd}[funct3];
        case 0x01: return ByFunct3{kMul, kMulh, kMulhsu, kMulhu, kDiv, kDivu, kRem, kRemu}[funct3];
        case 0x04: return funct3 == 4 && rs2 == 0 ? kZextH : kIllegal;
        case 0x05: return ByFunct3{{{}, {}, {}, {}, kMin, kMinu, kMax, kMaxu}}[funct3];
        case 0x10: return funct3 != 0 && funct3 % 2 == 0 ? kShiftAdd : kIllegal;
        case 0x20: return ByFunct3{{kSub, {}, {}, {}, kXnor, kSra, kOrn, kAndn}}[funct3];
        case 0x30: return funct3 == 1 ? kRol : funct3 == 5 ? kRor : kIllegal;
        default: return kIllegal;
    }
}

Op immediate_op(uint32_t funct7, uint32_t funct3, uint32_t rs2) {
    if (funct3 == 1) {
        if (funct7 == 0) return kSlli;
        if (funct7 != 0x30 || rs2 > 5) return kIllegal;
        return ByFunct3{{kClz, kCtz, kCpop, {}, kSextB, kSextH}}[rs2];
    }
    if (funct3 == 5) {
        switch (funct7) {
            case 0x00: return kSrli;
            case 0x14: return rs2 == 7 ? kOrcB : kIllegal;
            case 0x20: return kSrai;
            case 0x30: return kRori;
            case 0x34: return rs2 == 24 ? kRev8 : kIllegal;
            default: return kIllegal;
        }
    }
    return ByFunct3{{kAddi, {}, kSlti, kSltiu, kXori, {}, kOri, kAndi}}[funct3];
}

Instruction decode(uint32_t word, uint32_t address) {
    const uint32_t funct3 = bits(word, 12, 3);
    const uint32_t funct7 = bits(word, 25, 7);
    const uint8_t rd = bits(word, 7, 5);
    const uint8_t rs1 = bits(word, 15, 5);
    const uint8_t rs2 = bits(word, 20, 5);
    const int32_t immediate = static_cast<int32_t>(word) >> 20;
    const auto make = [&](Op op, uint32_t value) {
        return Instruction{op, rd == 0 ? kDiscard : rd, rs1, rs2, static_cast<int32_t>(value)};
    };
    const auto relative = [&](Op op, int32_t bytes) {
        return make(bytes % 4 == 0 ? op : kIllegal, bytes / 4);
    };
    switch (bits(word, 0, 7)) {
        case 0x37: return make(kConstant, word & 0xFFFFF000);
        case 0x17: return make(kConstant, address + (word & 0xFFFFF000));
        case 0x13: {
            const Op op = immediate_op(funct7, funct3, rs2);
            return make(op == kAddi && rd == kStackPointer ? kGrowStack : op, immediate);
        }
        case 0x33: {
            Op op = register_op(funct7, funct3, rs2);
            if (rd == kStackPointer && op == kSub) op = kSubtractFromStack;
            if (rd == kStackPointer && (op == kAdd || op == kShiftAdd)) op = kAddToStack;
            return make(op, funct3 / 2);
        }
        case 0x03: return make(ByFunct3{{kLb, kLh, kLw, {}, kLbu, kLhu}}[funct3], immediate);
        case 0x23: return make(ByFunct3{kSb, kSh, kSw}[funct3], (immediate & ~31) | rd);
        case 0x2F: {
            const uint32_t kind = funct7 >> 2;
            return make(funct3 == 2 && (kind == 1 || kind % 4 == 0) ? kAtomic : kIllegal, kind);
        }
        case 0x63:
            return relative(ByFunct3{{kBeq, kBne, {}, {}, kBlt, kBge, kBltu, kBgeu}}[funct3],
                            sign_of(word, 12) | bits(word, 7, 1) << 11 | bits(word, 25, 6) << 5 |
                                bits(word, 8, 4) << 1);
        case 0x6F:
            return relative(rd == kReturnAddress ? kCall : kJump,
                            sign_of(word, 20) | bits(word, 12, 8) << 12 | bits(word, 20, 1) << 11 |
                                bits(word, 21, 10) << 1);
        case 0x67:
            if (funct3 != 0) return make(kIllegal, 0);
            if (rd == kReturnAddress) return make(kCallRegister, immediate);
            return make(rd == 0 && rs1 == kReturnAddress ? kReturn : kJumpRegister, immediate);
        case 0x0F: return make(kNothing, 0);  // a fence: this L1 has no cache
        case 0x73: return make(word == 0x73 ? kEcall : word == 0x100073 ? kBreak : kIllegal, 0);
        default: return make(kIllegal, 0);
    }
}

Op word_op(uint32_t funct7, uint32_t funct3) {
    switch (funct7) {
        case 0x00: return ByFunct3{{kAddw, kSllw, {}, {}, {}, kSrlw}}[funct3];
        case 0x01: return ByFunct3{{kMulw, {}, {}, {}, kDivw, kDivuw, kRemw, kRemuw}}[funct3];
        case 0x20: return ByFunct3{{kSubw, {}, {}, {}, {}, kSraw}}[funct3];
        default: return kIllegal;
    }
}

// Starts from RV32's reading, and changes what differs.
Instruction decode_wide(uint32_t word, uint32_t address) {
    const Instruction narrow = decode(word, address);
    const uint32_t funct3 = bits(word, 12, 3);
    const uint32_t funct7 = bits(word, 25, 7);
    const int32_t immediate = static_cast<int32_t>(word) >> 20;
    const int32_t store_offset = (immediate & ~31) | bits(word, 7, 5);
    const auto make = [&](Op op, uint32_t value) {
        return Instruction{op, narrow.rd, narrow.rs1, narrow.rs2, static_cast<int32_t>(value)};
    };
    switch (bits(word, 0, 7)) {
        case 0x13:
            if (funct3 % 4 != 1) return narrow;
            if (funct7 / 2 == 0) return make(funct3 == 1 ? kSlli : kSrli, immediate);
            return make(funct7 / 2 == 0x10 && funct3 == 5 ? kSrai : kIllegal, immediate);
        case 0x33: {
            const bool basic = funct7 <= 1 || (funct7 == 0x20 && funct3 % 5 == 0);
            return basic ? narrow : make(kIllegal, 0);
        }
        case 0x1B: {
            const Op op = word_op(funct7, funct3);
            const Op shift = op == kSllw ? kSlliw : op == kSrlw ? kSrliw : kSraiw;
            const bool shifts = op == kSllw || op == kSrlw || op == kSraw;
            return make(funct3 == 0 ? kAddiw : shifts ? shift : kIllegal, immediate);
        }
        case 0x3B: return make(word_op(funct7, funct3), 0);
        case 0x03:
            return funct3 == 3   ? make(kLd, immediate)
                   : funct3 == 6 ? make(kLwu, immediate)
                                 : narrow;
        case 0x23: return funct3 == 3 ? make(kSd, store_offset) : narrow;
        case 0x07: return make(ByFunct3{{{}, {}, kFlw, kFld}}[funct3], immediate);
        case 0x27: return make(ByFunct3{{{}, {}, kFsw, kFsd}}[funct3], store_offset);
        case 0x2F: {
            const uint32_t kind = funct7 >> 2;
            const Op op = ByFunct3{{{}, {}, kAtomicWord, kAtomicDouble}}[funct3];
            return make(kind < 4 || kind % 4 == 0 ? op : kIllegal, kind);
        }
        case 0x43:
        case 0x47:
        case 0x4B:
        case 0x4F:
        case 0x53: return make(kFloat, word);
        case 0x73: return funct3 % 4 == 0 ? narrow : make(kControlRegister, word);
        default: return narrow;
    }
}

}  // namespace

Code::Code(std::span<const uint8_t> bytes, uint32_t address, Isa isa) : base(address) {
    const auto count = static_cast<int32_t>(bytes.size() / 4);
    for (int32_t index = 0; index < count; ++index) {
        uint32_t word;
        std::memcpy(&word, &bytes[index * 4], 4);
        Instruction instruction =
            (isa == Isa::kX280 ? decode_wide : decode)(word, address + index * 4);
        reads_float_flags |= instruction.op == kControlRegister &&
                             (word >> 20 == kFloatFlags || word >> 20 == kFloatControl);
        const bool jumps = instruction.op >= kBeq && instruction.op <= kCall;
        if (jumps && (index + instruction.value < 0 || index + instruction.value > count)) {
            instruction.value = count - index;
        }
        instructions.push_back(instruction);
    }
    instructions.push_back({kPastTheEnd});
    if (isa == Isa::kX280) schedule_for_x280(instructions);
}

}  // namespace km
