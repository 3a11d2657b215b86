// The guest's memory, by its own addresses.

import { NULL_GUARD } from "../translator/conventions.js";
import { Stop } from "./stop.js";

const WASM_PAGE = 1 << 16;
// Growing is slow, and pages that are never touched cost nothing.
const GROWTH = 32 << 20;

export class Memory {
  /** @param {number} end The first address that it need not have. */
  constructor(end) {
    this.wasm = new WebAssembly.Memory({ initial: Math.ceil(end / WASM_PAGE) });
    /** By wasm's addresses, unlike the methods. */
    this.view = new DataView(this.wasm.buffer);
  }

  /** @param {number} end */
  growTo(end) {
    const missing = end - this.view.byteLength;
    if (missing <= 0) return;
    try {
      this.wasm.grow(Math.ceil((missing + GROWTH) / WASM_PAGE));
    } catch (error) {
      throw new Stop("crash", `the browser gave it no more memory (${error})`);
    }
    this.view = new DataView(this.wasm.buffer);
  }

  /** A window that is good until the memory grows. @param {number} address @param {number} length */
  bytes(address, length) {
    if (length === 0) return new Uint8Array();
    const place = address - NULL_GUARD;
    if (place < 0 || length < 0 || place + length > this.view.byteLength) {
      throw new Stop("crash", "it gave the system a bad address");
    }
    return new Uint8Array(this.view.buffer, place, length);
  }

  /** Up to a zero byte. @param {number} address */
  text(address) {
    const rest = this.bytes(address, this.view.byteLength + NULL_GUARD - address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** @param {number} address */
  int32(address) {
    return this.view.getInt32(address - NULL_GUARD, true);
  }

  /** @param {number} address @param {(number | bigint)[]} words Of 64 bits each. */
  setWords(address, words) {
    words.forEach((word, k) =>
      this.view.setBigInt64(address - NULL_GUARD + 8 * k, BigInt(word), true)
    );
  }
}
