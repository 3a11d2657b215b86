/** Where the chip's parts lie in CardView, and the arrows between them. */
import { CHIP } from "./parts/chip.js";
import { inset, upTo } from "./parts/dom.js";

/** @typedef {import("./parts/dom.js").Box} Box */

export const { columns: COLUMNS, rows: ROWS } = CHIP;
export const CORES = COLUMNS * ROWS;
/** From the left: DRAM banks 0 to 3, six columns of cores, X280, banks 4 to 7, six more columns. */
const [WEST_BANKS, X280_COLUMN, EAST_BANKS, PLAN_COLUMNS] = [0, 7, 8, 15];
const [LARGEST_CORE_WIDTH, LARGEST_CORE_HEIGHT] = [124, 92];

/** @param {number} core */
function planColumn(core) {
  return core % COLUMNS + (core % COLUMNS < COLUMNS / 2 ? 1 : 3);
}

/** @param {number} core */
function planRow(core) {
  return Math.floor(core / COLUMNS);
}

/** Whether these cores leave enough rows and columns empty to zoom in on them. @param {number[]} cores */
export function worthZooming(cores) {
  const area = new Set(cores.map(planColumn)).size * new Set(cores.map(planRow)).size;
  return area > 0 && area <= CORES / 2;
}

/**
 * Where each track starts, and the last one ends. Those with no size of their own share the rest.
 * @param {(number | null)[]} sizes @param {number} room @param {number} largest
 */
function trackEdges(sizes, room, largest) {
  const taken = sizes.reduce((/** @type {number} */ sum, size) => sum + (size ?? 0), 0);
  const share = Math.min(largest, (room - taken) / sizes.filter((size) => size === null).length);
  let edge = 0;
  return [0, ...sizes.map((size) => edge += size ?? share)];
}

export class FloorPlan {
  /**
   * @param {number} width @param {number} tallest
   * @param {number[] | null} zoomed The cores to enlarge. Other rows and columns become slivers.
   */
  constructor(width, tallest, zoomed) {
    const pitch = Math.min(width / PLAN_COLUMNS, tallest / ROWS * 1.35);
    const [columns, rows] = [planColumn, planRow].map((of) => new Set(zoomed?.map(of)));
    const sliver = Math.max(9, pitch * 0.45);
    const widths = upTo(PLAN_COLUMNS).map((column) => {
      if (!zoomed || columns.has(column)) return null;
      return [WEST_BANKS, X280_COLUMN, EAST_BANKS].includes(column) ? Math.min(pitch, 36) : sliver;
    });
    const heights = upTo(ROWS).map((row) => !zoomed || rows.has(row) ? null : 22);
    this.xs = trackEdges(widths, width, zoomed ? LARGEST_CORE_WIDTH : pitch);
    this.ys = trackEdges(
      heights,
      tallest,
      zoomed ? LARGEST_CORE_HEIGHT : Math.max(32, pitch / 1.35),
    );
    this.left = (width - this.xs[PLAN_COLUMNS]) / 2;
    this.height = this.ys[ROWS] + 4;
    this.gap = pitch > 30 ? 2.5 : 1.5;
  }

  /** @param {number} column @param {number} top @param {number} bottom */
  at(column, top, bottom) {
    const [x, width] = [this.left + this.xs[column], this.xs[column + 1] - this.xs[column]];
    return inset({ x, y: top + 2, width, height: bottom - top }, this.gap);
  }

  /** @param {number} column @param {number} quarter */
  quarter(column, quarter) {
    return this.at(column, quarter * this.ys[ROWS] / 4, (quarter + 1) * this.ys[ROWS] / 4);
  }

  /** @param {number} core */
  core(core) {
    return this.at(planColumn(core), this.ys[planRow(core)], this.ys[planRow(core) + 1]);
  }

  /** @param {number} bank */
  bank(bank) {
    return this.quarter(bank < 4 ? WEST_BANKS : EAST_BANKS, bank % 4);
  }

  /** @param {number} cluster The first is the dispatcher's. */
  x280(cluster) {
    return this.quarter(X280_COLUMN, cluster);
  }

  /** Where a bank's transfers meet it: on the edge that faces the core. */
  port(/** @type {number} */ bank, /** @type {number} */ core) {
    const box = this.bank(bank);
    return { ...box, x: this.core(core).x > box.x ? box.x + box.width : box.x, width: 0 };
  }
}

/**
 * The paths of a curve from one box to another, and of its head.
 * @param {Box} from @param {Box} to @param {number} size The head's length.
 */
export function arrow(from, to, size) {
  const [x0, y0, x, y] = [from, to].flatMap((b) => [b.x + b.width / 2, b.y + b.height / 2]);
  const bend = [(x0 + x) / 2 + (y - y0) / 8, (y0 + y) / 2 - (x - x0) / 8];
  const length = Math.hypot(x - bend[0], y - bend[1]);
  if (!length) return { line: "", head: "" };
  const [dx, dy] = [(x - bend[0]) / length, (y - bend[1]) / length];
  // It stops short of the centre, where arrows from all sides would merge into a blot.
  const short = 0.3 * (Math.min(to.width / Math.abs(dx), to.height / Math.abs(dy)) || 0);
  /** @param {number} back @param {number} aside */
  const point = (back, aside) =>
    [x - dx * (short + back) - dy * aside, y - dy * (short + back) + dx * aside]
      .map((value) => value.toFixed(1));
  return {
    line: `M${x0} ${y0}Q${bend} ${point(size - 1, 0)}`,
    head: `M${point(0, 0)}L${point(size, size * 0.45)}L${point(size, -size * 0.45)}z`,
  };
}
