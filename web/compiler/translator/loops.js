// Orders blocks so that every jump goes forwards, or back to the head of a loop that it is in.
// Those are the only jumps that wasm has.

/** @import { Block } from "./graph.js" */

/**
 * One block, or a loop if it has a `body`. Only a loop can have several entries.
 * @typedef {{entries: Block[], body?: Unit[]}} Unit
 */

/**
 * The loops are the strongly connected components, which Kosaraju's algorithm finds in the order
 * that we want. Without the jumps to its entries, a loop's body can be arranged in the same way.
 * @param {Set<Block>} blocks
 * @param {Block[]} entries Those of `blocks` that are reached from outside.
 * @returns {Unit[]}
 */
export function arrange(blocks, entries) {
  const inner = new Set(blocks);
  for (const entry of entries) inner.delete(entry);
  const placed = new Set(), units = [];
  for (const first of postorder(entries, inner).reverse()) {
    if (placed.has(first)) continue;
    placed.add(first);
    const component = new Set([first]);
    for (const block of inner.has(first) ? component : []) {
      for (const predecessor of block.predecessors) {
        if (placed.has(predecessor)) continue;
        placed.add(predecessor);
        component.add(predecessor);
      }
    }
    if (component.size > 1 || inner.has(first) && first.successors.includes(first)) {
      const heads = [...component].filter((block) =>
        block.predecessors.some((predecessor) => !component.has(predecessor))
      );
      units.push({ entries: heads, body: arrange(component, heads) });
    } else {
      units.push({ entries: [first] });
    }
  }
  return units;
}

/**
 * It does not recurse, as it may be called with the guest deep in the host's stack.
 * @param {Block[]} roots @param {Set<Block>} inner
 */
function postorder(roots, inner) {
  const unseen = new Set(inner), order = [];
  const path = roots.map((block) => ({ block, visited: 0 }));
  while (path.length) {
    const step = path[path.length - 1], successor = step.block.successors[step.visited++];
    if (!successor) {
      order.push(step.block);
      path.pop();
    } else if (unseen.delete(successor)) {
      path.push({ block: successor, visited: 0 });
    }
  }
  return order;
}
