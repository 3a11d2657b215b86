// Runs the F and D extensions' instructions, and those on their CSRs, for translated code.

import { FLOAT_REGISTERS } from "../translator/conventions.js";
import { bits } from "../translator/instruction.js";
import { Arithmetic, finite, Flag, Format, isNan, negated, Rounding } from "./ieee.js";
import { Stop } from "./stop.js";

/** @import { Value } from "./ieee.js" */
/** @import { Memory } from "./memory.js" */

const SINGLE = new Format(32, 24), DOUBLE = new Format(64, 53), FORMATS = [SINGLE, DOUBLE];
/** A register that holds a single has all ones above it. */
const BOX = 0xffffffff00000000n;
const DYNAMIC_ROUNDING = 7;
const Opcode = { plain: 0x53, system: 0x73 };
// deno-fmt-ignore
const Funct5 = {
  add: 0x00, subtract: 0x01, multiply: 0x02, divide: 0x03, copySign: 0x04, extreme: 0x05,
  fromFloat: 0x08, squareRoot: 0x0b, compare: 0x14, toInteger: 0x18, fromInteger: 0x1a,
  toBits: 0x1c, fromBits: 0x1e,
};
/** fflags, frm and fcsr, as the first and last bit of fcsr that each shows.
 * @type {Record<number, number[] | undefined>} */
const CSRS = { 1: [4, 0], 2: [7, 5], 3: [7, 0] };

export class FloatUnit {
  #memory;
  #math = new Arithmetic();
  #dynamicRounding = 0;
  #word = 0;

  /** @param {Memory} memory */
  constructor(memory) {
    this.#memory = memory;
  }

  /**
   * @param {number} word The instruction.
   * @param {bigint} integer Its integer operand, if it has one.
   * @returns {bigint} Its integer result, if it has one.
   */
  run(word, integer) {
    this.#word = word;
    if ((word & 0x7f) === Opcode.system) return this.#accessCsr(integer);
    const format = FORMATS[bits(word, 26, 25)] ?? this.#refuse();
    return (word & 0x7f) === Opcode.plain ? this.#plain(format, integer) : this.#fused(format);
  }

  /** @returns {never} */
  #refuse() {
    const word = (this.#word >>> 0).toString(16);
    throw new Stop("crash", `the instruction 0x${word} cannot be translated`);
  }

  /** The register whose number starts at bit `field`. @param {number} field */
  #raw(field) {
    const place = FLOAT_REGISTERS + 8 * bits(this.#word, field + 4, field);
    return this.#memory.view.getBigUint64(place, true);
  }

