// Files that are kept for the next visit. A store that cannot be used only makes that visit slower.

export class Store {
  #cache;
  #onFailure;

  /** @param {URL} folder Where its files come from. @param {() => void} onFailure */
  constructor(folder, onFailure) {
    this.#onFailure = onFailure;
    // A page that is not served over HTTPS has no `caches`.
    this.#cache = Promise.resolve().then(() => caches.open(`komorebi ${folder.pathname}`))
      .catch(onFailure);
  }

  /** As the global `fetch`. With `cache: "reload"` it drops its copy, which was damaged.
   * @param {string | URL} url @param {RequestInit} [options] */
  async fetch(url, options = {}) {
    const cache = await this.#cache;
    if (!cache) return fetch(url, options);
    if (options.cache === "reload") await cache.delete(url).catch(() => {});
    const stored = await cache.match(url).catch(() => {});
    if (stored) return stored;
    // The browser's own cache would hold a second copy.
    const response = await fetch(url, { ...options, cache: "no-store" });
    if (response.ok) {
      cache.put(url, response.clone()).catch((error) => {
        if (error.name === "QuotaExceededError") this.#onFailure();
      });
    }
    return response;
  }

  /** Drops what an older site left. @param {(string | URL)[]} urls */
  async keepOnly(urls) {
    const wanted = new Set(urls.map(String));
    const cache = await this.#cache;
    if (!cache) return;
    for (const { url } of await cache.keys()) if (!wanted.has(url)) await cache.delete(url);
  }
}
