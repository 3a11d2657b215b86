/** Finds each edit's cell, in a lesson that may have changed since the edit was made. */

/** @import {Original} from "./site.js" */
/** @import {Edit} from "./work.js" */

/** @param {string} source */
export function exerciseOf(source) {
  return source.match(/^\s*%%exercise\s+(\d+\.\d+|P\d+)/)?.[1];
}

/** What a new edit is stored under. An exercise's id outlives its cell's. @param {Original} cell */
export function nameOf(cell) {
  return exerciseOf(cell.source) ?? cell.id;
}

/**
 * An edit belongs to the cell of its name, or else to one with the text that it started from.
 * @param {Original[]} cells @param {Edit[]} edits
 * @returns {{matched: (Edit | undefined)[], leftovers: Edit[]}} `matched` is in the cells' order.
 */
export function match(cells, edits) {
  const left = new Set(edits);
  /** @param {(edit: Edit) => boolean} fits */
  const claim = (fits) => {
    const found = [...left].find((edit) => edit.base !== null && fits(edit));
    if (found) left.delete(found);
    return found;
  };
  const byName = cells.map((cell) => claim((edit) => edit.name === nameOf(cell)));
  const matched = cells.map((cell, at) => byName[at] ?? claim((edit) => edit.base === cell.source));
  return { matched, leftovers: [...left] };
}