  /** @param {number} field @param {Format} format */
  #bits(field, format) {
    const raw = this.#raw(field);
    return format === DOUBLE ? raw : raw >= BOX ? raw - BOX : SINGLE.nan;
  }

  /** @param {number} field @param {Format} format */
  #value(field, format) {
    return format.unpack(this.#bits(field, format));
  }

  /** @param {bigint} result @param {Format} format */
  #write(result, format) {
    const place = FLOAT_REGISTERS + 8 * bits(this.#word, 11, 7);
    this.#memory.view.setBigUint64(place, format === DOUBLE ? result : result | BOX, true);
    return 0n;
  }

  /** The arithmetic, set to the instruction's rounding mode. */
  #rounding() {
    const mode = bits(this.#word, 14, 12);
    this.#math.rounding = mode === DYNAMIC_ROUNDING ? this.#dynamicRounding : mode;
    return this.#math.rounding > Rounding.away ? this.#refuse() : this.#math;
  }

  /** @param {Format} format */
  #fused(format) {
    const math = this.#rounding(), addend = this.#value(27, format);
    const product = math.multiply(this.#value(15, format), this.#value(20, format));
    const sum = math.add(
      bits(this.#word, 3, 3) ? negated(product) : product,
      bits(this.#word, 2, 2) ? negated(addend) : addend,
    );
    return this.#write(math.pack(sum, format), format);
  }

  /** @param {Format} format @param {bigint} integer */
  #plain(format, integer) {
    const funct3 = bits(this.#word, 14, 12), variant = bits(this.#word, 24, 20);
    const a = () => this.#value(15, format), b = () => this.#value(20, format);
    /** @param {Value} exact */
    const round = (exact) => this.#write(this.#math.pack(exact, format), format);
    // In a conversion, `variant` names the integer's type: w, wu, l or lu.
    const width = variant & 2 ? 64 : 32, isSigned = !(variant & 1);
    switch (bits(this.#word, 31, 27)) {
      case Funct5.add:
        return round(this.#rounding().add(a(), b()));
      case Funct5.subtract:
        return round(this.#rounding().add(a(), negated(b())));
      case Funct5.multiply:
        return round(this.#rounding().multiply(a(), b()));
      case Funct5.divide:
        return round(this.#rounding().divide(a(), b()));
      case Funct5.squareRoot:
        return variant ? this.#refuse() : round(this.#rounding().squareRoot(a()));
      case Funct5.copySign: {
        const first = this.#bits(15, format), second = this.#bits(20, format);
        const sign = ([second, ~second, first ^ second][funct3] ?? this.#refuse()) & format.sign;
        return this.#write(first & ~format.sign | sign, format);
      }
      case Funct5.extreme:
        return funct3 > 1 ? this.#refuse() : round(this.#extreme(a(), b(), funct3 === 1));
      case Funct5.compare:
        return BigInt(this.#compare(a(), b(), funct3));
      case Funct5.fromFloat:
        if (!FORMATS[variant] || FORMATS[variant] === format) this.#refuse();
        this.#rounding();
        return round(this.#value(15, FORMATS[variant]));
      case Funct5.toInteger: {
        if (variant > 3) this.#refuse();
        const span = 1n << BigInt(width), least = isSigned ? -span / 2n : 0n;
        return BigInt.asIntN(width, this.#rounding().toInteger(a(), least, least + span - 1n));
      }
      case Funct5.fromInteger: {
        if (variant > 3) this.#refuse();
        const whole = isSigned ? BigInt.asIntN(width, integer) : BigInt.asUintN(width, integer);
        this.#rounding();
        return round(finite(whole < 0n, whole < 0n ? -whole : whole, 0));
      }
      case Funct5.toBits:
        if (variant || funct3 > 1) this.#refuse();
        if (funct3 === 1) return 1n << BigInt(classOf(a(), format));
        return BigInt.asIntN(format === DOUBLE ? 64 : 32, this.#raw(15));
      case Funct5.fromBits:
        return variant || funct3 ? this.#refuse() : this.#write(integer, format);
      default:
        return this.#refuse();
    }
  }

  /** A number beats a NaN, and -0 is below +0.
   * @param {Value} a @param {Value} b @param {boolean} wantsLarger */
  #extreme(a, b, wantsLarger) {
    if (this.#math.meetsNan(a, b)) return isNan(a) ? b : a;
    const order = this.#math.compare(a, b) || Number(b.negative) - Number(a.negative);
    return order > 0 === wantsLarger ? a : b;
  }

  /** @param {Value} a @param {Value} b @param {number} funct3 fle, flt or feq. */
  #compare(a, b, funct3) {
    if (funct3 > 2) this.#refuse();
    if (this.#math.meetsNan(a, b)) {
      if (funct3 < 2) this.#math.flags |= Flag.invalid;
      return false;
    }
    const order = this.#math.compare(a, b);
    return [order <= 0, order < 0, order === 0][funct3];
  }

  /** @param {bigint} integer */
  #accessCsr(integer) {
    const word = this.#word, [high, low] = CSRS[word >>> 20] ?? this.#refuse();
    const fcsr = this.#dynamicRounding << 5 | this.#math.flags, old = bits(fcsr, high, low);
    const operand = bits(word, 14, 14) ? bits(word, 19, 15) : Number(integer & 0xffn);
    const value = [operand, old | operand, old & ~operand][bits(word, 13, 12) - 1];
    const changed = fcsr ^ old << low | bits(value, high - low, 0, low);
    this.#dynamicRounding = changed >> 5;
    this.#math.flags = changed & 31;
    return BigInt(old);
  }
}

/** The bit that `fclass` sets. @param {Value} value @param {Format} format */
function classOf({ kind, negative, digits }, format) {
  if (kind === "signalling") return 8;
  if (kind === "quiet") return 9;
  const size = kind === "infinite" ? 3 : digits >= format.hidden ? 2 : digits ? 1 : 0;
  return negative ? 3 - size : 4 + size;
}
