// The kernel's large files. Each is downloaded once, and is checked and unpacked as it arrives.

/** @typedef {{url: string, bytes: number, late: boolean}} Entry */

export class Downloads {
  /** @type {Map<string, Promise<Uint8Array<ArrayBuffer>>>} */
  #started = new Map();
  /** Those that have arrived and are not yet used. @type {Map<string, Uint8Array>} */
  #arrived = new Map();
  /** @type {Map<string, number>} */
  #loaded = new Map();
  #entries;
  #base;
  #post;
  #store;

  /**
   * @param {Record<string, Entry>} entries By the names that Pyodide knows them by.
   * @param {URL} base
   * @param {import("./store.js").Store} store
   * @param {(message: object) => void} post Tells the page.
   */
  constructor(entries, base, store, post) {
    this.#entries = entries;
    this.#base = base;
    this.#post = post;
    this.#store = store;
  }

  get urls() {
    return Object.keys(this.#entries).map((name) => this.#url(name));
  }

  /** @param {boolean} late */
  names(late) {
    return Object.keys(this.#entries).filter((name) => this.#entries[name].late === late);
  }

  /** Starts the download, unless it has been started. @param {string} name */
  fetch(name) {
    const download = this.#started.get(name) ?? this.#download(name).then((file) => {
      if (this.#started.has(name)) this.#arrived.set(name, file);
      return file;
    }, (error) => {
      this.#started.delete(name);
      throw this.#failure(name, error);
    });
    this.#started.set(name, download);
    return download;
  }

  /** The file, unpacked. It is then forgotten. @param {string} name */
  async take(name) {
    const file = await this.fetch(name);
    this.#forget(name);
    return file;
  }

  /** For Python's `import`, which cannot await, and so unpacks it if need be. @param {string} name */
  takeNow(name) {
    const file = this.#arrived.get(name);
    this.#forget(name);
    if (file) return { file, packed: false };
    try {
      const request = new XMLHttpRequest();
      request.open("GET", this.#url(name), false);
      request.responseType = "arraybuffer";
      request.send();
      if (request.status !== 200) throw new Error(`the server answered ${request.status}`);
      return { file: new Uint8Array(request.response), packed: true };
    } catch (error) {
      throw this.#failure(name, error);
    }
  }

  /** @param {string} name @param {RequestInit} [options] @returns {Promise<Uint8Array<ArrayBuffer>>} */
  async #download(name, options) {
    const response = await this.#store.fetch(this.#url(name), options);
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    let loaded = 0;
    const counter = new TransformStream({
      transform: (chunk, next) => {
        this.#progress(name, loaded += chunk.length);
        next.enqueue(chunk);
      },
    });
    // gzip has a checksum, so this fails for a file that is cut short or damaged.
    const body = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    try {
      return new Uint8Array(await new Response(body).arrayBuffer());
    } catch {
      if (options) throw new Error("it arrived cut short or damaged");
      return this.#download(name, { cache: "reload" });
    }
  }

  /** @param {string} name @param {number} bytes */
  #progress(name, bytes) {
    this.#loaded.set(name, bytes);
    const { late } = this.#entries[name];
    let [loaded, total] = [0, 0];
    for (const one of this.names(late)) {
      loaded += this.#loaded.get(one) ?? 0;
      total += this.#entries[one].bytes;
    }
    this.#post({ komorebiDownload: { loaded, total, late } });
  }

  /** @param {string} name */
  #forget(name) {
    this.#started.delete(name);
    this.#arrived.delete(name);
  }

  /** @param {string} name */
  #url(name) {
    return new URL(this.#entries[name].url, this.#base).href;
  }

  /** @param {string} name @param {unknown} cause */
  #failure(name, cause) {
    const why = cause instanceof Error ? cause.message : cause;
    return new Error(`The file ${this.#entries[name].url} could not be downloaded: ${why}.`);
  }
}
