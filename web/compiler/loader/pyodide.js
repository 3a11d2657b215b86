// Gives the compiler Pyodide's files and zlib, and gives Python the compiler.

/** @import { Files } from "../process/files.js" */
/** @import { Host } from "./compiler.js" */
/** @import { Bytes } from "./download.js" */

/**
 * The little of Pyodide's interface that is used.
 * @typedef {object} Pyodide
 * @property {EmscriptenFiles} FS
 * @property {(name: "komorebi_translated") => {gunzip: (bytes: Bytes) => Bytes}} pyimport
 * @property {(name: string, module: object) => void} registerJsModule
 *
 * @typedef {object} EmscriptenFiles
 * @property {(path: string) => {mode: number, ino: number, size: number, mtime: Date}} stat
 * @property {Files["read"]} readFile
 * @property {Files["write"]} writeFile
 * @property {Files["remove"]} unlink
 * @property {Files["rename"]} rename
 */

/**
 * @param {(host: Host) => import("./compiler.js").Compiler} createCompiler
 * @param {Pyodide} pyodide @param {Host["onProgress"]} [onProgress]
 */
export function attach(createCompiler, pyodide, onProgress) {
  const compiler = createCompiler({
    files: filesOf(pyodide.FS),
    library: "/ziglang/lib",
    // A browser's own gunzip cannot be waited for within a compile.
    gunzip: (bytes) => pyodide.pyimport("komorebi_translated").gunzip(bytes),
    onProgress,
  });
  const { version, library } = compiler, run = compiler.runJson.bind(compiler);
  pyodide.registerJsModule("_komorebi_compiler", { version, library, run });
  return compiler;
}

/** @param {EmscriptenFiles} system @returns {Files} */
function filesOf(system) {
  return {
    status(path) {
      try {
        const { mode, ino, size, mtime } = system.stat(path);
        return { mode, id: ino, size, modified: Math.floor(mtime.getTime() / 1000) };
      } catch (error) {
        if (error instanceof Object && "errno" in error) return undefined;
        throw error;
      }
    },
    read: (path) => system.readFile(path),
    write: (path, bytes) => system.writeFile(path, bytes),
    remove: (path) => system.unlink(path),
    rename: (from, to) => system.rename(from, to),
  };
}
