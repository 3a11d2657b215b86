/**
 * Where each part of a core goes. Data makes a U: out of DRAM through the reader, round through
 * the compute CPUs, and back through the writer. On a narrow screen DRAM lies along the top.
 */
import { clamp, upTo } from "./dom.js";

/** @typedef {import("./dom.js").Box} Box */
/** @typedef {import("../buffer_view.js").Data} Data */
/** @typedef {{from: string, to: string, path: string}} Wire */
/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {Density} density
 * @property {Record<string, Box>} boxes
 * @property {Wire[]} wires
 */

/**
 * @typedef {object} Density How much room the parts take.
 * @property {number} page The most from one page to the next.
 * @property {number} cpu A CPU's height.
 * @property {number} tensor The most height for a tensor's pages.
 * @property {boolean} [beside] Whether a buffer's name is beside its pages, and not above them.
 * @property {boolean} [terse] Whether pointers go without their words.
 * @property {boolean} [narrow]
 */

export const [READER, WRITER, UNPACK, MATH, PACK] = upTo(5);
const DEST_ROW = 26;
const HEADING = 22;
/** The roomiest first. @type {Density[]} */
const WIDE = [
  { page: 80, cpu: 46, tensor: 96 },
  { page: 44, cpu: 46, tensor: 96 },
  { page: 44, cpu: 38, tensor: 64 },
  { page: 40, cpu: 38, tensor: 42, beside: true },
  { page: 30, cpu: 36, tensor: 36, beside: true, terse: true },
  { page: 22, cpu: 36, tensor: 30, beside: true, terse: true },
];
/** @type {Density[]} */
const NARROW = [
  { page: 40, cpu: 36 },
  { page: 26, cpu: 32 },
  { page: 26, cpu: 32, beside: true },
].map((density) => ({ ...density, tensor: 28, terse: true, narrow: true }));

/** The room above and below a row of pages, for the pointers. @param {Density} density */
export function pointerRoom({ terse }) {
  return terse ? 9 : 15;
}

/** @param {number} x @param {number} y @param {number} width @param {number} height */
function boxAt(x, y, width, height) {
  return { x, y, width, height };
}

/** @param {{pages: number, per: number}} buffer */
export function cellCount({ pages, per }) {
  return Math.ceil(pages / per);
}

/** Inputs first and outputs last. @param {Data} data */
function inFlowOrder(data) {
  const rank = (/** @type {Data["buffers"][0]} */ { fillers, drainers }) =>
    Number(!fillers.includes(READER)) + Number(!drainers.includes(UNPACK)) +
    Number(drainers.includes(WRITER));
  return [...data.buffers].sort((a, b) => rank(a) - rank(b));
}

/**
 * Stacks the buffers from `top` down, and returns where they end.
 * @param {Record<string, Box>} boxes @param {Data} data
 * @param {number} x @param {number} top @param {number} width @param {Density} density
 */
function placeBuffers(boxes, data, x, top, width, density) {
  const { beside, narrow, terse } = density, pointer = pointerRoom(density);
  const name = !beside ? 0 : narrow ? 60 : 106, heading = beside ? 2 : narrow ? 16 : HEADING;
  const room = width - name - (narrow ? 6 : 44), gap = terse ? 3 : 6;
  for (const buffer of inFlowOrder(data)) {
    const cells = cellCount(buffer);
    const across = Math.ceil(cells / Math.ceil(cells / Math.floor(room / (terse ? 11 : 14))));
    const pitch = Math.min(density.page, Math.floor(room / across));
    const side = pitch - (pitch > 26 ? 5 : 2), rowHeight = side + 2 * pointer - 4;
    const left = x + name + (width - name - pitch * (across - 1) - side) / 2;
    for (const cell of upTo(cells)) {
      const y = top + heading + pointer + Math.floor(cell / across) * rowHeight;
      boxes[`page${buffer.index}.${cell}`] = boxAt(left + cell % across * pitch, y, side, side);
    }
    const height = heading + Math.ceil(cells / across) * rowHeight + (narrow ? 6 : 10);
    boxes[`buffer${buffer.index}`] = boxAt(x, top, width, Math.max(height, 34));
    top += Math.max(height, 34) + gap;
  }
  return top - gap;
}

