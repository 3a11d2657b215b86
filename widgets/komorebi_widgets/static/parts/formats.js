/** Reads the values in a page's bytes, in each of the card's number formats. */

import { CHIP } from "./chip.js";

/** @typedef {{format: string, rows: boolean, bytes: string}} StoredPage `bytes` is base64. */
/** @typedef {{name: string, bits: string}} Field */

const TILE_VALUES = 32 * 32;

/** @param {string} base64 */
export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** @param {number} value @param {number} width */
function binary(value, width) {
  return value.toString(2).padStart(width, "0");
}

/** The shortest text that tells a value from its neighbours in float32. @param {number} value */
export function exactly(value) {
  if (Object.is(value, -0)) return "-0";
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 32) return String(value);
  for (let digits = 1; digits < 10 && Number.isFinite(value); digits++) {
    const near = Number(value.toPrecision(digits));
    if (Math.fround(near) === Math.fround(value)) return String(near);
  }
  return String(value);
}

/** A value in about six characters. @param {number} value */
export function briefly(value) {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "inf");
  const size = Math.abs(value);
  if (size >= 1e6 || (size > 0 && size < 1e-3)) return value.toExponential(1).replace("+", "");
  return String(size >= 100 ? Math.round(value) : Number(value.toPrecision(size < 0.1 ? 2 : 3)));
}

/** A page as a grid 32 wide: a tile in its own order, anything else as it lies in memory. */
export class PageValues {
  /** @param {StoredPage} stored */
  constructor({ format, rows, bytes }) {
    this.format = format;
    this.bytes = bytesOf(bytes);
    const [tileBytes, exponentBits] = CHIP.formats[format];
    this.exponentBits = exponentBits;
    // What is left over is a tile's shared exponents, one for each run of 16 values.
    this.start = tileBytes % (TILE_VALUES / 2);
    /** A value's bytes: a half in bfp4_b. */
    this.size = (tileBytes - this.start) / TILE_VALUES;
    this.count = Math.max(0, Math.floor((this.bytes.length - this.start) / this.size));
    this.tiled = !rows && this.count === TILE_VALUES;
    this.height = Math.ceil(this.count / 32);
    /** Row by row. */
    this.values = Array.from({ length: this.count }, (_, at) => this.decode(this.place(at)));
  }

  /** How many values are stored before this one. @param {number} at Its place, row by row. */
  place(at) {
    if (!this.tiled) return at;
    const row = at >> 5, column = at & 31;
    return ((row >> 4) * 2 + (column >> 4)) * 256 + (row & 15) * 16 + (column & 15);
  }

  /** @param {number} place */
  offset(place) {
    return this.start + Math.floor(place * this.size);
  }

  /** @param {number} place */
  word(place) {
    if (this.size < 1) return this.bytes[this.offset(place)] >> place % 2 * 4 & 15;
    const bytes = this.bytes.subarray(this.offset(place), this.offset(place + 1));
    return bytes.reduceRight((word, byte) => word * 256 + byte, 0);
  }

  /** @param {number} place */
  decode(place) {
    const word = this.word(place);
    const sign = word >>> (8 * this.size - 1) ? -1 : 1;
    if (this.start) {
      const digits = 8 * this.size - 1;
      const size = word % 2 ** digits * 2 ** (this.bytes[place >> 4] - 126 - digits);
      return size < 2 ** -126 ? 0 : sign * size;
    }
    if (!this.exponentBits) return this.format === "int32" ? word | 0 : word;
    const mantissaBits = 8 * this.size - 1 - this.exponentBits;
    const top = 2 ** this.exponentBits - 1;
    const exponent = word >>> mantissaBits & top;
    const fraction = word % 2 ** mantissaBits / 2 ** mantissaBits;
    if (exponent === top) return fraction ? NaN : sign * Infinity;
    return sign * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - (top >> 1));
  }

  /** @param {number} place @returns {Field[]} */
  fields(place) {
    const bits = binary(this.word(place), 8 * this.size);
    const shared = this.start > 0;
    if (!this.exponentBits && !shared) return [{ name: this.format, bits }];
    return [
      { name: "sign", bits: bits[0] },
      shared
        ? { name: "shared exponent", bits: binary(this.bytes[place >> 4], 8) }
        : { name: "exponent", bits: bits.slice(1, 1 + this.exponentBits) },
      { name: "mantissa", bits: bits.slice(1 + this.exponentBits) },
    ];
  }
}
