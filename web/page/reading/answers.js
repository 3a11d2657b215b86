/** Packs the reader's edits into the lessons' notebooks, as a zip archive that `kmr grade` reads. */
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { element } from "./dom.js";
import { match } from "./match.js";

/** @import {Lesson, Site} from "./site.js" */
/** @import {Edit} from "./work.js" */

const NAME = "komorebi-answers";
const PATIENCE_MS = 20_000;
const EMPTY_NOTEBOOK = JSON.stringify({
  cells: [],
  metadata: { kernelspec: { display_name: "Python 3", language: "python", name: "python3" } },
  nbformat: 4,
  nbformat_minor: 5,
});

/**
 * A lesson's notebook and pictures, by their paths in the course. The answers must come out even
 * with no network, so a lesson that cannot be fetched has no files.
 * @param {string} root @param {Lesson} lesson @returns {Promise<Record<string, Uint8Array>>}
 */
async function filesOf(root, lesson) {
  const name = lesson.download;
  const folder = lesson.notebook.replace(/[^/]+$/, "");
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(`${root}downloads/${name}.zip`, { signal });
    const files = unzipSync(new Uint8Array(await response.arrayBuffer()), {
      filter: (file) => file.name.startsWith(`${name}/${folder}`),
    });
    return Object.fromEntries(
      Object.entries(files).map(([path, bytes]) => [path.slice(name.length + 1), bytes]),
    );
  } catch {
    return {};
  }
}

/** @param {string} text A notebook. @param {Edit[]} edits */
function withEdits(text, edits) {
  const notebook = JSON.parse(text);
  /** @type {any[]} */
  const cells = notebook.cells.filter((/** @type {any} */ cell) => cell.cell_type === "code");
  const originals = cells.map(({ id, source }) => ({ id, source: [source].flat().join("") }));
  const { matched, leftovers } = match(originals, edits);
  const unrun = { outputs: [], execution_count: null };
  cells.forEach((cell, at) => {
    Object.assign(cell, unrun, { source: matched[at]?.source ?? cell.source });
  });
  leftovers.forEach(({ source, base }, at) => {
    // What was set aside must not be graded in place of the answer on the page.
    const kind = base === null ? { cell_type: "raw" } : { cell_type: "code", ...unrun };
    notebook.cells.push({ ...kind, id: `edit-${at}`, metadata: {}, source });
  });
  return JSON.stringify(notebook, null, 1);
}

/** @param {Site} site @param {Edit[]} edits @returns {Promise<string>} What to tell the reader. */
export async function downloadAnswers(site, edits) {
  if (!edits.length) return "There is nothing to download yet, since you have changed no cell.";
  /** @type {Record<string, Uint8Array>} */
  const archive = {};
  let bare = 0;
  const numbers = [...new Set(edits.map((edit) => edit.lesson))];
  await Promise.all(numbers.map(async (number) => {
    const lesson = site.lessons.find((lesson) => lesson.number === number);
    const files = lesson ? await filesOf(site.root, lesson) : {};
    const path = lesson?.notebook ?? `lesson_${number}.ipynb`;
    if (!files[path]) bare++;
    const notebook = files[path] ? strFromU8(files[path]) : EMPTY_NOTEBOOK;
    files[path] = strToU8(withEdits(notebook, edits.filter((edit) => edit.lesson === number)));
    for (const [path, bytes] of Object.entries(files)) archive[`${NAME}/${path}`] = bytes;
  }));
  const link = element("a", "");
  link.download = `${NAME}.zip`;
  const bytes = /** @type {Uint8Array<ArrayBuffer>} */ (zipSync(archive));
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
  link.click();
  const caveat = bare
    ? ` The text of ${bare} could not be fetched, but all your cells are there.`
    : "";
  const flag = numbers.some((number) => typeof number === "string") ? " --problems" : "";
  return `${NAME}.zip has a notebook for each lesson that you have changed.${caveat} ` +
    `Where the course is installed, “kmr grade ${NAME}.zip${flag}” checks them.`;
}