/**
 * Tiles lie as they do in the tensor, if that fits.
 * @param {Data["tensors"][0]} tensor @param {number} cells
 */
function cellsAcross({ unit, shape, pages }, cells) {
  const tiles = Math.ceil(shape[shape.length - 1] / 32);
  if (unit === "tile" && cells === pages && tiles <= 8 && pages / tiles <= 8) return tiles;
  return cells <= 16 ? 4 : 8;
}

/**
 * @param {Record<string, Box>} boxes @param {Data["tensors"][0]} tensor
 * @param {number} x @param {number} y @param {number} width @param {Density} density
 */
function placeTensor(boxes, tensor, x, y, width, { tensor: tallest, narrow }) {
  const cells = cellCount({ pages: tensor.end - tensor.first, per: tensor.per });
  const across = Math.max(cellsAcross(tensor, cells), Math.ceil(cells / Math.floor(tallest / 6)));
  const down = Math.ceil(cells / across), heading = narrow ? 15 : 32;
  const pitch = Math.floor(Math.min((width + 2) / across, tallest / down, narrow ? 16 : 23));
  const side = pitch - (pitch > 9 ? 2 : 1);
  for (const cell of upTo(cells)) {
    const left = x + cell % across * pitch, top = y + heading + Math.floor(cell / across) * pitch;
    boxes[`tensor${tensor.name}.${cell}`] = boxAt(left, top, side, side);
  }
  const height = heading + down * pitch + 4;
  boxes[`tensor${tensor.name}`] = boxAt(x, y, width, height);
  return height;
}

/** The tensors that are only read, and the others. @param {Data} data */
function bySide(data) {
  const isInput = (/** @type {Data["tensors"][0]} */ { uses }) =>
    uses.every(([, kind]) => kind === "read");
  return [data.tensors.filter(isInput), data.tensors.filter((tensor) => !isInput(tensor))];
}

/**
 * Places dest and its registers, and returns its height. The halves share a row if they can.
 * @param {Record<string, Box>} boxes @param {Data} data
 * @param {number} x @param {number} y @param {number} width
 */
function placeDest(boxes, { halves, registers }, x, y, width) {
  const across = Math.floor((width - 10) / DEST_ROW);
  const perHalf = halves * registers <= across ? registers : Math.ceil(registers / across) * across;
  for (const half of upTo(halves)) {
    for (const register of upTo(registers)) {
      const at = half * perHalf + register, top = y + 20 + Math.floor(at / across) * DEST_ROW;
      boxes[`dest${half}.${register}`] = boxAt(x + 9 + at % across * DEST_ROW, top, 21, 21);
    }
  }
  boxes.dest = boxAt(x, y, width, 20 + DEST_ROW * Math.ceil(halves * perHalf / across));
  return boxes.dest.height;
}

/**
 * Every connection that the run uses.
 * @param {Data} data
 * @param {(cpu: number, buffer: string, fills: boolean) => string} toBuffer
 * @param {(cpu: number, reads: boolean, both: boolean) => string} toDram
 */
function connect(data, toBuffer, toDram) {
  /** @type {Wire[]} */
  const wires = [];
  for (const { index, fillers, drainers } of data.buffers) {
    const name = `buffer${index}`;
    for (const n of fillers) {
      wires.push({ from: `cpu${n}`, to: name, path: toBuffer(n, name, true) });
    }
    for (const n of drainers) {
      wires.push({ from: name, to: `cpu${n}`, path: toBuffer(n, name, false) });
    }
  }
  const uses = new Set(data.tensors.flatMap((tensor) => tensor.uses.map(String)));
  for (const n of [READER, WRITER]) {
    const reads = uses.has(`${n},read`), writes = uses.has(`${n},write`);
    if (reads) wires.push({ from: "dram", to: `cpu${n}`, path: toDram(n, true, writes) });
    if (writes) wires.push({ from: `cpu${n}`, to: "dram", path: toDram(n, false, reads) });
  }
  return wires;
}

