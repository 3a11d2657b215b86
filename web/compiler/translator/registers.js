// Works out which registers matter where, and rewrites a function's blocks to suit.
//
// Each wasm function has its own locals, so the guest's saving and restoring of registers is
// needless, and is taken out. Arguments that travel in globals get two more instructions:
//   "receive"   copies rd from its global, as the function starts
//   "pass"      copies rs1 to its global, before a call
// A set of registers is a number, with a bit for each.

import { A0, A1, A7, FURTHER_ARGUMENTS, GP, PARAMETERS, SAVED, SP, TP } from "./conventions.js";
import { instruction } from "./instruction.js";

/** @import { Block } from "./graph.js" */
/** @import { Instruction } from "./instruction.js" */

/** @param {number[]} registers */
const setOf = (registers) => registers.reduce((set, register) => set | 1 << register, 0);
/** @param {number} set @param {number} register */
const has = (set, register) => (set >> register & 1) === 1;

const FURTHER = setOf(FURTHER_ARGUMENTS), CALLERS = setOf(SAVED), ALWAYS_LIVE = setOf([SP, GP, TP]);
const CALLS = new Set(["call", "call register", "tail call", "switch"]);
/** What instructions read beyond their operands. */
const ALSO_READ = new Map([
  ...[...CALLS].map((name) => /** @type {const} */ ([name, setOf(PARAMETERS)])),
  ["return", setOf([A0, A1])],
  ["ecall", setOf([10, 11, 12, 13, 14, 15, A7])],
]);

/** @param {Block[]} blocks The entry is the first. */
export function settleRegisters(blocks) {
  const written = writtenBefore(blocks);
  for (const block of blocks) block.body = withCallsSettled(block.body, written.get(block) ?? 0);
  const live = liveAfter(blocks);
  const received = FURTHER_ARGUMENTS.filter((one) => has(live.get(blocks[0]) ?? 0, one));
  for (const block of blocks) block.body = withoutRestores(block.body, live.get(block) ?? 0);
  blocks[0].body.unshift(...received.map((register) => instruction("receive", register)));
}

/**
 * The registers that may have been written: a further argument since the last call, and any other
 * since the function began.
 * @param {number} written @param {Instruction} one
 */
function writtenAfter(written, one) {
  const returns = one.name === "call" || one.name === "call register";
  return returns ? written & ~FURTHER : written | 1 << one.rd;
}

/** @param {Block[]} blocks */
function writtenBefore(blocks) {
  return spread(blocks, "successors", (block, set) => block.body.reduce(writtenAfter, set));
}

/** @param {Instruction[]} body @param {number} written */
function withCallsSettled(body, written) {
  const settled = [];
  for (const one of body) {
    if (CALLS.has(one.name) && written & FURTHER) {
      // One that was not written is still in its global, as the caller left it.
      const passed = FURTHER_ARGUMENTS.filter((register) => has(written, register));
      settled.push(...passed.map((register) => instruction("pass", 0, register)));
    }
    const isSave = one.name === "sd" && one.rs1 === SP && has(CALLERS & ~written, one.rs2);
    if (!isSave) settled.push(one);
    written = writtenAfter(written, one);
  }
  return settled;
}

/** The registers that may be read before they are written.
 * @param {number} live @param {Instruction} one */
function liveBefore(live, one) {
  const lost = one.name === "call" || one.name === "call register" ? FURTHER : 1 << one.rd;
  return live & ~lost | 1 << one.rs1 | 1 << one.rs2 | (ALSO_READ.get(one.name) ?? 0);
}

/** @param {Block[]} blocks */
function liveAfter(blocks) {
  const through = (/** @type {Block} */ block, /** @type {number} */ set) =>
    block.body.reduceRight(liveBefore, set);
  return spread(blocks.toReversed(), "predecessors", through);
}

/** Drops loads from the stack that nothing reads. @param {Instruction[]} body @param {number} live */
function withoutRestores(body, live) {
  const kept = [];
  for (const one of body.toReversed()) {
    if (one.name !== "ld" || one.rs1 !== SP || has(live | ALWAYS_LIVE, one.rd)) kept.push(one);
    live = liveBefore(live, one);
  }
  return kept.reverse();
}

/**
 * Carries sets along the edges until none grows, and returns the set that comes into each block.
 * @param {Block[]} blocks @param {"successors" | "predecessors"} direction
 * @param {(block: Block, set: number) => number} through
 */
function spread(blocks, direction, through) {
  /** @type {Map<Block, number>} */
  const sets = new Map(), waiting = new Set(blocks);
  for (const block of waiting) {
    waiting.delete(block);
    const carried = through(block, sets.get(block) ?? 0);
    for (const neighbour of block[direction]) {
      const before = sets.get(neighbour) ?? 0;
      if (!(carried & ~before)) continue;
      sets.set(neighbour, before | carried);
      waiting.add(neighbour);
    }
  }
  return sets;
}
