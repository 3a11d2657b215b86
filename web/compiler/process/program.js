// A static Linux program that can be run any number of times, each in one synchronous call.

import { NULL_GUARD, STACK_TOP } from "../translator/conventions.js";
import { Heap, PAGE } from "./heap.js";
import { Exit, Linux } from "./linux.js";
import { Machine } from "./machine.js";
import { Memory } from "./memory.js";
import { isStackOverflow, Stop } from "./stop.js";

/** @import { Image } from "../translator/conventions.js" */
/** @import { Files } from "./files.js" */
/** @import { Translated } from "./machine.js" */
/** @import { Cause } from "./stop.js" */

/**
 * The addresses that matter in the program's ELF file.
 * @typedef {object} Layout
 * @property {number} entry
 * @property {{start: number, count: number}} headers Its program headers, which libc reads.
 * @property {Range} constants
 * @property {Range} code It is never in the guest's memory.
 * @property {Range} variables
 * @typedef {{start: number, end: number}} Range
 */

/**
 * @typedef {object} Result
 * @property {string} output What it wrote to its standard error.
 * @property {number} [status] Its exit status, if it came so far.
 * @property {Cause} [stop] Otherwise, why not.
 * @property {string} [detail]
 */

export const MOST_HEAP_BYTES = 512 << 20;
/** wasm's memory cannot shrink, so after a run that took more than this we move to a new one. */
const MOST_KEPT_BYTES = 128 << 20;
const STACK_BOTTOM_BYTES = 64 << 10;
const Auxiliary = { end: 0, headers: 3, headerSize: 4, headerCount: 5, pageSize: 6, random: 25 };
const PROGRAM_HEADER_BYTES = 56;

export class Program {
  #layout;
  #main;
  #functionAt;
  #initialVariables;
  #memory;
  #heap;
  #machine;

  /**
   * @param {Layout} layout
   * @param {Memory} memory With the constants and the variables in place.
   * @param {Translated} main
   * @param {Image["functionAt"]} functionAt
   */
  constructor(layout, memory, main, functionAt) {
    this.#layout = layout;
    this.#main = main;
    this.#functionAt = functionAt;
    this.#initialVariables = bytesOf(memory, layout.variables).slice();
    this.#memory = memory;
    [this.#heap, this.#machine] = this.#settleIn(memory);
  }

  /** The addresses of the functions that are translated by now. */
  get translated() {
    return this.#machine.addresses;
  }

  /** @param {Memory} memory @returns {[Heap, Machine]} */
  #settleIn(memory) {
    const image = imageOf(this.#layout, memory, this.#functionAt);
    const heap = new Heap(memory, this.#layout.variables.end, MOST_HEAP_BYTES);
    return [heap, new Machine(this.#main, memory, image)];
  }

  /** @param {string[]} argv @param {string} folder @param {Files} files @returns {Result} */
  run(argv, folder, files) {
    const { entry, constants, variables } = this.#layout;
    bytesOf(this.#memory, variables).set(this.#initialVariables);
    this.#heap.releaseAll();
    const linux = new Linux(this.#memory, this.#heap, files, folder);
    /** @type {Omit<Result, "output">} */
    let ending;
    try {
      this.#machine.run(entry, this.#pushArguments(argv), linux.call.bind(linux));
      throw new Stop("crash", "it returned from its entry point");
    } catch (thrown) {
      ending = endingOf(thrown);
    }
    // To run off the guest's own stack is a trap like any other, but it leaves marks at the bottom.
    const bottom = this.#memory.bytes(NULL_GUARD, STACK_BOTTOM_BYTES);
    if (ending.stop === "crash" && bottom.some((byte) => byte)) ending = { stop: "stack" };
    if (ending.stop) bottom.fill(0);
    if (this.#heap.touchedBytes > MOST_KEPT_BYTES) {
      const memory = new Memory(variables.end);
      bytesOf(memory, constants).set(bytesOf(this.#memory, constants));
      [this.#heap, this.#machine] = this.#settleIn(memory);
      this.#memory = memory;
    }
    return { ...ending, output: linux.output };
  }

  /** Lays out the stack as Linux does, with no environment, and returns sp. @param {string[]} argv */
  #pushArguments(argv) {
    let sp = STACK_TOP;
    /** @param {string} text */
    const push = (text) => {
      const bytes = new TextEncoder().encode(`${text}\0`);
      this.#memory.bytes(sp -= bytes.length, bytes.length).set(bytes);
      return sp;
    };
    const { headers } = this.#layout;
    const words = [
      [argv.length, ...argv.map(push), 0, 0],
      [Auxiliary.headers, headers.start, Auxiliary.headerCount, headers.count],
      [Auxiliary.headerSize, PROGRAM_HEADER_BYTES, Auxiliary.pageSize, PAGE],
      [Auxiliary.random, push("not very random"), Auxiliary.end, 0],
    ].flat();
    sp = sp - 8 * words.length & ~15;
    this.#memory.setWords(sp, words);
    return sp;
  }
}

/** @param {Layout} layout @param {Memory} memory @param {Image["functionAt"]} functionAt
 * @returns {Image} */
export function imageOf({ constants: { start, end } }, memory, functionAt) {
  return {
    functionAt,
    constantAt: (address) =>
      start <= address && address + 4 <= end ? memory.int32(address) : undefined,
  };
}

/** @param {Memory} memory @param {Range} range */
export function bytesOf(memory, { start, end }) {
  return memory.bytes(start, end - start);
}

/** @param {unknown} thrown @returns {Omit<Result, "output">} */
function endingOf(thrown) {
  if (thrown instanceof Exit) return { status: thrown.status };
  if (thrown instanceof Stop) return { stop: thrown.reason, detail: thrown.message };
  if (isStackOverflow(thrown)) return { stop: "stack" };
  return { stop: "crash", detail: String(thrown) };
}
