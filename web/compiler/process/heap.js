// The pages that one run gets from `mmap`.

import { Stop } from "./stop.js";

/** @import { Memory } from "./memory.js" */

export const PAGE = 4096;

export class Heap {
  #memory;
  #start;
  /** The free ranges, in order. None touches the next. @type {{start: number, end: number}[]} */
  #free;
  /** Pages from here on have never been used, so are zero and cost no real memory. */
  #untouched;

  /** @param {Memory} memory @param {number} start @param {number} mostBytes */
  constructor(memory, start, mostBytes) {
    this.#memory = memory;
    this.#start = this.#untouched = wholePages(start);
    this.mostBytes = mostBytes;
    this.#free = [];
  }

  /** The most that any run has had. */
  get touchedBytes() {
    return this.#untouched - this.#start;
  }

  releaseAll() {
    this.#free = [{ start: this.#start, end: this.#start + this.mostBytes }];
  }

  /** Returns the address of zeroed pages. @param {number} length */
  take(length) {
    const size = wholePages(length);
    const index = this.#free.findIndex(({ start, end }) => end - start >= size);
    if (index < 0) throw new Stop("memory");
    const range = this.#free[index], { start } = range, end = start + size;
    this.#memory.growTo(end);
    range.start = end;
    if (range.start === range.end) this.#free.splice(index, 1);
    this.#memory.bytes(start, Math.min(end, this.#untouched) - start).fill(0);
    this.#untouched = Math.max(this.#untouched, end);
    return start;
  }

  /** @param {number} start @param {number} length */
  release(start, length) {
    let end = start + wholePages(length);
    if (start < this.#start || end > this.#untouched) {
      throw new Stop("crash", "it unmapped memory that it never had");
    }
    const before = this.#free.filter((range) => range.end < start);
    const after = this.#free.filter((range) => range.start > end);
    for (const touching of this.#free.slice(before.length, this.#free.length - after.length)) {
      start = Math.min(start, touching.start);
      end = Math.max(end, touching.end);
    }
    this.#free = [...before, { start, end }, ...after];
  }
}

/** @param {number} bytes */
function wholePages(bytes) {
  return Math.ceil(bytes / PAGE) * PAGE;
}