/** A wire down to a neighbour. @param {Record<string, Box>} boxes */
function straight(boxes, /** @type {string} */ from, /** @type {string} */ to) {
  const { x, y, width, height } = boxes[from];
  return { from, to, path: `M${x + width / 2} ${y + height}V${boxes[to].y}` };
}

/**
 * Places the CPUs, dest and the buffers in three columns, and returns where they end.
 * @param {Record<string, Box>} boxes @param {Data} data @param {Density} density
 * @param {Box} room Its height is the least.
 */
function placeCore(boxes, data, density, { x, y: top, width, height }) {
  const cpuWidth = density.narrow ? 88 : clamp(width * 0.21, 126, 170);
  const gap = density.narrow ? 12 : clamp((width - 420) * 0.16, 22, 70);
  const computeLeft = x + width - cpuWidth, l1Left = x + cpuWidth + gap;
  const l1Width = computeLeft - gap - l1Left;
  const compute = 3 * density.cpu + placeDest(boxes, data, computeLeft, top, cpuWidth);
  const buffersEnd = placeBuffers(boxes, data, l1Left, top, l1Width, density);
  const bottom = Math.max(buffersEnd, top + compute + 3 * (density.terse ? 10 : 16), top + height);
  placeBuffers(boxes, data, l1Left, top + (bottom - buffersEnd) / 2, l1Width, density);
  boxes.l1 = boxAt(l1Left, top, l1Width, bottom - top);

  const spacing = Math.min(40, (bottom - top - compute) / 3);
  let y = (top + bottom - 3 * spacing - compute) / 2;
  for (const name of [`cpu${UNPACK}`, `cpu${MATH}`, "dest", `cpu${PACK}`]) {
    if (name === "dest") placeDest(boxes, data, computeLeft, y, cpuWidth);
    else boxes[name] = boxAt(computeLeft, y, cpuWidth, density.cpu);
    y += boxes[name].height + spacing;
  }
  boxes[`cpu${READER}`] = { ...boxes[`cpu${UNPACK}`], x };
  boxes[`cpu${WRITER}`] = { ...boxes[`cpu${PACK}`], x };
  return bottom;
}

/** @param {Box} cpu @param {Box} buffer @param {boolean} fills */
function bufferWire(cpu, buffer, fills) {
  const onLeft = cpu.x < buffer.x;
  const ends = [
    [onLeft ? cpu.x + cpu.width : cpu.x, cpu.y + cpu.height / 2],
    [onLeft ? buffer.x : buffer.x + buffer.width, buffer.y + buffer.height * (fills ? 0.62 : 0.38)],
  ];
  const [[x0, y0], [x1, y1]] = fills ? ends : ends.reverse();
  const landing = x1 - 7 * Math.sign(x1 - x0), middle = (x0 + landing) / 2;
  return `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${landing} ${y1}H${x1}`;
}

/**
 * Fills `boxes`, and returns what draws a wire between a CPU and DRAM.
 * @typedef {(boxes: Record<string, Box>, data: Data, width: number, density: Density) =>
 *   (cpu: number, reads: boolean, both: boolean) => string} Arrangement
 */

