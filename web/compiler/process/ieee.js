// Exact IEEE 754 arithmetic, with every rounding mode and flag, and RISC-V's choice of NaN.
//
// wasm has no fused multiply-add, no flags and one rounding mode. clang needs the flags, since it
// folds a call such as `log(0.0)` only if its own libm raises none. It does little floating-point
// work, so plain BigInt is fast enough.

export const Flag = Object.freeze({
  inexact: 1,
  underflow: 2,
  overflow: 4,
  byZero: 8,
  invalid: 16,
});
export const Rounding = Object.freeze({ even: 0, toZero: 1, down: 2, up: 3, away: 4 });

/**
 * A finite value is `digits` times 2 to the `exponent`, exactly.
 * @typedef {object} Value
 * @property {"finite" | "infinite" | "quiet" | "signalling"} kind The last two are NaNs.
 * @property {boolean} negative
 * @property {bigint} digits
 * @property {number} exponent
 */

/** @param {boolean} negative @param {bigint} digits @param {number} exponent @returns {Value} */
export const finite = (negative, digits, exponent) => ({
  kind: "finite",
  negative,
  digits,
  exponent,
});
/** @param {boolean} negative @returns {Value} */
const infinite = (negative) => ({ kind: "infinite", negative, digits: 1n, exponent: 0 });
/** @type {Value} */
const NAN = { kind: "quiet", negative: false, digits: 1n, exponent: 0 };

/** @param {Value} value */
export const isNan = ({ kind }) => kind === "quiet" || kind === "signalling";
/** @param {Value} value @returns {Value} */
export const negated = (value) => ({ ...value, negative: !value.negative });
/** @param {Value} value */
const isZero = ({ digits }) => digits === 0n;
/** @param {Value} value */
const isInfinite = ({ kind }) => kind === "infinite";
/** @param {bigint} digits */
const widthOf = (digits) => digits.toString(2).length;
/** Quotients and roots get this many more bits, and then one that says whether any were lost. */
const SPARE_BITS = 128;

export class Format {
  /** @param {number} width @param {number} precision With the hidden bit. */
  constructor(width, precision) {
    this.precision = precision;
    this.sign = 1n << BigInt(width - 1);
    this.hidden = 1n << BigInt(precision - 1);
    this.infinity = this.sign - this.hidden;
    this.nan = this.infinity | this.hidden >> 1n;
    /** Of a subnormal number's last bit. */
    this.leastExponent = 3 - 2 ** (width - precision - 1) - precision;
  }

  /** @param {bigint} bits @returns {Value} */
  unpack(bits) {
    const negative = bits >= this.sign, magnitude = bits & this.sign - 1n;
    if (magnitude === this.infinity) return infinite(negative);
    if (magnitude > this.infinity) {
      return magnitude >= this.nan ? NAN : { ...NAN, kind: "signalling" };
    }
    const scale = Math.max(Number(magnitude / this.hidden) - 1, 0);
    return finite(negative, magnitude - BigInt(scale) * this.hidden, this.leastExponent + scale);
  }
}

/** Operations return exact values, which `pack` rounds. All of them gather `flags`. */
export class Arithmetic {
  flags = 0;
  /** @type {number} */
  rounding = Rounding.even;

