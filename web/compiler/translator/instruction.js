// The one form in which the translator holds an instruction.

/**
 * @typedef {object} Instruction
 * @property {string} name RISC-V's, or one of those that graph.js makes.
 * @property {number} rd The integer register that it writes, or 0.
 * @property {number} rs1 An integer register that it reads, or 0.
 * @property {number} rs2 Another.
 * @property {number} immediate
 * @property {number} float The floating-point register of a load or a store.
 */

/** @param {string} name @returns {Instruction} */
export function instruction(name, rd = 0, rs1 = 0, rs2 = 0, immediate = 0, float = 0) {
  return { name, rd, rs1, rs2, immediate, float };
}

export const UNKNOWN = instruction("unknown");

/** Bits `high` to `low` of `word`, moved to bit `to`.
 * @param {number} word @param {number} high @param {number} low */
export function bits(word, high, low, to = 0) {
  return (word >>> low & (1 << high - low + 1) - 1) << to;
}

/** @param {number} value @param {number} width */
export function signExtended(value, width) {
  return value << 32 - width >> 32 - width;
}
