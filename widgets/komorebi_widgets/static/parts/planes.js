/** An array drawn to scale, as a row of planes, with boxes and blocks of cells laid over it. */
import { clamp, label, rect, svg, upTo } from "./dom.js";

/**
 * @typedef {object} CellMap
 * @property {number[]} size Planes, rows and columns.
 * @property {number[]} block How many of each a cell stands for.
 * @property {number[]} [frames] For each cell, the frame in which it fills; 0 if it never does.
 * @property {number[]} [marks]
 */

const PLANE_GAP = 10;
const PLANE_LABEL = 14;
/** A mistake is drawn at least this many pixels across, however few elements it has. */
const LEAST_SEEN = 7;

/**
 * @param {import("./dom.js").Box} box
 * @param {number} leftwards @param {number} upwards The share of any growth that goes that way.
 */
function widened({ x, y, width, height }, leftwards, upwards) {
  const [wider, taller] = [width, height].map((size) => Math.max(0, LEAST_SEEN - size));
  return {
    x: x - wider * leftwards,
    y: y - taller * upwards,
    width: width + wider,
    height: height + taller,
  };
}

export class Planes {
  /**
   * @param {CellMap} map
   * @param {{width: number, height: number, cell: number}} room `cell` is the most for an element.
   * @param {number[][]} [overhang] Rows and columns to leave room for: before, and after.
   * @param {string} [axis] The planes' name.
   */
  constructor(map, room, overhang, axis = "plane ") {
    const [planes, rows, columns] = map.size;
    const [[above, before], [below, after]] = overhang ?? [[0, 0], [0, 0]];
    const [high, wide] = [above + rows + below, before + columns + after];
    this.map = map;
    this.count = Math.ceil(planes / map.block[0]);
    this.across = Math.min(this.count, Math.max(1, Math.floor(room.width / 64)), 8);
    const down = Math.ceil(this.count / this.across);
    // Room for an overhang to be widened. Every tensor has it at the sides, so that they line up.
    const [top, bottom] = [above && LEAST_SEEN, below && LEAST_SEEN],
      side = overhang ? LEAST_SEEN : 0;
    const sx = ((room.width - 4 - PLANE_GAP * (this.across - 1)) / this.across - 2 * side) /
      wide;
    const sy = Math.max(room.height / down, 24) / high;
    const square = Math.min(sx, sy, room.cell);
    // Elements are square, unless that would make the array too thin to see.
    this.sx = Math.min(sx, Math.max(square, Math.min(room.cell, 40 / wide)));
    this.sy = Math.min(sy, Math.max(square, Math.min(room.cell, 24 / high)));
    this.heading = planes > 1 ? PLANE_LABEL : 0;
    this.pitch = [
      wide * this.sx + 2 * side + PLANE_GAP,
      top + high * this.sy + bottom + this.heading + 6,
    ];
    this.origin = [2 + side + before * this.sx, 2 + this.heading + top + above * this.sy];
    this.limits = [[-above, rows + below], [-before, columns + after]];
    this.node = svg("svg", {
      width: Math.ceil(this.across * this.pitch[0] - PLANE_GAP + 4),
      height: Math.ceil(down * this.pitch[1] - 2),
    });
    for (const panel of upTo(this.count)) {
      const box = this.box(panel, 0, 0, rows, columns);
      const first = panel * map.block[0], last = Math.min(planes, first + map.block[0]) - 1;
      const name = last > first ? `${first}–${last}` : axis + first;
      this.node.append(rect(box, "km-plane"));
      if (this.heading) {
        this.node.append(label(box.x, box.y - above * this.sy - top - 4, name, "km-tiny"));
      }
    }
  }

  /** @param {number} panel @param {number[]} corners Top, left, bottom and right. */
  box(panel, ...corners) {
    const [top, left, bottom, right] = corners.map((value, index) =>
      clamp(value, this.limits[index % 2][0], this.limits[index % 2][1])
    );
    return {
      x: this.origin[0] + panel % this.across * this.pitch[0] + left * this.sx,
      y: this.origin[1] + Math.floor(panel / this.across) * this.pitch[1] + top * this.sy,
      width: Math.max(1.5, (right - left) * this.sx),
      height: Math.max(1.5, (bottom - top) * this.sy),
    };
  }

