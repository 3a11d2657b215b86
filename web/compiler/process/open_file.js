// A file that the guest has open. It is read whole, and written back when it is closed.

import { Stop } from "./stop.js";

export const MOST_FILE_BYTES = 32 << 20;

export class OpenFile {
  position = 0;
  isChanged = false;
  #buffer;
  #isOurs = false;

  /** @param {string} path @param {Uint8Array} content It is copied before it is changed. */
  constructor(path, content = new Uint8Array()) {
    this.path = path;
    this.size = content.length;
    this.#buffer = content;
  }

  /** Fewer bytes at the file's end. @param {number} start @param {number} length */
  read(start = 0, length = this.size) {
    return this.#buffer.subarray(start, Math.min(start + length, this.size));
  }

  /** @param {number} size */
  resize(size) {
    if (size > MOST_FILE_BYTES) throw new Stop("file size");
    if (!this.#isOurs || size > this.#buffer.length) {
      const larger = new Uint8Array(Math.max(size, 2 * this.size));
      larger.set(this.read());
      this.#buffer = larger;
    }
    this.#buffer.fill(0, size, this.size);
    this.size = size;
    this.isChanged = this.#isOurs = true;
  }

  /** @param {number} start @param {Uint8Array} bytes */
  write(start, bytes) {
    this.resize(Math.max(this.size, start + bytes.length));
    this.#buffer.set(bytes, start);
    return bytes.length;
  }
}
