/// <reference lib="deno.ns" />
// deno run pack.js PLAN.json: writes the files that the site serves. `__main__.py` makes the plan.

import { Code, PIECE_BYTES } from "../process/code.js";
import { Memory } from "../process/memory.js";
import { bytesOf, imageOf } from "../process/program.js";
import { mainModule } from "../translator/module.js";
import { readElf } from "./elf.js";

/** @import { Item, Manifest, Part } from "../loader/compiler.js" */
/** @import { Bytes } from "../loader/download.js" */

/**
 * @typedef {object} Plan
 * @property {string} out A file that is there already is kept, as its name says what it holds.
 * @property {string} version
 * @property {string} program
 * @property {string} library
 * @property {string[]} headers Within `library`.
 * @property {string} modules The folder, within `out`, that has the JavaScript.
 * @property {number[]} profile The functions to translate now.
 */

// Parts are the steps of the progress bar, and what a broken download keeps.
const PART_BYTES = 4 << 20;

/** @type {Plan} */
const plan = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
const existing = new Set([...Deno.readDirSync(plan.out)].map(({ name }) => name));

/** @param {Bytes} bytes */
async function hashOf(bytes) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes), 0, 8).toHex();
}

/** Not `.gz`, which some servers would tell the browser to undo.
 * @param {string} stem @param {Bytes} bytes */
async function writePacked(stem, bytes) {
  const file = `${stem}.gzip`, path = `${plan.out}/${file}`;
  if (!existing.has(file)) {
    await Deno.writeFile(
      path,
      new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip")),
    );
  }
  return { file, bytes: Deno.statSync(path).size };
}

/** @param {Bytes} bytes @param {number} size */
function split(bytes, size) {
  const count = Math.ceil(bytes.length / size);
  return Array.from({ length: count }, (_, k) => bytes.subarray(k * size, (k + 1) * size));
}

const elf = readElf(Deno.readFileSync(plan.program)), { layout } = elf;
const pieces = split(elf.code, PIECE_BYTES), codeFolder = `code-${await hashOf(elf.code)}`;
if (!existing.has(codeFolder)) {
  Deno.mkdirSync(`${plan.out}/${codeFolder}`);
  for (const [k, piece] of pieces.entries()) await writePacked(`${codeFolder}/${k}`, piece);
}

const memory = new Memory(layout.constants.end);
bytesOf(memory, layout.constants).set(elf.constants);
const code = new Code(layout.code, elf.starts, (index) => pieces[index]);
const headers = plan.headers.map((name) => Deno.readFileSync(`${plan.library}/${name}`));
/** @type {Record<Item, Bytes>} */
const items = {
  module: mainModule(plan.profile, imageOf(layout, memory, code.functionAt.bind(code))),
  translated: new Uint8Array(Uint32Array.from(plan.profile).buffer),
  starts: new Uint8Array(elf.starts.buffer),
  constants: elf.constants,
  variables: elf.variables,
  headers: await new Blob(headers).bytes(),
  names: new TextEncoder().encode(
    JSON.stringify(plan.headers.map((name, k) => [name, headers[k].length])),
  ),
};
// This names the function at fault, where a reader's browser would only fail to start.
new WebAssembly.Module(items.module);

/** @type {Part[]} */
const parts = [];
const entries = /** @type {[Item, Bytes][]} */ (Object.entries(items));
for (const [item, bytes] of entries) {
  for (const [k, part] of split(bytes, PART_BYTES).entries()) {
    const written = await writePacked(`${item}-${await hashOf(part)}`, part);
    parts.push({ ...written, item, offset: k * PART_BYTES });
  }
}
for (const name of existing) {
  const isStale = name.endsWith(".gzip") && !parts.some(({ file }) => file === name);
  if (isStale) Deno.removeSync(`${plan.out}/${name}`);
}

const sizes = /** @type {Record<Item, number>} */ (
  Object.fromEntries(entries.map(([item, bytes]) => [item, bytes.length]))
);
/** @type {Manifest} */
const manifest = { version: plan.version, layout, sizes, parts, code: codeFolder };
Deno.writeTextFileSync(
  `${plan.out}/index.js`,
  `import { Compiler } from "./${plan.modules}/loader/compiler.js";
import { attach } from "./${plan.modules}/loader/pyodide.js";
const manifest = ${JSON.stringify(manifest)};
export const createCompiler = (host) => new Compiler(manifest, import.meta.url, host);
export const attachCompiler = (pyodide, onProgress) => attach(createCompiler, pyodide, onProgress);
`,
);