/** @type {Arrangement} */
function placeWide(boxes, data, width, density) {
  const dramWidth = 110, coreLeft = dramWidth + 16, moverLeft = coreLeft + 10, top = 26;
  const [inputs, outputs] = bySide(data);
  const stack = (/** @type {Data["tensors"]} */ tensors, /** @type {number} */ y) =>
    tensors.reduce(
      (sum, t) => sum + placeTensor(boxes, t, 10, y + sum, dramWidth - 20, density),
      0,
    );
  const room = boxAt(
    moverLeft,
    top,
    width - 11 - moverLeft,
    stack(inputs, top) + stack(outputs, 0) - 4,
  );
  const bottom = placeCore(boxes, data, density, room);
  stack(outputs, bottom + 4 - stack(outputs, 0));
  boxes.dram = boxAt(0.5, 0.5, dramWidth, bottom + 7);
  boxes.core = boxAt(coreLeft, 0.5, width - coreLeft - 0.5, bottom + 7);
  return (n, reads, both) => {
    const y = boxes[`cpu${n}`].y + density.cpu / 2 + (both ? (reads ? -8 : 8) : 0);
    return reads ? `M${dramWidth} ${y}H${moverLeft}` : `M${moverLeft} ${y}H${dramWidth + 1}`;
  };
}

/** @type {Arrangement} */
function placeNarrow(boxes, data, width, density) {
  const tensors = bySide(data).flat(), across = clamp(tensors.length, 1, 4);
  const pitch = (width - 64) / across;
  let edge = 3;
  for (let first = 0; first < tensors.length; first += across) {
    const heights = tensors.slice(first, first + across).map((tensor, n) =>
      placeTensor(boxes, tensor, 62 + n * pitch, edge, pitch - 8, density)
    );
    edge += Math.max(...heights);
  }
  edge = Math.max(edge, 22);
  const bottom = placeCore(boxes, data, density, boxAt(14, edge + 24, width - 19, 0));
  boxes.dram = boxAt(0.5, 0.5, width - 1, edge);
  boxes.core = boxAt(0.5, edge + 5, width - 1, bottom - edge);
  return (n, reads) => {
    const { x, y, width } = boxes[`cpu${n}`], aside = reads ? 1 : -1;
    if (n === READER) {
      const rail = x + width - 16 + 6 * aside;
      return reads ? `M${rail} ${edge}V${y}` : `M${rail} ${y}V${edge}`;
    }
    // The writer's wire goes round the reader.
    const rail = 6.5 + 2 * aside, middle = y + density.cpu / 2 - 6 * aside;
    return reads ? `M${rail} ${edge}V${middle}H${x}` : `M${x} ${middle}H${rail}V${edge}`;
  };
}

/** @param {Data} data @param {number} width @param {Density} density @returns {Layout} */
function layOutAt(data, width, density) {
  /** @type {Record<string, Box>} */
  const boxes = {};
  const toDram = (density.narrow ? placeNarrow : placeWide)(boxes, data, width, density);
  const wires = [
    ...connect(data, (n, name, fills) => bufferWire(boxes[`cpu${n}`], boxes[name], fills), toDram),
    straight(boxes, `cpu${UNPACK}`, `cpu${MATH}`),
    straight(boxes, `cpu${MATH}`, "dest"),
    straight(boxes, "dest", `cpu${PACK}`),
  ];
  return { boxes, wires, width, height: boxes.core.y + boxes.core.height + 1, density };
}

/**
 * The roomiest layout that fits, or else the lowest.
 * @param {Data} data @param {number} room The width on the page.
 * @param {number} tallest @param {boolean} large Whether pages may grow beyond their usual size.
 */
export function layOut(data, room, tallest, large) {
  // Just under a layout's least width, and on a large screen, the picture is scaled.
  const wide = room >= 580;
  const width = wide ? clamp(room, 700, 960) : Math.max(room, 330);
  const densities = wide ? WIDE.slice(large ? 0 : 1) : NARROW;
  const layouts = densities.map((density) => layOutAt(data, width, density));
  return layouts.find(({ height }) => height * Math.min(1, room / width) <= tallest) ??
    layouts.sort((a, b) => a.height - b.height)[0];
}