  #invalid() {
    this.flags |= Flag.invalid;
    return NAN;
  }

  /** Whether any is a NaN. A signalling one is invalid. @param {Value[]} values */
  meetsNan(...values) {
    if (values.some(({ kind }) => kind === "signalling")) this.#invalid();
    return values.some(isNan);
  }

  /** @param {Value} a @param {Value} b @returns {Value} */
  add(a, b) {
    if (this.meetsNan(a, b)) return NAN;
    if (isInfinite(a) && isInfinite(b) && a.negative !== b.negative) return this.#invalid();
    if (isInfinite(a) || isInfinite(b)) return isInfinite(a) ? a : b;
    const exponent = Math.min(a.exponent, b.exponent);
    const sum = scaled(a, exponent) + scaled(b, exponent);
    if (sum) return finite(sum < 0n, sum < 0n ? -sum : sum, exponent);
    return finite(a.negative === b.negative ? a.negative : this.rounding === Rounding.down, 0n, 0);
  }

  /** @param {Value} a @param {Value} b @returns {Value} */
  multiply(a, b) {
    if (this.meetsNan(a, b)) return NAN;
    const negative = a.negative !== b.negative;
    if (isInfinite(a) || isInfinite(b)) {
      return isZero(a) || isZero(b) ? this.#invalid() : infinite(negative);
    }
    return finite(negative, a.digits * b.digits, a.exponent + b.exponent);
  }

  /** @param {Value} a @param {Value} b @returns {Value} */
  divide(a, b) {
    if (this.meetsNan(a, b)) return NAN;
    const negative = a.negative !== b.negative;
    if (isInfinite(a)) return isInfinite(b) ? this.#invalid() : infinite(negative);
    if (isInfinite(b)) return finite(negative, 0n, 0);
    if (isZero(b)) {
      if (isZero(a)) return this.#invalid();
      this.flags |= Flag.byZero;
      return infinite(negative);
    }
    const dividend = a.digits << BigInt(SPARE_BITS);
    const digits = dividend / b.digits << 1n | BigInt(dividend % b.digits !== 0n);
    return finite(negative, digits, a.exponent - b.exponent - SPARE_BITS - 1);
  }

  /** @param {Value} a @returns {Value} */
  squareRoot(a) {
    if (this.meetsNan(a)) return NAN;
    if (a.negative && !isZero(a)) return this.#invalid();
    if (isZero(a) || isInfinite(a)) return a;
    const shift = 2 * SPARE_BITS + (a.exponent & 1), square = a.digits << BigInt(shift);
    let root = 1n << BigInt(widthOf(square) + 1 >> 1); // Newton's method, from above
    while (root * root > square) root = root + square / root >> 1n;
    return finite(false, root << 1n | BigInt(root * root !== square), (a.exponent - shift) / 2 - 1);
  }

  /** Below, at or above zero. Neither may be a NaN. @param {Value} a @param {Value} b */
  compare(a, b) {
    /** @param {Value} value */
    const side = (value) => isInfinite(value) ? (value.negative ? -1 : 1) : 0;
    if (side(a) || side(b)) return side(a) - side(b);
    const exponent = Math.min(a.exponent, b.exponent);
    return Number(scaled(a, exponent) - scaled(b, exponent));
  }

  /** The magnitude in units of 2 to the `unit`. @param {Value} value @param {number} unit */
  #round({ negative, digits, exponent }, unit) {
    if (exponent >= unit) return { units: digits << BigInt(exponent - unit), isExact: true };
    const shift = BigInt(unit - exponent), units = digits >> shift;
    const rest = digits - (units << shift), half = 1n << shift - 1n;
    const goesUp = {
      [Rounding.even]: rest > half || rest === half && (units & 1n) === 1n,
      [Rounding.toZero]: false,
      [Rounding.down]: negative && rest > 0n,
      [Rounding.up]: !negative && rest > 0n,
      [Rounding.away]: rest >= half,
    }[this.rounding];
    return { units: goesUp ? units + 1n : units, isExact: rest === 0n };
  }

  /** @param {Value} value @param {Format} format */
  pack(value, format) {
    if (this.meetsNan(value)) return format.nan;
    const sign = value.negative ? format.sign : 0n;
    if (isInfinite(value)) return sign | format.infinity;
    if (isZero(value)) return sign;
    const idealUnit = value.exponent + widthOf(value.digits) - format.precision;
    const unit = Math.max(idealUnit, format.leastExponent);
    const { units, isExact } = this.#round(value, unit);
    // The hidden bit, and a carry out of the rounding, add themselves to the exponent's field.
    const magnitude = BigInt(unit - format.leastExponent) * format.hidden + units;
    if (magnitude >= format.infinity) {
      this.flags |= Flag.overflow | Flag.inexact;
      const inwards = [Rounding.toZero, value.negative ? Rounding.up : Rounding.down];
      return sign | format.infinity - BigInt(inwards.some((mode) => mode === this.rounding));
    }
    if (!isExact) {
      // RISC-V asks whether it is tiny after rounding, as if the exponent had no bound.
      const carries = this.#round(value, idealUnit).units === 2n * format.hidden;
      const isTiny = idealUnit + Number(carries) < format.leastExponent;
      this.flags |= Flag.inexact | (isTiny ? Flag.underflow : 0);
    }
    return sign | magnitude;
  }

  /** What does not fit gives the nearer bound, and a NaN the upper one.
   * @param {Value} value @param {bigint} least @param {bigint} most */
  toInteger(value, least, most) {
    if (value.kind === "finite") {
      const { units, isExact } = this.#round(value, 0), whole = value.negative ? -units : units;
      if (least <= whole && whole <= most) {
        if (!isExact) this.flags |= Flag.inexact;
        return whole;
      }
    }
    this.#invalid();
    return value.negative ? least : most;
  }
}

/** Signed, in units of 2 to the `exponent`. @param {Value} value @param {number} exponent */
function scaled(value, exponent) {
  return (value.negative ? -value.digits : value.digits) << BigInt(value.exponent - exponent);
}
