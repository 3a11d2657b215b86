// Reads a function's code into a list of instructions that no longer depend on their addresses.

import { decodeCompressed } from "./compressed.js";
import { decode } from "./decode.js";
import { instruction, UNKNOWN } from "./instruction.js";

/** @import { Instruction } from "./instruction.js" */
/** @typedef {Map<number, Instruction>} Listing By address, in order. */

export const BRANCHES = new Set(["beq", "bne", "blt", "bge", "bltu", "bgeu"]);

/**
 * The immediate of a branch or of `jal` becomes its target, and `auipc` and `lui` become "constant".
 * A function holds no data, so it can be read from end to end.
 * @param {number} start @param {Uint8Array} code @returns {Listing}
 */
export function listingOf(start, code) {
  /** @type {Listing} */
  const listing = new Map();
  for (let at = 0; at + 2 <= code.length;) {
    const address = start + at, half = code[at] | code[at + 1] << 8;
    const isLong = (half & 3) === 3;
    at += isLong ? 4 : 2;
    let one = UNKNOWN;
    if (!isLong) one = decodeCompressed(half);
    else if (at <= code.length) one = decode(half | code[at - 2] << 16 | code[at - 1] << 24);
    listing.set(address, placed(one, address));
  }
  return listing;
}

/** @param {Instruction} one @param {number} address */
function placed(one, address) {
  const { name, rd, rs1, rs2, immediate } = one;
  if (name === "lui") return instruction("constant", rd, 0, 0, immediate);
  if (name === "auipc") {
    const value = address + immediate;
    return value < 2 ** 31 ? instruction("constant", rd, 0, 0, value) : UNKNOWN;
  }
  if (name === "jal" || BRANCHES.has(name)) {
    return instruction(name, rd, rs1, rs2, address + immediate);
  }
  return one;
}

/**
 * The one instruction that does the work of two, if they build an address and use it.
 * @param {Instruction} first @param {Instruction} second @returns {Instruction | undefined}
 */
export function joined(first, second) {
  if (first.name !== "constant" || !first.rd || second.rs1 !== first.rd) return undefined;
  const value = first.immediate + second.immediate;
  if (value !== (value | 0)) return undefined;
  if (second.name === "addi" && second.rd === first.rd) {
    return instruction("constant", first.rd, 0, 0, value);
  }
  // A far call or jump. Its register is a scratch one, which the target does not read.
  return second.name === "jalr" ? instruction("jal", second.rd, 0, 0, value) : undefined;
}
