// The packed compiler: it loads itself, and runs clang and lld.

import { Code } from "../process/code.js";
import { withLibrary } from "../process/files.js";
import { Memory } from "../process/memory.js";
import { bytesOf, Program } from "../process/program.js";
import { Stop } from "../process/stop.js";
import { download, downloadNow } from "./download.js";

/** @import { Files } from "../process/files.js" */
/** @import { Layout, Result } from "../process/program.js" */
/** @import { Bytes, Fetch } from "./download.js" */

/**
 * What a pack holds: the program's constants and variables, the main module, the addresses of its
 * functions and of all functions, and the headers, with a JSON list of their names and sizes.
 * @typedef {"constants" | "variables" | "module" | "translated" | "starts" | "headers" | "names"} Item
 */

/**
 * @typedef {object} Manifest
 * @property {string} version
 * @property {Layout} layout
 * @property {Record<Item, number>} sizes
 * @property {Part[]} parts
 * @property {string} code The folder of the pieces of RISC-V code.
 * @typedef {{file: string, bytes: number, item: Item, offset: number}} Part
 */

/**
 * @typedef {object} Host
 * @property {Files} files
 * @property {string} library Where the headers are to appear.
 * @property {(bytes: Bytes) => Bytes} gunzip
 * @property {(progress: {loaded: number, total: number}) => void} [onProgress]
 */

const DOWNLOADS_AT_ONCE = 3;

export class Compiler {
  #manifest;
  #base;
  #host;
  #missing;
  /** Where the parts go. @type {{memory: Memory, items: Record<Item, Bytes>} | undefined} */
  #arriving;
  /** @type {{program: Program, files: Files} | undefined} */
  #ready;
  /** @type {Promise<void> | undefined} */
  #loading;
  #background = new AbortController();
  /** The parts that the background has asked for. @type {Set<Part>} */
  #requested = new Set();

  /** It fetches nothing yet. @param {Manifest} manifest @param {string} base @param {Host} host */
  constructor(manifest, base, host) {
    this.#manifest = manifest;
    this.#base = base;
    this.#host = host;
    this.#missing = new Set(manifest.parts);
    this.version = manifest.version;
    this.library = host.library;
    /** The size of the download. */
    this.bytes = bytesIn(manifest.parts);
    /** All that `load` may ask for. */
    this.urls = manifest.parts.map(({ file }) => this.#url(file).href);
  }

  /** The functions that are translated by now, which make a profile. */
  get translated() {
    return this.#ready?.program.translated ?? [];
  }

  /** Loads in the background. After a failure, another call gets only what is missing.
   * @param {Fetch} fetcher */
  load(fetcher = (url, options) => fetch(url, options)) {
    return this.#loading ??= this.#load(fetcher).finally(() => {
      this.#loading = undefined;
      this.#requested.clear();
    });
  }

  /** @param {Fetch} fetcher */
  async #load(fetcher) {
    const background = this.#background = new AbortController(), waiting = [...this.#missing];
    const work = async () => {
      for (let part; !background.signal.aborted && (part = waiting.shift());) {
        this.#requested.add(part);
        this.#place(part, await download(this.#url(part.file), fetcher, background.signal));
      }
    };
    try {
      await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
      if (this.#ready) return;
      background.signal.throwIfAborted();
      const module = await WebAssembly.compile(this.#destination().items.module);
      this.#ready ??= this.#start(module);
    } catch (error) {
      background.abort();
      if (!this.#ready) throw error;
    }
  }

  #loadNow() {
    this.#background.abort(new Error("The compiler's download was interrupted."));
    for (const part of this.#missing) {
      // Chromium makes a second request for an address wait for the first, and that one cannot end
      // while we hold the thread.
      this.#place(part, this.#getNow(this.#requested.has(part) ? `${part.file}?now` : part.file));
    }
    return this.#start(new WebAssembly.Module(this.#destination().items.module));
  }

  /** @param {string} file */
  #url(file) {
    return new URL(file, this.#base);
  }

  /** @param {string} file */
  #getNow(file) {
    return downloadNow(this.#url(file), this.#host.gunzip);
  }

  #destination() {
    if (this.#arriving) return this.#arriving;
    const { layout, sizes } = this.#manifest, memory = new Memory(layout.variables.end);
    const items = Object.entries(sizes).map(([item, size]) => [
      item,
      item === "constants" || item === "variables"
        ? bytesOf(memory, layout[item])
        : new Uint8Array(size),
    ]);
    return this.#arriving = { memory, items: Object.fromEntries(items) };
  }

  /** @param {Part} part @param {Bytes} bytes */
  #place(part, bytes) {
    if (!this.#missing.has(part)) return;
    this.#destination().items[part.item].set(bytes, part.offset);
    this.#missing.delete(part);
    const total = this.bytes;
    this.#host.onProgress?.({ loaded: total - bytesIn([...this.#missing]), total });
  }

  /** @param {WebAssembly.Module} module */
  #start(module) {
    const { memory, items } = this.#destination(), { layout, code: folder } = this.#manifest;
    const starts = new Uint32Array(items.starts.buffer);
    const code = new Code(layout.code, starts, this.#pieceGetter(folder));
    const main = { module, addresses: new Uint32Array(items.translated.buffer) };
    const program = new Program(layout, memory, main, code.functionAt.bind(code));
    const files = withLibrary(this.#host.files, this.library, headersOf(items));
    this.#arriving = undefined;
    return { program, files };
  }

  /** @param {string} folder */
  #pieceGetter(folder) {
    return (/** @type {number} */ index) => this.#getNow(`${folder}/${index}.gzip`);
  }

  /** It first ends the download, if need be.
   * @param {string[]} command `clang` or `ld.lld`, and its arguments.
   * @param {string} folder @returns {Result} */
  run(command, folder) {
    try {
      this.#ready ??= this.#loadNow();
    } catch (error) {
      const detail = error instanceof Stop
        ? error.message
        : `This browser could not start the compiler (${error}).`;
      return { stop: "download", detail, output: "" };
    }
    return this.#ready.program.run(["zig", ...command], folder, this.#ready.files);
  }

  /** `run` for Python, to which text crosses most simply. @param {string} request */
  runJson(request) {
    const { command, folder } = JSON.parse(request);
    return JSON.stringify(this.run(command, folder));
  }
}

/** @param {Part[]} parts */
function bytesIn(parts) {
  return parts.reduce((sum, part) => sum + part.bytes, 0);
}

/** @param {Record<Item, Bytes>} items */
function headersOf({ names, headers }) {
  /** @type {[string, number][]} */
  const sizes = JSON.parse(new TextDecoder().decode(names));
  let end = 0;
  return new Map(sizes.map(([name, size]) => [name, headers.subarray(end, end += size)]));
}
