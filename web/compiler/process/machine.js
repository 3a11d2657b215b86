// An instance of the main module, which translates other functions when they are first called.

import { Directory, NULL_GUARD } from "../translator/conventions.js";
import { lateModule } from "../translator/module.js";
import { FloatUnit } from "./float_unit.js";
import { Stop } from "./stop.js";

/** @import { Image } from "../translator/conventions.js" */
/** @import { Memory } from "./memory.js" */
/** @typedef {(number: number, ...operands: number[]) => number} SystemCall */
/** @typedef {{module: WebAssembly.Module, addresses: Iterable<number>}} Translated */

const TABLE_GROWTH = 1024;

export class Machine {
  /** Every function that has been translated, in the table's order. @type {number[]} */
  addresses = [];
  #memory;
  #image;
  /** What a late module imports. @type {WebAssembly.ModuleImports} */
  #shared;
  #table;
  #floats;
  /** @type {SystemCall} */
  #systemCall = () => 0;

  /** @param {Translated} main @param {Memory} memory @param {Image} image */
  constructor(main, memory, image) {
    this.#memory = memory;
    this.#image = image;
    this.#floats = new FloatUnit(memory);
    const process = {
      memory: memory.wasm,
      systemCall: /** @type {SystemCall} */ ((...operands) => this.#systemCall(...operands)),
      float: (/** @type {number} */ word, /** @type {bigint} */ integer) =>
        this.#floats.run(word, integer),
      refuse,
      translate: (/** @type {number} */ address) => this.#translate(address),
    };
    const { exports } = new WebAssembly.Instance(main.module, { process });
    this.#shared = { ...process, ...exports };
    this.#table = /** @type {WebAssembly.Table} */ (exports.table);
    for (const address of main.addresses) this.#enter(address);
  }

  /** Calls a function with no arguments, until it returns or something throws.
   * @param {number} address @param {number} sp @param {SystemCall} systemCall */
  run(address, sp, systemCall) {
    this.#systemCall = systemCall;
    this.#floats = new FloatUnit(this.#memory);
    /** @type {WebAssembly.Global} */ (this.#shared.callee).value = address;
    /** @type {CallableFunction} */ (this.#shared.dispatch)(sp - NULL_GUARD, 0n, 0n, 0n, 0n);
  }

  /** @param {number} address */
  #translate(address) {
    if (!this.#image.functionAt(address)) {
      throw new Stop("crash", `it jumped to 0x${address.toString(16)}, where no function starts`);
    }
    const module = new WebAssembly.Module(lateModule(address, this.#image));
    const { exports } = new WebAssembly.Instance(module, { process: this.#shared });
    if (this.addresses.length === this.#table.length) this.#table.grow(TABLE_GROWTH);
    this.#table.set(this.addresses.length, exports.run);
    this.#enter(address);
  }

  /** Lists the table's next function in the directory. @param {number} address */
  #enter(address) {
    const { start, bits, multiplier } = Directory, { view } = this.#memory;
    if (this.addresses.length + 1 >= 1 << bits) throw new Stop("crash", "too many functions");
    let slot = Math.imul(address, multiplier) >>> 32 - bits;
    while (view.getInt32(start + 8 * slot, true)) slot = slot + 1 & (1 << bits) - 1;
    // The address goes in last, since the host's stack may run out at any call.
    view.setInt32(start + 8 * slot + 4, this.addresses.push(address) - 1, true);
    view.setInt32(start + 8 * slot, address, true);
  }
}

/** @param {number} address */
function refuse(address) {
  throw new Stop("crash", `the instruction at 0x${address.toString(16)} cannot be translated`);
}
