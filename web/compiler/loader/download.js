// Gets the pack's gzip files, in the background or at once.

import { isStackOverflow, Stop } from "../process/stop.js";

/** @typedef {(url: string, options: RequestInit) => Promise<Response>} Fetch */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {URL} url @param {unknown} cause */
function failure(url, cause) {
  const why = cause instanceof Error ? cause.message.trim().split("\n").at(-1) : cause;
  const message = `The compiler could not be downloaded (${url}: ${why}).`;
  return new Stop("download", `${message} Check the connection, and run the cell again.`);
}

/** Under Node or Deno. @param {URL} url @returns {Bytes} */
function readFromDisk(url) {
  return Reflect.get(globalThis, "process").getBuiltinModule("node:fs").readFileSync(url);
}

/**
 * gzip's checksum shows a damaged file, and then it is asked for again past every cache.
 * @param {URL} url @param {Fetch} fetcher @param {AbortSignal} signal
 */
export async function download(url, fetcher, signal) {
  /** @param {RequestCache} cache */
  async function attempt(cache) {
    const response = url.protocol === "file:"
      ? new Response(readFromDisk(url))
      : await fetcher(url.href, { signal, cache });
    if (!response.ok) throw new Error(`status ${response.status}`);
    const plain = response.body?.pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(plain).arrayBuffer());
  }
  try {
    return await attempt("default").catch((error) => {
      if (signal.aborted) throw error;
      return attempt("reload");
    });
  } catch (error) {
    throw failure(url, error);
  }
}

/** A browser allows this only in a worker. @param {URL} url @param {(bytes: Bytes) => Bytes} gunzip */
export function downloadNow(url, gunzip) {
  /** @param {boolean} reloads */
  function attempt(reloads) {
    if (url.protocol === "file:") return gunzip(readFromDisk(url));
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    if (reloads) request.setRequestHeader("Cache-Control", "no-cache");
    request.send();
    if (request.status !== 200) throw new Error(`status ${request.status}`);
    return gunzip(new Uint8Array(request.response));
  }
  try {
    return attempt(false);
  } catch {
    try {
      return attempt(true);
    } catch (error) {
      // The guest's frames may have left no room on the stack, which is not the network's fault.
      throw isStackOverflow(error) ? error : failure(url, error);
    }
  }
}
