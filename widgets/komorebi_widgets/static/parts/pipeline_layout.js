/**
 * Where each part of a core goes. Data makes a U: out of DRAM through the reader, round through
 * the compute CPUs, and back through the writer. On a narrow screen the U stands upright.
 */
import { clamp, upTo } from "./dom.js";

/** @typedef {import("./dom.js").Box} Box */
/** @typedef {import("../buffer_view.js").Data} Data */
/** @typedef {{from: string, to: string, path: string}} Wire */
/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {Record<string, Box>} boxes
 * @property {Wire[]} wires
 */

export const [READER, WRITER, UNPACK, MATH, PACK] = upTo(5);
const CPU_HEIGHT = 46;
const DEST_ROW = 26;
const HEADING = 22;
/** The room above and below a row of pages, for the pointers. */
export const POINTER = 15;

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
 * @param {number} x @param {number} top @param {number} width @param {number} largest
 */
function placeBuffers(boxes, data, x, top, width, largest) {
  for (const buffer of inFlowOrder(data)) {
    const cells = cellCount(buffer);
    const room = width - 44;
    const across = Math.ceil(cells / Math.ceil(cells / Math.floor(room / 14)));
    const pitch = Math.min(largest, Math.floor(room / across));
    const side = pitch - (pitch > 24 ? 5 : 2);
    const rowHeight = side + 2 * POINTER - 4;
    const left = x + (width - pitch * (across - 1) - side) / 2;
    for (const cell of upTo(cells)) {
      const y = top + HEADING + POINTER + Math.floor(cell / across) * rowHeight;
      boxes[`page${buffer.index}.${cell}`] = boxAt(left + cell % across * pitch, y, side, side);
    }
    const height = HEADING + Math.ceil(cells / across) * rowHeight + 14;
    boxes[`buffer${buffer.index}`] = boxAt(x, top, width, height);
    top += height + 6;
  }
  return top;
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
 * @param {number} x @param {number} y @param {number} width
 */
function placeTensor(boxes, tensor, x, y, width) {
  const cells = cellCount({ pages: tensor.end - tensor.first, per: tensor.per });
  const across = cellsAcross(tensor, cells);
  const pitch = Math.floor(Math.min((width + 2) / across, 96 / Math.ceil(cells / across), 23));
  for (const cell of upTo(cells)) {
    const left = x + cell % across * pitch, top = y + 32 + Math.floor(cell / across) * pitch;
    boxes[`tensor${tensor.name}.${cell}`] = boxAt(left, top, pitch - 2, pitch - 2);
  }
  const height = 32 + Math.ceil(cells / across) * pitch + 8;
  boxes[`tensor${tensor.name}`] = boxAt(x, y, width, height);
  return height;
}

/** The tensors that are only read, and the others. @param {Data} data */
function bySide(data) {
  const isInput = (/** @type {Data["tensors"][0]} */ { uses }) =>
    uses.every(([, kind]) => kind === "read");
  return [data.tensors.filter(isInput), data.tensors.filter((tensor) => !isInput(tensor))];
}

/** @param {Data} data @param {number} width */
function destHeight(data, width) {
  return HEADING + 4 + DEST_ROW * data.halves * Math.ceil(data.registers / destAcross(width));
}

/** @param {number} width */
function destAcross(width) {
  return Math.floor((width - 16) / DEST_ROW);
}

/** @param {Record<string, Box>} boxes @param {Data} data */
function placeRegisters(boxes, data) {
  const { x, y, width } = boxes.dest;
  const across = destAcross(width), rows = Math.ceil(data.registers / across);
  for (const half of upTo(data.halves)) {
    for (const register of upTo(data.registers)) {
      const top = y + HEADING + (half * rows + Math.floor(register / across)) * DEST_ROW;
      boxes[`dest${half}.${register}`] = boxAt(x + 10 + register % across * DEST_ROW, top, 21, 21);
    }
  }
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

/** A straight wire between two neighbours. @param {Record<string, Box>} boxes */
function straight(boxes, /** @type {string} */ from, /** @type {string} */ to) {
  const a = boxes[from], b = boxes[to], x = a.x + a.width / 2;
  let path = `M${a.x + a.width} ${a.y + CPU_HEIGHT / 2}H${b.x}`;
  if (a.x === b.x) {
    path = b.y > a.y ? `M${x} ${a.y + a.height}V${b.y}` : `M${x} ${a.y}V${b.y + b.height}`;
  }
  return { from, to, path };
}

/** @param {Data} data @param {number} width @param {number} largest @returns {Omit<Layout, "width">} */
function layOutWide(data, width, largest) {
  /** @type {Record<string, Box>} */
  const boxes = {};
  const cpuWidth = clamp(width * 0.17, 126, 170), gap = clamp((width - 560) * 0.16, 22, 70);
  const dramWidth = 110, coreLeft = dramWidth + 16, top = 30;
  const moverLeft = coreLeft + 10, computeLeft = width - cpuWidth - 11;
  const l1Left = moverLeft + cpuWidth + gap, l1Width = computeLeft - gap - l1Left;
  const dest = destHeight(data, cpuWidth);
  const [inputs, outputs] = bySide(data);
  const tensorHeight = (/** @type {Data["tensors"]} */ tensors, /** @type {number} */ y) =>
    tensors.reduce((sum, t) => sum + placeTensor(boxes, t, 10, y + sum, dramWidth - 20), 0);
  const buffersEnd = placeBuffers(boxes, data, l1Left, top, l1Width, largest) - 6;
  const bottom = Math.max(
    buffersEnd,
    top + 3 * CPU_HEIGHT + dest + 3 * 18,
    top + tensorHeight(inputs, top) + tensorHeight(outputs, 0),
  );
  tensorHeight(outputs, bottom + 8 - tensorHeight(outputs, 0));
  placeBuffers(boxes, data, l1Left, top + (bottom - buffersEnd) / 2, l1Width, largest);

  const spacing = Math.min(40, (bottom - top - 3 * CPU_HEIGHT - dest) / 3);
  let y = (top + bottom - 3 * (CPU_HEIGHT + spacing) - dest) / 2;
  for (const name of [`cpu${UNPACK}`, `cpu${MATH}`, "dest", `cpu${PACK}`]) {
    boxes[name] = boxAt(computeLeft, y, cpuWidth, name === "dest" ? dest : CPU_HEIGHT);
    y += boxes[name].height + spacing;
  }
  boxes[`cpu${READER}`] = { ...boxes[`cpu${UNPACK}`], x: moverLeft };
  boxes[`cpu${WRITER}`] = { ...boxes[`cpu${PACK}`], x: moverLeft };
  boxes.dram = boxAt(0.5, 0.5, dramWidth, bottom + 10);
  boxes.core = boxAt(coreLeft, 0.5, width - coreLeft - 0.5, bottom + 10);
  boxes.l1 = boxAt(l1Left, 0.5, l1Width, bottom);

  const wires = connect(data, (n, name, fills) => {
    const cpu = boxes[`cpu${n}`], buffer = boxes[name], onLeft = cpu.x < buffer.x;
    const upper = n === READER || n === UNPACK;
    const ends = [
      [onLeft ? cpu.x + cpu.width : cpu.x, cpu.y + cpu.height / 2],
      [
        onLeft ? buffer.x : buffer.x + buffer.width,
        buffer.y + buffer.height / 2 + (upper ? 0 : 14),
      ],
    ];
    const [[x0, y0], [x1, y1]] = fills ? ends : ends.reverse();
    const landing = x1 - 7 * Math.sign(x1 - x0), middle = (x0 + landing) / 2;
    return `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${landing} ${y1}H${x1}`;
  }, (n, reads, both) => {
    const y = boxes[`cpu${n}`].y + CPU_HEIGHT / 2 + (both ? (reads ? -8 : 8) : 0);
    return reads ? `M${dramWidth} ${y}H${moverLeft}` : `M${moverLeft} ${y}H${dramWidth + 1}`;
  });
  return { boxes, wires, height: bottom + 11 };
}

/** @param {Data} data @param {number} width @returns {Omit<Layout, "width">} */
function layOutNarrow(data, width) {
  /** @type {Record<string, Box>} */
  const boxes = {};
  const cpuWidth = (width - 44) / 2, columns = [10, width - 10 - cpuWidth];
  const dramHeight = Math.max(
    ...bySide(data).map((tensors, side) =>
      tensors.reduce((y, t) => y + placeTensor(boxes, t, columns[side], y, cpuWidth), 26)
    ),
  );
  const movers = dramHeight + 38;
  const compute = placeBuffers(boxes, data, 38, movers + CPU_HEIGHT + 26, width - 76, 44) + 12;
  const last = compute + CPU_HEIGHT + 18;
  [[READER, WRITER, movers], [UNPACK, PACK, compute]].forEach(([left, right, y]) => {
    boxes[`cpu${left}`] = boxAt(columns[0], y, cpuWidth, CPU_HEIGHT);
    boxes[`cpu${right}`] = boxAt(columns[1], y, cpuWidth, CPU_HEIGHT);
  });
  boxes[`cpu${MATH}`] = boxAt(columns[0], last, cpuWidth, CPU_HEIGHT);
  boxes.dest = boxAt(columns[1], last, cpuWidth, destHeight(data, cpuWidth));
  const bottom = last + boxes.dest.height + 10;
  boxes.dram = boxAt(0.5, 0.5, width - 1, dramHeight);
  boxes.core = boxAt(0.5, dramHeight + 12, width - 1, bottom - dramHeight - 12);
  boxes.l1 = boxAt(38, movers + CPU_HEIGHT, width - 76, compute - movers - CPU_HEIGHT);

  const wires = connect(data, (n, name, fills) => {
    const cpu = boxes[`cpu${n}`], buffer = boxes[name];
    const onLeft = n === READER || n === UNPACK, above = cpu.y < buffer.y;
    const rail = onLeft ? (above ? 16 : 25) : width - (above ? 16 : 25);
    const atCpu = above ? cpu.y + cpu.height : cpu.y;
    const x = onLeft ? buffer.x : buffer.x + buffer.width;
    const y = buffer.y + buffer.height / 2 + (above ? -10 : 10);
    return fills ? `M${rail} ${atCpu}V${y}H${x}` : `M${x} ${y}H${rail}V${atCpu}`;
  }, (n, reads, both) => {
    const x = boxes[`cpu${n}`].x + cpuWidth * 0.8 + (both ? (reads ? -8 : 8) : 0);
    return reads ? `M${x} ${dramHeight}V${movers}` : `M${x} ${movers}V${dramHeight + 1}`;
  });
  return { boxes, wires, height: bottom + 1 };
}

/**
 * @param {Data} data @param {number} room The width on the page.
 * @param {boolean} tall Whether there is height to spare. @returns {Layout}
 */
export function layOut(data, room, tall) {
  // Just under the wide layout's least width, and on a large screen, the picture is scaled.
  const wide = room >= 580;
  const width = wide ? clamp(room, 700, 960) : Math.max(room, 320);
  const layout = wide ? layOutWide(data, width, tall ? 80 : 44) : layOutNarrow(data, width);
  placeRegisters(layout.boxes, data);
  layout.wires.push(
    straight(layout.boxes, `cpu${UNPACK}`, `cpu${MATH}`),
    straight(layout.boxes, `cpu${MATH}`, "dest"),
    straight(layout.boxes, "dest", `cpu${PACK}`),
  );
  return { ...layout, width };
}
