// Decodes RV64C's 16-bit instructions, as the 32-bit ones that they stand for.

import { RA, SP, ZERO } from "./conventions.js";
import { bits, instruction, signExtended, UNKNOWN } from "./instruction.js";

/** @import { Instruction } from "./instruction.js" */

/** @type {(Instruction | undefined)[]} */
const decoded = new Array(1 << 16);

/** @param {number} half @returns {Instruction} */
export function decodeCompressed(half) {
  return decoded[half] ??= [quadrant0, quadrant1, quadrant2][half & 3](half);
}

/**
 * Gathers an immediate. `layout` says, as the specification's figures do, which of its bits the
 * instruction's bits hold, from bit `top` down.
 * @param {number} half @param {number} top @param {number[]} layout
 */
function gather(half, top, layout) {
  return layout.reduce((value, bit, k) => value | bits(half, top - k, top - k, bit), 0);
}

/** @param {number} half */
function quadrant0(half) {
  const base = 8 + bits(half, 9, 7), data = 8 + bits(half, 4, 2);
  const word = bits(half, 12, 10, 3) | gather(half, 6, [2, 6]);
  const double = bits(half, 12, 10, 3) | bits(half, 6, 5, 6);
  const onStack = gather(half, 12, [5, 4, 9, 8, 7, 6, 2, 3]);
  return [
    onStack ? instruction("addi", data, SP, 0, onStack) : UNKNOWN,
    instruction("fld", 0, base, 0, double, data),
    instruction("lw", data, base, 0, word),
    instruction("ld", data, base, 0, double),
    UNKNOWN,
    instruction("fsd", 0, base, 0, double, data),
    instruction("sw", 0, base, data, word),
    instruction("sd", 0, base, data, double),
  ][half >> 13];
}

/** @param {number} half */
function quadrant1(half) {
  const rd = bits(half, 11, 7), short = 8 + bits(half, 9, 7);
  const small = signExtended(bits(half, 12, 12, 5) | bits(half, 6, 2), 6);
  const frame = signExtended(bits(half, 12, 12, 9) | gather(half, 6, [4, 6, 8, 7, 5]), 10);
  const jump = signExtended(gather(half, 12, [11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5]), 12);
  const branch = signExtended(gather(half, 12, [8, 4, 3]) | gather(half, 6, [7, 6, 2, 1, 5]), 9);
  const upper = rd === SP
    ? instruction("addi", SP, SP, 0, frame)
    : instruction("lui", rd, 0, 0, small << 12);
  const name = ["sub", "xor", "or", "and", "subw", "addw"][
    bits(half, 12, 12, 2) | bits(half, 6, 5)
  ];
  const arithmetic = [
    instruction("srli", short, short, 0, small & 63),
    instruction("srai", short, short, 0, small & 63),
    instruction("andi", short, short, 0, small),
    name ? instruction(name, short, short, 8 + bits(half, 4, 2)) : UNKNOWN,
  ];
  return [
    instruction("addi", rd, rd, 0, small),
    rd ? instruction("addiw", rd, rd, 0, small) : UNKNOWN,
    instruction("addi", rd, ZERO, 0, small),
    small ? upper : UNKNOWN,
    arithmetic[bits(half, 11, 10)],
    instruction("jal", ZERO, 0, 0, jump),
    instruction("beq", 0, short, ZERO, branch),
    instruction("bne", 0, short, ZERO, branch),
  ][half >> 13];
}

/** @param {number} half */
function quadrant2(half) {
  const rd = bits(half, 11, 7), rs2 = bits(half, 6, 2), bit12 = bits(half, 12, 12);
  const loadWord = bit12 << 5 | gather(half, 6, [4, 3, 2, 7, 6]);
  const loadDouble = bit12 << 5 | gather(half, 6, [4, 3, 8, 7, 6]);
  const storeDouble = gather(half, 12, [5, 4, 3, 8, 7, 6]);
  const jump = rd ? instruction("jalr", bit12 ? RA : ZERO, rd) : UNKNOWN;
  const sum = bit12 ? instruction("add", rd, rd, rs2) : instruction("addi", rd, rs2);
  return [
    instruction("slli", rd, rd, 0, bit12 << 5 | rs2),
    instruction("fld", 0, SP, 0, loadDouble, rd),
    rd ? instruction("lw", rd, SP, 0, loadWord) : UNKNOWN,
    rd ? instruction("ld", rd, SP, 0, loadDouble) : UNKNOWN,
    rs2 ? sum : jump,
    instruction("fsd", 0, SP, 0, storeDouble, rs2),
    instruction("sw", 0, SP, rs2, gather(half, 12, [5, 4, 3, 2, 7, 6])),
    instruction("sd", 0, SP, rs2, storeDouble),
  ][half >> 13];
}
