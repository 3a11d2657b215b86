/** CoverageView's pictures of global memory, shared memory and the threads. */
import { clamp, grouped, html, label, rect, svg, upTo } from "./dom.js";
import { Planes } from "./planes.js";

/** @typedef {import("./lanes.js").Access} Access */
/** @typedef {import("./lanes.js").Tensor} Tensor */
/** @typedef {{read: string, never: string, twice: string}} Fills */

const NEVER = 1;
const TWICE = 2;

/** Rows and columns: a vector is one row. @param {number[]} values @param {number} row */
function lastTwo(values, row) {
  return [row, ...values].slice(-2);
}

/** How far any of these slices overhangs, within reason. */
export function overhangOf(/** @type {Tensor} */ tensor, /** @type {Access[]} */ accesses) {
  const [before, after] = [[0, 0], [0, 0]];
  lastTwo(tensor.shape, 1).forEach((extent, axis) => {
    for (const access of accesses) {
      const start = lastTwo(access.start, 0)[axis], end = start + lastTwo(access.shape, 1)[axis];
      before[axis] = clamp(-start, before[axis], Math.ceil(extent / 2));
      after[axis] = clamp(end - extent, after[axis], Math.ceil(extent * 0.75));
    }
  });
  return [before, after];
}

/** The panels that hold a slice's planes. @param {Tensor} tensor @param {Access} access */
function panelsOf(tensor, access) {
  let planes = [0];
  tensor.shape.slice(0, -2).forEach((extent, axis) => {
    const indices = upTo(access.high[axis] - access.low[axis]);
    planes = planes.flatMap((plane) => indices.map((n) => plane * extent + access.low[axis] + n));
  });
  return new Set(planes.map((plane) => Math.floor(plane / tensor.map.block[0])));
}

/**
 * @param {Tensor} tensor
 * @param {{width: number, height: number, cell: number}} room
 * @param {number[][]} overhang
 * @param {{earlier: Access[], now: Access[], frame: number | null}} shown
 * @param {Fills} fills
 */
export function drawTensor(tensor, room, overhang, { earlier, now, frame }, fills) {
  const planes = new Planes(tensor.map, room, overhang);
  const { frames = [], marks = [] } = tensor.map;
  /** @type {import("./dom.js").Box[]} */
  const outside = [];
  /** @param {Access} access @param {string} kind */
  const place = (access, kind) => {
    const corners = kind === "masked"
      ? [
        ...lastTwo(access.start, 0),
        ...lastTwo(access.start.map((at, n) => at + access.shape[n]), 1),
      ]
      : [...lastTwo(access.low, 0), ...lastTwo(access.high, 1)];
    if (corners[0] >= corners[2] || corners[1] >= corners[3]) return;
    for (const panel of panelsOf(tensor, access)) {
      const box = rect(planes.box(panel, ...corners), `km-${kind}`);
      box.dataset.box = [panel, ...corners].join();
      if (kind === "read") box.style.fill = fills.read;
      planes.node.append(box);
      if (kind === "masked") outside.push(...planes.overhangs(panel, corners));
    }
  };
  const overhangs = (/** @type {Access} */ { shape, low, high }) =>
    shape.some((length, axis) => axis >= shape.length - 2 && high[axis] - low[axis] < length);

  if (frame && frames.length) {
    planes.cells((cell) => frames[cell] && frames[cell] < frame, "km-stored");
    planes.cells((cell) => frames[cell] === frame, "km-slice-now");
  }
  for (const access of earlier) place(access, "stored");
  for (const access of now) if (overhangs(access)) place(access, "masked");
  for (const access of now) if (!access.stores) place(access, "read");
  for (const access of now) if (access.stores) place(access, "storing");
  planes.rule();
  planes.cover(outside, "km-overhang");
  if (marks.length) {
    planes.mistakes((cell) => marks[cell] & NEVER, "never", fills.never);
    planes.mistakes((cell) => marks[cell] & TWICE, "twice", fills.twice);
  }
  const size = ` ${tensor.type}, ${tensor.shape.map(grouped).join(" × ")}`;
  return html(
    "div",
    { class: "km-tensor", "data-tensor": tensor.name },
    html("div", {}, html("b", {}, tensor.name), html("span", { class: "km-aside" }, size)),
    planes.node,
  );
}

/** @param {[string, number, number][]} tiles @param {number} most @param {number} width */
export function drawShared(tiles, most, width) {
  const scale = Math.min(48 * 1024, 2 ** Math.ceil(Math.log2(Math.max(most, 256))));
  const x = (/** @type {number} */ bytes) => 1 + Math.min(1, bytes / scale) * (width - 2);
  const picture = svg(
    "svg",
    { width, height: 42 },
    rect({ x: 1, y: 1, width: width - 2, height: 26 }, "km-plane", 4),
    label(1, 40, "0", "km-tiny"),
    width > 200 && label(width / 2, 40, grouped(scale / 2), "km-tiny km-middle"),
    label(width - 1, 40, `${grouped(scale)} bytes`, "km-tiny km-end"),
  );
  for (const [name, offset, bytes] of tiles) {
    const box = {
      x: x(offset),
      y: 1,
      width: Math.max(2, x(offset + bytes) - x(offset)),
      height: 26,
    };
    picture.append(svg(
      "g",
      { class: "km-live-tile", "data-tile": name },
      svg("title", {}, `${name}: ${grouped(bytes)} bytes`),
      rect(box, "", 4),
      box.width > name.length * 7 + 4 && label(box.x + box.width / 2, 18, name, "km-middle"),
    ));
  }
  return picture;
}

/** A row for each warp. @param {number} threads @param {Set<number>} busy @param {number} width */
export function drawThreads(threads, busy, width) {
  const across = threads > 64 && width > 250 ? 2 : 1;
  const pitch = Math.min(9, (width - 8 * (across - 1)) / 32 / across);
  const picture = svg("svg", { width, height: Math.ceil(threads / 32 / across) * (pitch + 1) });
  for (const thread of upTo(threads)) {
    const warp = thread >> 5;
    const x = warp % across * (32 * pitch + 8) + thread % 32 * pitch;
    const box = {
      x,
      y: Math.floor(warp / across) * (pitch + 1),
      width: pitch - Math.min(1, pitch / 6),
      height: pitch,
    };
    picture.append(rect(box, busy.has(thread) ? "km-thread km-busy" : "km-thread", 1));
  }
  return picture;
}
