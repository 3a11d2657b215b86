/// <reference lib="deno.ns" />
// deno run serve.js INDEX_URL LIBRARY: runs a packed compiler on the real disk, for `hosted.py`.
// Each line in is a request, and each line out is its answer.

/** @import { Files } from "../process/files.js" */

/** @type {Files} */
const files = {
  status(path) {
    try {
      const { mode, ino, size, mtime } = Deno.statSync(path);
      return { mode: mode ?? 0, id: ino ?? 0, size, modified: Math.floor(Number(mtime) / 1000) };
    } catch (error) {
      if (error instanceof Error && "code" in error) return undefined;
      throw error;
    }
  },
  read: Deno.readFileSync,
  write: Deno.writeFileSync,
  remove: Deno.removeSync,
  rename: Deno.renameSync,
};

const node = Reflect.get(globalThis, "process"), [index, library] = Deno.args;
const gunzip = node.getBuiltinModule("node:zlib").gunzipSync;
/** @type {import("../loader/compiler.js").Compiler} */
const compiler = (await import(index)).createCompiler({ files, library, gunzip });
/** @type {Record<string, (() => unknown) | undefined>} */
const QUESTIONS = { version: () => compiler.version, translated: () => compiler.translated };

for await (const line of node.getBuiltinModule("node:readline").createInterface(node.stdin)) {
  const question = QUESTIONS[line];
  console.log(question ? JSON.stringify(question()) : compiler.runJson(line));
}
