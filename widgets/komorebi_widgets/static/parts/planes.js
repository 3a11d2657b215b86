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

export class Planes {
  /**
   * @param {CellMap} map
   * @param {{width: number, height: number, cell: number}} room `cell` is the most for an element.
   * @param {number[][]} overhang Rows and columns to leave room for: before, and after.
   * @param {string} axis The planes' name.
   */
  constructor(map, room, overhang = [[0, 0], [0, 0]], axis = "plane ") {
    const [planes, rows, columns] = map.size;
    const [[above, before], [below, after]] = overhang;
    const [high, wide] = [above + rows + below, before + columns + after];
    this.map = map;
    this.count = Math.ceil(planes / map.block[0]);
    this.across = Math.min(this.count, Math.max(1, Math.floor(room.width / 64)), 8);
    const down = Math.ceil(this.count / this.across);
    const sx = (room.width - 4 - PLANE_GAP * (this.across - 1)) / this.across / wide;
    const sy = Math.max(room.height / down, 40) / high;
    const square = Math.min(sx, sy, room.cell);
    // Elements are square, unless that would make the array too thin to see.
    this.sx = Math.min(sx, Math.max(square, Math.min(room.cell, 40 / wide)));
    this.sy = Math.min(sy, Math.max(square, Math.min(room.cell, 24 / high)));
    this.heading = planes > 1 ? PLANE_LABEL : 0;
    this.pitch = [wide * this.sx + PLANE_GAP, high * this.sy + this.heading + 6];
    this.origin = [2 + before * this.sx, 2 + this.heading + above * this.sy];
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
        this.node.append(label(box.x, box.y - above * this.sy - 4, name, "km-tiny"));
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

  /** One path over the cells that pass. @param {(cell: number) => unknown} passes */
  cells(passes, classes = "", fill = "") {
    const [[, rows, columns], [, high, wide]] = [this.map.size, this.map.block];
    const [down, across] = [Math.ceil(rows / high), Math.ceil(columns / wide)];
    let d = "";
    for (let line = 0; line < this.count * down; line++) {
      for (let start = 0, end = 0; start < across; start = ++end) {
        while (end < across && passes(line * across + end)) end++;
        if (end === start) continue;
        const top = line % down * high;
        const corners = [
          top,
          start * wide,
          Math.min(rows, top + high),
          Math.min(columns, end * wide),
        ];
        const { x, y, width, height } = this.box(Math.floor(line / down), ...corners);
        d += `M${x} ${y}h${width}v${height}h${-width}z`;
      }
    }
    if (d) this.node.append(svg("path", { d, class: classes, style: fill && `fill:${fill}` }));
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
