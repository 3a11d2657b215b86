/** What the book's build tells a page, in komorebi_book/run_here.py. */

/**
 * @typedef {object} Lesson Or a problem.
 * @property {number | string} number For a problem, its id.
 * @property {string} notebook Its folder and file, as in "09_many_commands/many_commands.ipynb".
 * @property {string} download The name of the archive that holds it.
 * @property {string[]} exercises Their ids.
 * @property {Record<string, number>} [marks] A problem's, in cycles, from bronze to gold.
 *
 * @typedef {object} Original A code cell as the course ships it.
 * @property {string} id The notebook's own id for it.
 * @property {string} source
 *
 * @typedef {object} Site
 * @property {string} root The address of the site's top folder.
 * @property {string} version Changes with these scripts.
 * @property {Lesson[]} lessons
 * @property {Lesson | undefined} lesson This page's.
 * @property {Original[]} cells This page's.
 */

/** @returns {Site} */
export function readSite() {
  const given = JSON.parse(document.getElementById("km-site")?.textContent ?? "");
  return {
    ...given,
    root: new URL(given.root, location.href).href,
    lesson: given.lessons.find((/** @type {Lesson} */ { number }) => number === given.lesson),
  };
}
