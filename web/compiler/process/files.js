// The files that the guest sees. Paths are absolute.

/**
 * @typedef {object} Status
 * @property {number} mode Its type and permissions, as `stat` gives them.
 * @property {number} id Different for each file, and never negative.
 * @property {number} size
 * @property {number} modified In seconds.
 */

/**
 * @typedef {object} Files
 * @property {(path: string) => Status | undefined} status
 * @property {(path: string) => Uint8Array} read
 * @property {(path: string, bytes: Uint8Array) => void} write
 * @property {(path: string) => void} remove
 * @property {(from: string, to: string) => void} rename
 */

export const Mode = Object.freeze({ type: 0o170000, file: 0o100000, folder: 0o040000 });
const FIRST_LIBRARY_ID = 2 ** 52;

/**
 * Adds a folder of files that are held in memory, and only read.
 * @param {Files} files @param {string} folder
 * @param {Map<string, Uint8Array>} contents By their paths within it.
 * @returns {Files}
 */
export function withLibrary(files, folder, contents) {
  /** @type {Map<string, Status>} */
  const statuses = new Map();
  /** @param {string} path @param {number} mode @param {number} size */
  const add = (path, mode, size) =>
    statuses.set(path, { mode, id: FIRST_LIBRARY_ID + statuses.size, size, modified: 0 });
  for (const [name, bytes] of contents) {
    add(`${folder}/${name}`, Mode.file | 0o444, bytes.length);
    for (let path = parentOf(`${folder}/${name}`); path; path = parentOf(path)) {
      if (!statuses.has(path)) add(path, Mode.folder | 0o555, 0);
    }
  }
  /** @param {string} path */
  const isInside = (path) => path.startsWith(`${folder}/`);
  return {
    ...files,
    status: (path) =>
      isInside(path) ? statuses.get(plain(path)) : files.status(path) ?? statuses.get(path),
    read: (path) =>
      isInside(path) && contents.get(plain(path).slice(folder.length + 1)) || files.read(path),
  };
}

/** @param {string} path */
function parentOf(path) {
  return path.slice(0, path.lastIndexOf("/"));
}

/** Without `.`, `..` and doubled slashes. @param {string} path */
function plain(path) {
  return path.split("/").reduce((done, part) =>
    part === ".." ? parentOf(done) : part && part !== "." ? `${done}/${part}` : done
  );
}
