/** The 32 lanes of warp 0, wired to the 128-byte lines that they touch. */
import { counted, html, label, rect, svg, upTo } from "./dom.js";

/**
 * @typedef {object} Access A slice. `low` and `high` bound its unmasked part.
 * @property {number} tensor
 * @property {boolean} stores
 * @property {number} width
 * @property {number[]} start
 * @property {number[]} shape
 * @property {number[]} low
 * @property {number[]} high
 */
/** @typedef {{name: string, type: string, bytes: number, shape: number[], map: import("./planes.js").CellMap}} Tensor */

const LANES = 32;
const LINE_BYTES = 128;

/** @param {number[]} values */
export function product(values) {
  return values.reduce((a, b) => a * b, 1);
}

/** The flat index of a slice's element, or null if it is masked. */
function flatIndex(/** @type {Access} */ access, /** @type {Tensor} */ tensor, element = 0) {
  let flat = 0;
  for (const [axis, length] of access.shape.entries()) {
    const inner = product(access.shape.slice(axis + 1));
    const index = access.start[axis] + Math.floor(element / inner) % length;
    if (index < access.low[axis] || index >= access.high[axis]) return null;
    flat = flat * tensor.shape[axis] + index;
  }
  return flat;
}

/**
 * The threads that have work, as `busy_threads` counts them.
 * @param {Access} access @param {Tensor} tensor @param {number} threads
 */
export function busyThreads(access, tensor, threads) {
  /** @type {Set<number>} */
  const busy = new Set();
  if (isAllMasked(access)) return busy;
  for (let element = 0; element < product(access.shape) && busy.size < threads; element++) {
    if (access.stores && flatIndex(access, tensor, element) === null) continue;
    busy.add(Math.floor(element / access.width) % threads);
  }
  return busy;
}

/** @param {Access} access */
export function isAllMasked({ low, high }) {
  return low.some((start, axis) => start >= high[axis]);
}

/** @param {Access} access @param {Tensor} tensor @param {number} width @param {number} drop The wires' height. */
export function drawLanes(access, tensor, width, drop) {
  const lanes = upTo(LANES).map((lane) =>
    upTo(access.width).map((n) => lane * access.width + n)
      .filter((element) => element < product(access.shape))
      .map((element) => flatIndex(access, tensor, element))
  );
  const bytes = lanes.flat().filter((flat) => flat !== null).map((flat) => flat * tensor.bytes);
  const lineOf = (/** @type {number} */ byte) => Math.floor(byte / LINE_BYTES);
  const lines = [...new Set(bytes.map(lineOf))].sort((a, b) => a - b);
  const use = (/** @type {number} */ line) => bytes.filter((byte) => lineOf(byte) === line).length;
  const ideal = Math.ceil(bytes.length * tensor.bytes / LINE_BYTES);
  const extra = [...lines].sort((a, b) => use(b) - use(a) || a - b).slice(ideal);

  const [lanePitch, linePitch] = [width / LANES, width / Math.max(lines.length, 2)];
  const lineWidth = linePitch - Math.min(8, linePitch / 5);
  const left = (width - lines.length * linePitch + linePitch - lineWidth) / 2;
  const xOf = (/** @type {number} */ byte) =>
    left + lines.indexOf(lineOf(byte)) * linePitch + byte % LINE_BYTES / LINE_BYTES * lineWidth;
  const elementWidth = tensor.bytes / LINE_BYTES * lineWidth;
  const picture = svg("svg", { width, height: drop + 52 }), top = 20 + drop;
  lanes.forEach((elements, lane) => {
    const real = elements.filter((flat) => flat !== null);
    const state = real.length ? "busy" : elements.length ? "masked" : "idle";
    const [x, middle] = [lane * lanePitch + 1, (lane + 0.5) * lanePitch];
    const wires = real.map((flat) => {
      const end = xOf(flat * tensor.bytes) + elementWidth / 2;
      return `M${middle} 20C${middle} ${top - drop / 2} ${end} ${top - drop / 2} ${end} ${top}`;
    });
    const told = real.length ? `element${real.length > 1 ? "s" : ""} ${real.join(", ")}` : state;
    picture.append(svg(
      "g",
      { class: `km-lane km-${state}` },
      svg("title", {}, `lane ${lane}: ${told}`),
      svg("path", { d: wires.join(""), class: "km-lead" }),
      rect({ x, y: 2, width: lanePitch - 2, height: 18 }, "", 3),
      lanePitch > 16 && label(middle, 14.5, String(lane), "km-tiny km-middle"),
    ));
  });
  for (const byte of bytes) {
    const box = { x: xOf(byte), y: top, width: Math.max(1, elementWidth - 0.6), height: 16 };
    picture.append(rect(box, access.stores ? "km-byte-stored" : "km-byte-read"));
  }
  for (const line of lines) {
    const x = xOf(line * LINE_BYTES), wasted = extra.includes(line);
    const name = lineWidth > 70 ? `line ${line}${wasted ? ", extra" : ""}` : String(line);
    picture.append(svg(
      "g",
      { class: `km-memory-line${wasted ? " km-extra" : ""}`, "data-line": line },
      svg("title", {}, `line ${line}: ${use(line) * tensor.bytes} of its 128 bytes are used`),
      rect({ x: x - 1, y: top - 1, width: lineWidth + 1.4, height: 18 }, "", 2),
      lineWidth > name.length * 6 && label(x + lineWidth / 2, top + 29, name, "km-tiny km-middle"),
    ));
  }
  const axes = access.start.map((start, axis) => `${start} :+ ${access.shape[axis]}`);
  const facts = `${counted(access.width, "element")} a lane; ${counted(lines.length, "line")}, ` +
    (extra.length ? `where ${ideal} would do` : "none extra");
  return html(
    "div",
    { class: "km-access" },
    html(
      "div",
      {},
      html("b", {}, `${access.stores ? "Store" : "Read"} ${tensor.name}[${axes.join(", ")}] `),
      html("span", { class: "km-aside" }, facts),
    ),
    picture,
  );
}
