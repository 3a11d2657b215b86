// Translates one function: its blocks and loops, and the jumps and calls between them.

import { Body, Local } from "./body.js";
import { A0, A1, CALLEE, Helper, PARAMETERS } from "./conventions.js";
import { graphOf } from "./graph.js";
import { arrange } from "./loops.js";
import { OPERATIONS } from "./operations.js";
import { settleRegisters } from "./registers.js";
import { Op, Type } from "./wasm.js";

/** @import { Image } from "./conventions.js" */
/** @import { Block } from "./graph.js" */
/** @import { Instruction } from "./instruction.js" */
/** @import { Unit } from "./loops.js" */

/** @type {Record<string, number>} */
const COMPARISONS = {
  beq: Op.i64_eq,
  bne: Op.i64_ne,
  blt: Op.i64_lt_s,
  bge: Op.i64_ge_s,
  bltu: Op.i64_lt_u,
  bgeu: Op.i64_ge_u,
};
const MOST_CASES_IN_A_ROW = 3;

/**
 * @param {number} address @param {Image} image
 * @param {Map<number, number>} neighbours The indices of the module's functions, by address.
 */
export function translateFunction(address, image, neighbours) {
  const blocks = graphOf(address, image);
  settleRegisters(blocks);
  const writer = new FunctionWriter(neighbours);
  writer.sequence(arrange(new Set(blocks), [blocks[0]]), []);
  return writer.code.op(Op.unreachable).finish();
}

class FunctionWriter {
  code = new Body();
  /** How many of wasm's blocks, loops and ifs are open. */
  #depth = 0;
  /**
   * How to get to a block: the depth of the construct to branch to, and, for one of a loop's
   * several entries, which it is.
   * @type {Map<Block, {depth: number, entry?: number}>}
   */
  #routes = new Map();
  #neighbours;

  /** @param {Map<number, number>} neighbours */
  constructor(neighbours) {
    this.#neighbours = neighbours;
  }

  /**
   * A forward jump leaves a wasm block that ends just before its target. All of them open here.
   * @param {Unit[]} units @param {Block[]} heads The entries of the loop whose body they are.
   */
  sequence(units, heads) {
    const isHead = new Set(heads);
    /** @type {Map<Block, number>} */
    const depths = new Map();
    for (let k = units.length - 1; k >= 0; k--) {
      const { entries } = units[k];
      const isJumpedTo = isHead.has(entries[0])
        ? heads.length > 1
        : k > 0 && !onlyRunsInto(units[k - 1], units[k]);
      if (!isJumpedTo) continue;
      depths.set(entries[0], this.#open(Op.block));
      if (!isHead.has(entries[0])) this.#route(entries);
    }
    if (heads.length > 1) {
      const exits = heads.map((head) => this.#depth - /** @type {number} */ (depths.get(head)));
      this.code.op(Op.local_get, Local.loopEntry).op(Op.br_table, exits.length - 1);
      for (const exit of exits) this.code.unsigned(exit);
    }
    units.forEach(({ entries, body }, k) => {
      if (depths.has(entries[0])) this.#close();
      if (body) {
        this.#open(Op.loop);
        this.#route(entries);
        this.sequence(body, entries);
        this.#close();
      } else {
        const following = units[k + 1]?.entries ?? [];
        const canRunOn = following.length === 1 && !isHead.has(following[0]);
        this.#block(entries[0], canRunOn ? following[0] : undefined);
      }
    });
  }

  /** @param {number} op */
  #open(op) {
    this.code.op(op).op(Type.none);
    return ++this.#depth;
  }

  #close() {
    this.code.op(Op.end);
    this.#depth--;
  }

  /** From now on, jumps to `entries` branch to the construct just opened. @param {Block[]} entries */
  #route(entries) {
    entries.forEach((block, k) =>
      this.#routes.set(block, { depth: this.#depth, entry: entries.length > 1 ? k : undefined })
    );
  }

  /** @param {number} op `br` or `br_if`. @param {Block | undefined} target */
  #jump(op, target) {
    const route = target && this.#routes.get(target);
    if (!route) throw new Error("The translator made a jump that leads nowhere.");
    if (route.entry !== undefined) this.code.i32(route.entry).op(Op.local_set, Local.loopEntry);
    this.code.op(op, this.#depth - route.depth);
  }

  /** @param {Block} block @param {Block | undefined} following */
  #block(block, following) {
    for (const one of block.body) {
      const emit = OPERATIONS.get(one.name);
      if (emit) emit(this.code, one);
      else this.#control(one, block);
    }
    if (block.next && block.next !== following) this.#jump(Op.br, block.next);
  }

  /** @param {Instruction} one @param {Block} block */
  #control({ name, rs1, rs2, immediate }, block) {
    const { code } = this;
    switch (name) {
      case "call":
        return this.#call(Op.call, this.#callee(immediate));
      case "tail call":
        return this.#call(Op.return_call, this.#callee(immediate));
      case "call register":
        code.get32(rs1).add32(immediate).op(Op.global_set, CALLEE);
        return this.#call(Op.call, Helper.dispatch);
      case "aim":
        return code.get32(rs1).add32(immediate).op(Op.local_set, Local.aim);
      case "switch":
        this.#search(block.cases);
        code.op(Op.local_get, Local.aim).op(Op.global_set, CALLEE);
        return this.#call(Op.return_call, Helper.dispatch);
      case "return":
        return code.get(A0).get(A1).op(Op.return);
      case "refuse":
        return code.i32(immediate).op(Op.call, Helper.refuse).op(Op.unreachable);
      default:
        if (!(name in COMPARISONS)) throw new Error(`The translator has no code for ${name}.`);
        code.get(rs1).get(rs2).op(COMPARISONS[name]);
        return this.#jump(Op.br_if, block.taken);
    }
  }

  /** The function to call, in order to get to `address`. @param {number} address */
  #callee(address) {
    const index = this.#neighbours.get(address);
    if (index === undefined) this.code.i32(address).op(Op.global_set, CALLEE);
    return index ?? Helper.dispatch;
  }

  /** @param {number} op @param {number} index */
  #call(op, index) {
    this.code.op(Op.local_get, Local.stack);
    for (const register of PARAMETERS) this.code.get(register);
    this.code.op(op, index);
    if (op === Op.call) this.code.set(A1).set(A0);
  }

  /** A binary search, which runs on if no case matches. @param {[number, Block][]} cases */
  #search(cases) {
    if (cases.length <= MOST_CASES_IN_A_ROW) {
      for (const [address, target] of cases) {
        this.code.op(Op.local_get, Local.aim).i32(address).op(Op.i32_eq);
        this.#jump(Op.br_if, target);
      }
      return;
    }
    const middle = cases.length >> 1;
    this.code.op(Op.local_get, Local.aim).i32(cases[middle][0]).op(Op.i32_lt_u);
    this.#open(Op.if);
    this.#search(cases.slice(0, middle));
    this.code.op(Op.else);
    this.#search(cases.slice(middle));
    this.#close();
  }
}

/** Whether the only way to `second` is off the end of `first`.
 * @param {Unit} first @param {Unit} second */
function onlyRunsInto(first, second) {
  const [block] = second.entries;
  return !first.body && !second.body && block.predecessors.length === 1 &&
    first.entries[0].next === block;
}
