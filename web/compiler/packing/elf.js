// Reads what the process needs from a static riscv64 ELF file, and refuses any other shape.

import { UNCHARTED } from "../process/code.js";
import { LOWEST_PROGRAM_ADDRESS } from "../translator/conventions.js";

/** @import { Layout } from "../process/program.js" */

const Segment = { load: 1, dynamic: 2, frameIndex: 0x6474e550 };
const EXECUTABLE = 1, WRITABLE = 2, RISC_V = 243, FIXED_ADDRESS = 2;
// Version 1, with a 32-bit count, and 32-bit entries that are relative to the index.
const FRAME_INDEX_FORMAT = 0x3b031b01;
const MOST_PADDING = 2;

/** @param {unknown} holds @param {string} what @returns {asserts holds} */
function assume(holds, what) {
  if (!holds) throw new Error(`The compiler cannot be translated unless ${what}.`);
}

/** @param {Uint8Array<ArrayBuffer>} file */
export function readElf(file) {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const word = (/** @type {number} */ at) => Number(view.getBigUint64(at, true));
  assume(view.getUint16(16, true) === FIXED_ADDRESS, "it is linked at a fixed address");
  assume(file[4] === 2 && view.getUint16(18, true) === RISC_V, "it is for riscv64");
  const segments = Array.from({ length: view.getUint16(56, true) }, (_, k) => {
    const at = word(32) + 56 * k, offset = word(at + 8), start = word(at + 16);
    const [type, flags] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
    const bytes = file.subarray(offset, offset + word(at + 32));
    return { type, flags, start, end: start + word(at + 40), bytes };
  });
  const [first, code, ...writable] = segments.filter(({ type }) => type === Segment.load);
  const index = segments.find(({ type }) => type === Segment.frameIndex);
  assume(!segments.some(({ type }) => type === Segment.dynamic), "it is static");
  assume(
    !(first.flags & (EXECUTABLE | WRITABLE)) && code.flags & EXECUTABLE && writable.length &&
      writable.every(({ flags }) => flags & WRITABLE && !(flags & EXECUTABLE)),
    "its segments are constants, code and variables, in that order",
  );
  assume(index && index.end <= first.end, "it has an index of its functions' frames");
  const variables = { start: writable[0].start, end: writable[writable.length - 1].end };
  assume(first.start >= LOWEST_PROGRAM_ADDRESS && variables.end < 2 ** 30, "it lies in 16 MB-1 GB");

  const initial = new Uint8Array(variables.end - variables.start);
  for (const { start, bytes } of writable) initial.set(bytes, start - variables.start);
  /** @type {Layout} */
  const layout = {
    entry: word(24),
    headers: { start: first.start + word(32), count: segments.length },
    // The frames' descriptions follow. Only an exception would read them.
    constants: { start: first.start, end: index.start },
    code: { start: code.start, end: code.end },
    variables,
  };
  return {
    layout,
    constants: file.subarray(0, index.start - first.start),
    code: code.bytes,
    variables: initial,
    starts: functionStarts(view, index.start - first.start, layout),
  };
}

/**
 * The program has no symbols, but the compiler described each function's frame.
 * @param {DataView} view @param {number} index Its place in the file. @param {Layout} layout
 */
function functionStarts(view, index, { constants, code }) {
  assume(view.getUint32(index, true) === FRAME_INDEX_FORMAT, "its frames' index is as lld's");
  const starts = [];
  let end = code.start;
  for (let k = 0; k < view.getUint32(index + 8, true); k++) {
    const entry = index + 12 + 8 * k, description = index + view.getInt32(entry + 4, true);
    const start = constants.start + index + view.getInt32(entry, true);
    assume(start >= end, "no two functions overlap");
    if (start - end > MOST_PADDING) starts.push(end + UNCHARTED);
    starts.push(start);
    end = start + view.getUint32(description + 12, true);
  }
  if (code.end > end) starts.push(end + UNCHARTED);
  return Uint32Array.from(starts);
}
