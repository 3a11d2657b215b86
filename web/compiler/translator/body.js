// The code of one wasm function as it is written, with the guest's registers as its variables.

import { GLOBALS, GP, NULL_GUARD, PARAMETERS, SP, TP, ZERO } from "./conventions.js";
import { Op, Type, Writer } from "./wasm.js";

/** The i32 locals. `stack` is sp as a place in wasm's memory, and is the first parameter. */
export const Local = Object.freeze({
  stack: 0,
  loopEntry: PARAMETERS.length + 1,
  aim: PARAMETERS.length + 2,
  reserved: PARAMETERS.length + 3,
});
/** Two more "registers", for values within one instruction. */
export const [SCRATCH, OTHER_SCRATCH] = [32, 33];

export class Body extends Writer {
  /** Each register's local, which it gets at its first use. */
  #locals = new Map(PARAMETERS.map((register, k) => [register, k + 1]));
  #added = 0;

  /** @param {number} register */
  #local(register) {
    if (!this.#locals.has(register)) this.#locals.set(register, Local.reserved + ++this.#added);
    return this.#locals.get(register);
  }

  /** Pushes a register. @param {number} register */
  get(register) {
    if (register === ZERO) return this.i64(0);
    if (register === GP || register === TP) {
      return this.op(Op.global_get, GLOBALS.indexOf(register));
    }
    if (register !== SP) return this.op(Op.local_get, this.#local(register));
    return this.op(Op.local_get, Local.stack).add32(NULL_GUARD).op(Op.i64_extend_i32_u);
  }

  /** Pushes its lower half, as an i32. @param {number} register */
  get32(register) {
    return this.get(register).op(Op.i32_wrap_i64);
  }

  /** Pops into a register. @param {number} register */
  set(register) {
    if (register === ZERO) return this.op(Op.drop);
    if (register === GP || register === TP) {
      return this.op(Op.global_set, GLOBALS.indexOf(register));
    }
    if (register !== SP) return this.op(Op.local_set, this.#local(register));
    return this.op(Op.i32_wrap_i64).add32(-NULL_GUARD).op(Op.local_set, Local.stack);
  }

  /** @param {number} value */
  add32(value) {
    return value ? this.i32(value).op(Op.i32_add) : this;
  }

  /**
   * Pushes an address, and returns the offset for the load or store, which cannot be negative.
   * @param {number} base A register. @param {number} offset
   */
  address(base, offset) {
    if (base === SP) this.op(Op.local_get, Local.stack).add32(Math.min(offset, 0));
    else this.get32(base).add32(Math.min(offset, 0) - NULL_GUARD);
    return Math.max(offset, 0);
  }

  /** The finished function, as the code section holds it. */
  finish() {
    const locals = [2, 3, Type.i32, this.#added, Type.i64], code = this.op(Op.end).bytes;
    const whole = new Uint8Array(locals.length + code.length);
    whole.set(locals);
    whole.set(code, locals.length);
    return whole;
  }
}
