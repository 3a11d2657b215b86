// The kernel's large files. Each is downloaded once, checked, and kept for the next visit.

/** @typedef {{url: string, bytes: number, late: boolean}} Entry */

export class Downloads {
  /** @type {Map<string, Promise<Uint8Array<ArrayBuffer>>>} */
  #started = new Map();
  /** Those that have arrived and are not yet used, still packed. @type {Map<string, Uint8Array>} */
  #arrived = new Map();
  /** @type {Map<string, number>} */
  #loaded = new Map();
  #saidNotKept = false;
  #entries;
  #base;
  #post;
  #store;

  /**
   * @param {Record<string, Entry>} entries By the names that Pyodide knows them by.
   * @param {URL} base
   * @param {(message: object) => void} post Tells the page.
   */
  constructor(entries, base, post) {
    this.#entries = entries;
    this.#base = base;
    this.#post = post;
    this.#store = this.#openStore().catch(() => this.#notKept());
  }

  /** @param {boolean} late */
  names(late) {
    return Object.keys(this.#entries).filter((name) => this.#entries[name].late === late);
  }

  /** Starts the download, unless it has been started. @param {string} name */
  fetch(name) {
    const download = this.#started.get(name) ?? this.#storedOrDownloaded(name).then((packed) => {
      if (this.#started.has(name)) this.#arrived.set(name, packed);
      return packed;
    }, (error) => {
      this.#started.delete(name);
      throw this.#failure(name, error);
    });
    this.#started.set(name, download);
    return download;
  }

  /** The file, unpacked. It is then forgotten. @param {string} name */
  async take(name) {
    const packed = await this.fetch(name);
    this.#forget(name);
    return unpacked(packed);
  }

  /** The file, still packed, for Python's `import`, which cannot await. @param {string} name */
  takeNow(name) {
    const packed = this.#arrived.get(name);
    this.#forget(name);
    if (packed) return packed;
    try {
      const request = new XMLHttpRequest();
      request.open("GET", this.#url(name), false);
      request.responseType = "arraybuffer";
      request.send();
      if (request.status !== 200) throw new Error(`the server answered ${request.status}`);
      return new Uint8Array(request.response);
    } catch (error) {
      throw this.#failure(name, error);
    }
  }

  /** @param {string} name */
  async #storedOrDownloaded(name) {
    const store = await this.#store;
    const url = this.#url(name);
    const stored = await store?.match(url).then((one) => one?.arrayBuffer()).catch(() => null);
    if (stored?.byteLength === this.#entries[name].bytes) {
      this.#progress(name, stored.byteLength);
      return new Uint8Array(stored);
    }
    // The browser's own cache would hold a second copy, and might hold a damaged one.
    const response = await fetch(url, { cache: store ? "no-store" : "default" });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    let loaded = 0;
    const counter = new TransformStream({
      transform: (chunk, next) => {
        this.#progress(name, loaded += chunk.length);
        next.enqueue(chunk);
      },
    });
    const [kept, checked] = response.body.pipeThrough(counter).tee();
    const [packed] = await Promise.all([
      new Response(kept).arrayBuffer(),
      // gzip has a checksum, so this fails for a file that is cut short or damaged.
      checked.pipeThrough(new DecompressionStream("gzip")).pipeTo(new WritableStream()),
    ]).catch(() => {
      throw new Error("it arrived cut short or damaged");
    });
    store?.put(url, new Response(packed)).catch(() => this.#notKept());
    return new Uint8Array(packed);
  }

  /** Drops what an older site left there. */
  async #openStore() {
    const store = await caches.open(`komorebi ${this.#base.pathname}`);
    const current = new Set(Object.keys(this.#entries).map((name) => this.#url(name)));
    for (const { url } of await store.keys()) if (!current.has(url)) await store.delete(url);
    return store;
  }

  #notKept() {
    if (!this.#saidNotKept) {
      this.#post({
        komorebiNotice: "This browser's storage is full or switched off, so your next visit may " +
          "have to download Python again.",
      });
    }
    this.#saidNotKept = true;
    return undefined;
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

/** @param {Uint8Array<ArrayBuffer>} packed */
function unpacked(packed) {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}
