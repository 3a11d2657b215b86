/**
 * Why a run ended without an exit status.
 * @typedef {"memory" | "file size" | "stack" | "crash" | "download"} Cause
 */

export class Stop extends Error {
  /** @param {Cause} reason @param {string} message */
  constructor(reason, message = "") {
    super(message);
    this.reason = reason;
  }
}

/** By Chromium's and Safari's words for it, and Firefox's. @param {unknown} thrown */
export function isStackOverflow(thrown) {
  return /call stack size|too much recursion/.test(String(thrown));
}
