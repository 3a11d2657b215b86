// Splits a function into basic blocks, and says what each of its jumps means.
//
// `jal` and `jalr` give way to these instructions:
//   "call", "tail call"   to the address in the immediate
//   "call register"       to rs1 plus the immediate
//   "aim"                 notes rs1 plus the immediate, for the "switch" that follows
//   "switch"              goes to the noted address: one of the block's cases, or else a tail call
//   "return"
//   "refuse"              stops the program, and names the address in the immediate
//
// A refusal waits until it is reached, since compilers leave illegal instructions on paths that
// cannot be taken, and since libc's `longjmp` is linked in whether or not it is used.

import { A0, RA, SP, ZERO } from "./conventions.js";
import { instruction } from "./instruction.js";
import { switchTargets } from "./jump_tables.js";
import { BRANCHES, joined, listingOf } from "./listing.js";

/** @import { Image } from "./conventions.js" */
/** @import { Instruction } from "./instruction.js" */

export class Block {
  /** Where its last instruction, a branch, goes if it is taken. @type {Block | undefined} */
  taken;
  /** Where it goes otherwise, unless it leaves the function. @type {Block | undefined} */
  next;
  /** Those of a "switch", by address, in order. @type {[number, Block][]} */
  cases = [];
  /** @type {Block[]} */
  successors = [];
  /** @type {Block[]} */
  predecessors = [];

  /** @param {Instruction[]} body */
  constructor(...body) {
    this.body = body;
  }
}

/**
 * The blocks that can be reached. The first is the entry, which nothing jumps to.
 * @param {number} start @param {Image} image @returns {Block[]}
 */
export function graphOf(start, image) {
  const code = image.functionAt(start);
  if (!code) return [refusal(start)];
  const listing = listingOf(start, code), end = start + code.length;

  /** @type {Map<number, Block>} */
  const blocks = new Map();
  /** @param {number} address */
  const blockAt = (address) => {
    if (address < start || address >= end) {
      return new Block(instruction("tail call", 0, 0, 0, address));
    }
    if (!listing.has(address)) return refusal(address);
    if (!blocks.has(address)) blocks.set(address, new Block());
    return /** @type {Block} */ (blocks.get(address));
  };

  const entry = new Block(), chooser = new Block(instruction("switch"));
  entry.next = blockAt(start);
  let hasSwitch = false, previous = instruction("none");
  for (const one of listing.values()) {
    const { name, rd, rs1, immediate } = joined(previous, one) ?? one;
    if (BRANCHES.has(name) || name === "jal" && rd === ZERO) blockAt(immediate);
    hasSwitch ||= name === "jalr" && rd === ZERO && rs1 !== RA;
    previous = one;
  }
  if (hasSwitch) {
    const targets = [...switchTargets(listing, end, image)].sort((a, b) => a - b);
    chooser.cases = targets.map((address) => [address, blockAt(address)]);
  }

  /** The block that the next instruction would run on from. @type {Block | undefined} */
  let open;
  for (const [address, listed] of listing) {
    if (open?.taken || blocks.has(address)) {
      if (open) open.next = blockAt(address);
      open = blockAt(address);
    }
    if (!open) continue;
    const last = open.body.at(-1), pair = last && joined(last, listed);
    if (pair) open.body.pop();
    const one = meaningOf(pair ?? listed, address);
    if (one.name === "jal") open.next = blockAt(one.immediate);
    else open.body.push(one);
    if (one.name === "aim") open.next = chooser;
    if (BRANCHES.has(one.name)) open.taken = blockAt(one.immediate);
    if (open.next || one.name === "return" || one.name === "refuse") open = undefined;
  }
  if (open) open.next = refusal(end); // after a call that does not return
  return connected(entry);
}

/** Leaves `jal` only for a plain jump. @param {Instruction} one @param {number} address */
function meaningOf(one, address) {
  const { name, rd, rs1, immediate } = one;
  const isJump = name === "jal" || name === "jalr";
  const isLongjmp = name === "ld" && rd === SP && rs1 === A0;
  if (name === "unknown" || isLongjmp || isJump && rd !== ZERO && rd !== RA) {
    return instruction("refuse", 0, 0, 0, address);
  }
  if (!isJump) return one;
  if (rd === RA) {
    return instruction(name === "jal" ? "call" : "call register", 0, rs1, 0, immediate);
  }
  if (name === "jal") return one;
  if (rs1 !== RA) return instruction("aim", 0, rs1, 0, immediate);
  return immediate ? instruction("refuse", 0, 0, 0, address) : instruction("return");
}

/** @param {number} address */
function refusal(address) {
  return new Block(instruction("refuse", 0, 0, 0, address));
}

/** Fills in successors and predecessors. @param {Block} entry */
function connected(entry) {
  const reached = new Set([entry]);
  for (const block of reached) {
    block.successors = block.cases.map(([, target]) => target);
    if (block.taken) block.successors.push(block.taken);
    if (block.next) block.successors.push(block.next);
    for (const successor of block.successors) {
      successor.predecessors.push(block);
      reached.add(successor);
    }
  }
  return [...reached];
}
