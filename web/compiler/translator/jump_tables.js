// Finds where a function's `switch` statements may jump.
//
// The program has no symbols or relocations, so this is a search. A target too many costs only
// speed. One too few cannot give a wrong result either: the jump then counts as a tail call into
// the middle of a function, which the process refuses.

/** @import { Image } from "./conventions.js" */
/** @import { Listing } from "./listing.js" */

/**
 * A table is constant data whose address the function builds, and whose words lead to the
 * function's own instructions, as distances from the table or as addresses of 4 or 8 bytes.
 * @param {Listing} listing @param {number} end The function's. @param {Image} image
 * @returns {Set<number>}
 */
export function switchTargets(listing, end, image) {
  const { possible, certain } = addressesBuilt(listing);
  const targets = new Set();
  for (const table of possible) {
    for (const [base, entryBytes] of [[table, 4], [0, 4], [0, 8]]) {
      for (let entry = table; entry === table || !certain.has(entry); entry += entryBytes) {
        const word = image.constantAt(entry);
        if (word === undefined) break;
        // A case that cannot happen points at the function's end.
        if (listing.has(base + word)) targets.add(base + word);
        else if (base + word !== end) break;
      }
    }
  }
  return targets;
}

/**
 * An address is a "constant" plus an `addi`. The two may be far apart, with other writes to the
 * register between them on paths that do not lead from one to the other. Only a pair with no such
 * write is certain, and so marks the end of the table before it.
 * @param {Listing} listing
 */
function addressesBuilt(listing) {
  const possible = new Set(), certain = new Set();
  const upper = new Int32Array(32), isFresh = new Array(32).fill(false);
  for (const { name, rd, rs1, immediate } of listing.values()) {
    if (name === "addi" && upper[rs1]) {
      possible.add(upper[rs1] + immediate);
      if (isFresh[rs1]) certain.add(upper[rs1] + immediate);
    }
    isFresh[rd] = name === "constant";
    if (isFresh[rd]) upper[rd] = immediate;
  }
  return { possible, certain };
}