  /** The plane, row and column under the pointer, or the nearest. @param {MouseEvent} event */
  indexAt(event) {
    const { left, top } = this.node.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    const [across, down] = [Math.floor(x / this.pitch[0]), Math.floor(y / this.pitch[1])];
    const panel = clamp(down * this.across + across, 0, this.count - 1);
    const corner = this.box(panel, 0, 0, 1, 1);
    return [panel * this.map.block[0], (y - corner.y) / this.sy, (x - corner.x) / this.sx]
      .map((value, axis) => clamp(Math.floor(value), 0, this.map.size[axis] - 1));
  }

  /**
   * The parts of a region that lie outside the array, each widened outwards until it can be seen.
   * @param {number} panel @param {number[]} corners
   */
  overhangs(panel, [top, left, bottom, right]) {
    const [, rows, columns] = this.map.size;
    /** @type {[number[], number, number][]} Corners, and which way each axis is widened. */
    const sides = [
      [[top, left, bottom, Math.min(right, 0)], 1, 0.5],
      [[top, Math.max(left, columns), bottom, right], 0, 0.5],
      [[top, Math.max(left, 0), Math.min(bottom, 0), Math.min(right, columns)], 0.5, 1],
      [[Math.max(top, rows), Math.max(left, 0), bottom, Math.min(right, columns)], 0.5, 0],
    ];
    return sides.filter(([[top, left, bottom, right]]) => top < bottom && left < right)
      .map(([corners, leftwards, upwards]) =>
        widened(this.box(panel, ...corners), leftwards, upwards)
      );
  }

  /** As few boxes as cover the cells that pass, row by row. @param {(cell: number) => unknown} passes */
  boxesOf(passes) {
    const [[, rows, columns], [, high, wide]] = [this.map.size, this.map.block];
    const [down, across] = [Math.ceil(rows / high), Math.ceil(columns / wide)];
    /** @type {Map<string, number[]>} By its panel, bottom, left and right: its panel and corners. */
    const regions = new Map();
    for (let line = 0; line < this.count * down; line++) {
      for (let start = 0, end = 0; start < across; start = ++end) {
        while (end < across && passes(line * across + end)) end++;
        if (end === start) continue;
        const [panel, top] = [Math.floor(line / down), line % down * high];
        const [left, right] = [start * wide, Math.min(columns, end * wide)];
        const above = `${[panel, top, left, right]}`, bottom = Math.min(rows, top + high);
        const region = [panel, regions.get(above)?.[1] ?? top, left, bottom, right];
        regions.delete(above);
        regions.set(`${[panel, bottom, left, right]}`, region);
      }
    }
    return [...regions.values()].map(([panel, ...corners]) => this.box(panel, ...corners));
  }

  /** @param {import("./dom.js").Box[]} boxes */
  cover(boxes, classes = "", fill = "") {
    const d = boxes.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`);
    if (d.length) {
      this.node.append(
        svg("path", { d: d.join(""), class: classes, style: fill && `fill:${fill}` }),
      );
    }
  }

  /** One path over the cells that pass. @param {(cell: number) => unknown} passes */
  cells(passes, classes = "") {
    this.cover(this.boxesOf(passes), classes);
  }

  /**
   * Stripes the cells that pass. Where they are too few to hold a stripe, it draws a solid mark.
   * @param {(cell: number) => unknown} passes @param {string} kind @param {string} stripes
   */
  mistakes(passes, kind, stripes) {
    const boxes = this.boxesOf(passes);
    this.cover(boxes, `km-${kind}`, stripes);
    const small = boxes.filter(({ width, height }) => Math.min(width, height) < LEAST_SEEN);
    this.cover(small.map((box) => widened(box, 0.5, 0.5)), `km-${kind}-few`);
  }

  /** Rules between the elements, where they are large enough to count. */
  rule() {
    const [, rows, columns] = this.map.size;
    let d = "";
    for (const panel of upTo(this.count)) {
      const { x, y, width, height } = this.box(panel, 0, 0, rows, columns);
      for (let n = 1; this.sx >= 4 && n < columns; n++) d += `M${x + n * this.sx} ${y}v${height}`;
      for (let n = 1; this.sy >= 4 && n < rows; n++) d += `M${x} ${y + n * this.sy}h${width}`;
    }
    this.node.append(svg("path", { d, class: "km-rules" }));
  }
}
