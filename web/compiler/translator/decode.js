// Decodes RV64G's 32-bit instructions. An encoding that is not listed here is unknown.

import { bits, instruction, signExtended, UNKNOWN } from "./instruction.js";

/** @import { Instruction } from "./instruction.js" */
/** @typedef {Record<number, string | undefined>} Names */

// Each is indexed by funct3, and the nested ones by funct7 first.
/** @type {Names} */
const LOADS = ["lb", "lh", "lw", "ld", "lbu", "lhu", "lwu"];
/** @type {Names} */
const STORES = ["sb", "sh", "sw", "sd"];
/** @type {Names} */
const BRANCHES = { 0: "beq", 1: "bne", 4: "blt", 5: "bge", 6: "bltu", 7: "bgeu" };
/** @type {Names} */
const WITH_IMMEDIATE = { 0: "addi", 2: "slti", 3: "sltiu", 4: "xori", 6: "ori", 7: "andi" };
/** @type {Record<number, Names | undefined>} */
const SHIFTS = { 0x00: { 1: "slli", 5: "srli" }, 0x20: { 5: "srai" } };
/** @type {Record<number, Names | undefined>} */
const WORD_SHIFTS = { 0x00: { 1: "slliw", 5: "srliw" }, 0x20: { 5: "sraiw" } };
/** @type {Record<number, Names | undefined>} */
const ARITHMETIC = {
  0x00: ["add", "sll", "slt", "sltu", "xor", "srl", "or", "and"],
  0x01: ["mul", "mulh", "mulhsu", "mulhu", "div", "divu", "rem", "remu"],
  0x20: { 0: "sub", 5: "sra" },
};
/** @type {Record<number, Names | undefined>} */
const WORD_ARITHMETIC = {
  0x00: { 0: "addw", 1: "sllw", 5: "srlw" },
  0x01: { 0: "mulw", 4: "divw", 5: "divuw", 6: "remw", 7: "remuw" },
  0x20: { 0: "subw", 5: "sraw" },
};
/** By funct5. @type {Names} */
// deno-fmt-ignore
const ATOMICS = {
  0: "amoadd", 1: "amoswap", 2: "lr", 3: "sc", 4: "amoxor", 8: "amoor", 12: "amoand",
  16: "amomin", 20: "amomax", 24: "amominu", 28: "amomaxu",
};
// The floating-point operations, by funct5, that write or read an integer register.
const FLOAT_TO_INTEGER = [0x14, 0x18, 0x1c];
const FLOAT_FROM_INTEGER = [0x1a, 0x1e];
const ECALL = 0x73;

/**
 * Floating-point arithmetic and the CSRs all get the name "float", and the whole word as their
 * immediate: process/float_unit.js decodes them further when they run.
 * @param {number} word
 * @returns {Instruction}
 */
export function decode(word) {
  const rd = bits(word, 11, 7), rs1 = bits(word, 19, 15), rs2 = bits(word, 24, 20);
  const funct3 = bits(word, 14, 12), funct7 = bits(word, 31, 25), funct5 = funct7 >> 2;
  const immediate = word >> 20, storeOffset = word >> 25 << 5 | rd;
  switch (word & 0x7f) {
    case 0x03:
      return known(LOADS[funct3], rd, rs1, 0, immediate);
    case 0x07:
      return known({ 2: "flw", 3: "fld" }[funct3], 0, rs1, 0, immediate, rd);
    case 0x0f:
      return funct3 === 0 ? instruction("fence") : UNKNOWN;
    case 0x13:
      if (WITH_IMMEDIATE[funct3]) return known(WITH_IMMEDIATE[funct3], rd, rs1, 0, immediate);
      return known(SHIFTS[funct7 & ~1]?.[funct3], rd, rs1, 0, bits(word, 25, 20));
    case 0x17:
      return instruction("auipc", rd, 0, 0, word & ~0xfff);
    case 0x1b:
      if (funct3 === 0) return instruction("addiw", rd, rs1, 0, immediate);
      return known(WORD_SHIFTS[funct7]?.[funct3], rd, rs1, 0, rs2);
    case 0x23:
      return known(STORES[funct3], 0, rs1, rs2, storeOffset);
    case 0x27:
      return known({ 2: "fsw", 3: "fsd" }[funct3], 0, rs1, 0, storeOffset, rs2);
    case 0x2f: {
      const name = ATOMICS[funct5], width = { 2: "w", 3: "d" }[funct3];
      return known(name && width && `${name}.${width}`, rd, rs1, rs2);
    }
    case 0x33:
      return known(ARITHMETIC[funct7]?.[funct3], rd, rs1, rs2);
    case 0x37:
      return instruction("lui", rd, 0, 0, word & ~0xfff);
    case 0x3b:
      return known(WORD_ARITHMETIC[funct7]?.[funct3], rd, rs1, rs2);
    case 0x43:
    case 0x47:
    case 0x4b:
    case 0x4f:
      return instruction("float", 0, 0, 0, word);
    case 0x53: {
      const result = FLOAT_TO_INTEGER.includes(funct5) ? rd : 0;
      return instruction("float", result, FLOAT_FROM_INTEGER.includes(funct5) ? rs1 : 0, 0, word);
    }
    case 0x63:
      return known(BRANCHES[funct3], 0, rs1, rs2, branchOffset(word));
    case 0x67:
      return funct3 === 0 ? instruction("jalr", rd, rs1, 0, immediate) : UNKNOWN;
    case 0x6f:
      return instruction("jal", rd, 0, 0, jumpOffset(word));
    case 0x73:
      if (word === ECALL) return instruction("ecall");
      return funct3 & 3 ? instruction("float", rd, funct3 & 4 ? 0 : rs1, 0, word) : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

/** @param {string | undefined} name @param {number[]} operands */
function known(name, ...operands) {
  return name ? instruction(name, ...operands) : UNKNOWN;
}

/** @param {number} word */
function branchOffset(word) {
  const high = bits(word, 31, 31, 12) | bits(word, 7, 7, 11);
  return signExtended(high | bits(word, 30, 25, 5) | bits(word, 11, 8, 1), 13);
}

/** @param {number} word */
function jumpOffset(word) {
  const high = bits(word, 31, 31, 20) | bits(word, 19, 12, 12);
  return signExtended(high | bits(word, 20, 20, 11) | bits(word, 30, 21, 1), 21);
}
