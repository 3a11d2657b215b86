// WebAssembly's binary format: the opcodes that we use, and a buffer to write them into.

// deno-fmt-ignore
export const Op = Object.freeze({
  unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, else: 0x05, end: 0x0b,
  br: 0x0c, br_if: 0x0d, br_table: 0x0e, return: 0x0f,
  call: 0x10, return_call: 0x12, return_call_indirect: 0x13, drop: 0x1a, select: 0x1b,
  local_get: 0x20, local_set: 0x21, local_tee: 0x22, global_get: 0x23, global_set: 0x24,
  i32_load: 0x28, i64_load: 0x29, i64_load8_s: 0x30, i64_load8_u: 0x31, i64_load16_s: 0x32,
  i64_load16_u: 0x33, i64_load32_s: 0x34, i64_load32_u: 0x35,
  i64_store: 0x37, i64_store8: 0x3c, i64_store16: 0x3d, i64_store32: 0x3e,
  i32_const: 0x41, i64_const: 0x42,
  i32_eqz: 0x45, i32_eq: 0x46, i32_lt_u: 0x49,
  i64_eqz: 0x50, i64_eq: 0x51, i64_ne: 0x52, i64_lt_s: 0x53, i64_lt_u: 0x54, i64_gt_s: 0x55,
  i64_gt_u: 0x56, i64_ge_s: 0x59, i64_ge_u: 0x5a,
  i32_add: 0x6a, i32_sub: 0x6b, i32_mul: 0x6c, i32_and: 0x71, i32_shl: 0x74, i32_shr_s: 0x75,
  i32_shr_u: 0x76,
  i64_add: 0x7c, i64_sub: 0x7d, i64_mul: 0x7e, i64_div_s: 0x7f, i64_div_u: 0x80, i64_rem_s: 0x81,
  i64_rem_u: 0x82, i64_and: 0x83, i64_or: 0x84, i64_xor: 0x85, i64_shl: 0x86, i64_shr_s: 0x87,
  i64_shr_u: 0x88,
  i32_wrap_i64: 0xa7, i64_extend_i32_s: 0xac, i64_extend_i32_u: 0xad, i64_trunc_f64_s: 0xb0,
  f64_convert_i64_s: 0xb9, i64_extend32_s: 0xc4,
});

export const Type = Object.freeze({
  none: 0x40,
  func: 0x60,
  funcref: 0x70,
  f64: 0x7c,
  i64: 0x7e,
  i32: 0x7f,
});

/** A growing buffer. Its methods return it, so that a line can hold several instructions. */
export class Writer {
  #buffer = new Uint8Array(256);
  #length = 0;

  get bytes() {
    return this.#buffer.subarray(0, this.#length);
  }

  /** @param {number} more */
  #reserve(more) {
    if (this.#length + more <= this.#buffer.length) return;
    const larger = new Uint8Array(2 * (this.#length + more));
    larger.set(this.#buffer);
    this.#buffer = larger;
  }

  /** One byte, and then an index or a depth if the instruction takes one.
   * @param {number} byte @param {number} [index] */
  op(byte, index) {
    this.#reserve(1);
    this.#buffer[this.#length++] = byte;
    return index === undefined ? this : this.unsigned(index);
  }

  /** LEB128. @param {number} value @returns {this} */
  unsigned(value) {
    for (; value > 0x7f; value >>>= 7) this.op(value & 0x7f | 0x80);
    return this.op(value);
  }

  /** Signed LEB128, of at most 32 bits. @param {number} value */
  signed(value) {
    for (; value < -0x40 || value > 0x3f; value >>= 7) this.op(value & 0x7f | 0x80);
    return this.op(value & 0x7f);
  }

  /** @param {number} value */
  i32(value) {
    return this.op(Op.i32_const).signed(value);
  }

  /** @param {number} value A signed 32-bit number. */
  i64(value) {
    return this.op(Op.i64_const).signed(value);
  }

  /** A load or a store, which promises no alignment. @param {number} op @param {number} offset */
  access(op, offset) {
    return this.op(op, 0).unsigned(offset);
  }

  /** Their count, and then the bytes. @param {ArrayLike<number>} bytes */
  sized(bytes) {
    this.unsigned(bytes.length).#reserve(bytes.length);
    this.#buffer.set(bytes, this.#length);
    this.#length += bytes.length;
    return this;
  }

  /** @param {string} text */
  name(text) {
    return this.sized(new TextEncoder().encode(text));
  }

  /** @template T @param {readonly T[]} items @param {(item: T, index: number) => void} write */
  list(items, write) {
    this.unsigned(items.length);
    items.forEach(write);
    return this;
  }
}
