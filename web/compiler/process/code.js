// Finds functions in the program's code, which is kept in pieces so that few need be fetched.

/** @import { Range } from "./program.js" */

export const PIECE_BYTES = 1 << 16;
/** Added to a start that opens hand-written code, in which a function may begin anywhere. */
export const UNCHARTED = 1;
const MOST_PIECES_KEPT = 128;

export class Code {
  #range;
  #starts;
  #fetchPiece;
  /** @type {Map<number, Uint8Array>} */
  #pieces = new Map();

  /**
   * @param {Range} range
   * @param {Uint32Array} starts Each function's address, in order. It ends where the next starts.
   * @param {(index: number) => Uint8Array} fetchPiece
   */
  constructor(range, starts, fetchPiece) {
    this.#range = range;
    this.#starts = starts;
    this.#fetchPiece = fetchPiece;
  }

  /** @param {number} address */
  functionAt(address) {
    const starts = this.#starts;
    let low = 0, high = starts.length;
    while (low < high) {
      const middle = low + high >> 1;
      if ((starts[middle] & ~UNCHARTED) <= address) low = middle + 1;
      else high = middle;
    }
    const start = starts[low - 1], end = (starts[low] ?? this.#range.end) & ~UNCHARTED;
    const isStart = start & UNCHARTED ? address % 2 === 0 && address < end : address === start;
    return isStart ? this.#read(address - this.#range.start, end - address) : undefined;
  }

  /** @param {number} offset @param {number} length */
  #read(offset, length) {
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length;) {
      const piece = this.#piece(Math.floor((offset + done) / PIECE_BYTES));
      const part = piece.subarray((offset + done) % PIECE_BYTES).subarray(0, length - done);
      bytes.set(part, done);
      done += part.length;
    }
    return bytes;
  }

  /** @param {number} index */
  #piece(index) {
    const piece = this.#pieces.get(index) ?? this.#fetchPiece(index);
    if (this.#pieces.size >= MOST_PIECES_KEPT) this.#pieces.clear();
    this.#pieces.set(index, piece);
    return piece;
  }
}
