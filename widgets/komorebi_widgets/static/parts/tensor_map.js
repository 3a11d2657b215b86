/** A whole tensor as a heat map: in its own shape, or as its pages lie in the eight DRAM banks. */
import { CHIP } from "./chip.js";
import { clamp, inset, label, rect, refill, svg, upTo } from "./dom.js";
import { bytesOf } from "./formats.js";
import { stripes } from "./frame.js";
import { heatColour, pixelImage } from "./heat.js";

/** @typedef {import("../tile_view.js").TensorData} TensorData */

const [LEVELS, LEVEL_NOT_FINITE, LEVEL_PADDING] = [64, 254, 255];

/** Paler for a small difference, from 1 to 8. @param {number} size */
export function errorColour(size) {
  return [255 - 9 * size, 185 - 17 * size, 110 - 13 * size];
}

/** Where a tensor's values lie in its pages. Leading dimensions are stacked into rows. */
export class Paging {
  /** @param {TensorData} data */
  constructor({ shape, givenShape, tiled, pages }) {
    this.tiled = tiled;
    this.columns = shape[shape.length - 1];
    this.rows = shape.reduce((product, size) => product * size) / this.columns;
    this.across = tiled ? this.columns / 32 : 1;
    this.down = pages / this.across;
    this.matrixRows = shape.at(-2) ?? 1;
    this.given = [givenShape.at(-2) ?? 1, givenShape[givenShape.length - 1]];
  }

  /** The row and column of a page's value, counted row by row. @param {number} page @param {number} at */
  position(page, at) {
    if (!this.tiled) return [page, at];
    return [Math.floor(page / this.across) * 32 + (at >> 5), page % this.across * 32 + (at & 31)];
  }

  /** @param {number} page @param {number} at */
  isPadding(page, at) {
    const [row, column] = this.position(page, at);
    return row % this.matrixRows >= this.given[0] || column >= this.given[1];
  }
}

export class TensorMap {
  /** @param {TensorData} data @param {(page: number, at: number) => void} choose */
  constructor(data, choose) {
    this.data = data;
    this.paging = new Paging(data);
    this.levels = bytesOf(data.levels);
    this.errors = data.errors ? bytesOf(data.errors) : null;
    this.padding = stripes("padding");
    this.memoryOrder = false;
    this.across = this.down = 1;
    this.area = { x: 0, y: 0, width: 1, height: 1 };
    this.outline = svg("g");
    this.node = svg("svg", {
      class: "km-map",
      role: "img",
      tabindex: 0,
      "aria-label": data.sentence,
      click: (/** @type {MouseEvent} */ event) => {
        const { left, top } = this.node.getBoundingClientRect(),
          { x, y, width, height } = this.area;
        const found = this.under(
          (event.clientX - left - x) / width,
          (event.clientY - top - y) / height,
        );
        if (found) choose(found[0], found[1]);
      },
    });
  }

  /** The page and value at a point, given in shares of the map. @param {number} u @param {number} v */
  under(u, v) {
    const x = u * this.across, y = v * this.down;
    const page = Math.floor(y) * this.across + Math.floor(x);
    if (u < 0 || u >= 1 || v < 0 || page >= this.data.pages) return null;
    if (!this.paging.tiled) return [page, Math.floor(x % 1 * this.paging.columns)];
    if (!this.memoryOrder) return [page, Math.floor(y % 1 * 32) * 32 + Math.floor(x % 1 * 32)];
    // The four faces side by side, in the order that they are stored in.
    const face = Math.floor(x % 1 * 4), column = Math.floor(x % 1 * 64) % 16;
    return [page, ((face >> 1) * 16 + Math.floor(y % 1 * 16)) * 32 + (face & 1) * 16 + column];
  }

  /** @param {number} page */
  boxOf(page) {
    const width = this.area.width / this.across, height = this.area.height / this.down;
    const x = this.area.x + page % this.across * width;
    return { x, y: this.area.y + Math.floor(page / this.across) * height, width, height };
  }

  /** @param {boolean} memoryOrder @param {number} room @param {number} tallest */
  arrange(memoryOrder, room, tallest) {
    const { rows, columns, across, down, tiled } = this.paging;
    this.memoryOrder = memoryOrder;
    this.across = memoryOrder ? Math.min(CHIP.banks, this.data.pages) : across;
    this.down = memoryOrder ? Math.ceil(this.data.pages / CHIP.banks) : down;
    let width = room - 4;
    // A tile's four faces lie side by side, and stay square.
    const pageHeight = width / (tiled ? this.across : CHIP.banks) / 4;
    let height = Math.min(tallest, this.down * Math.max(22, pageHeight));
    if (!memoryOrder) {
      const scale = Math.min((room - 44) / columns, tallest / rows, tiled ? 6 : 24);
      // A very thin tensor is stretched, or it could not be seen.
      width = Math.max(columns * scale, 64);
      height = Math.max(rows * scale, Math.min(48, rows * 16));
    }
    this.area = { x: memoryOrder ? 2 : Math.max(40, (room - width) / 2), y: 18, width, height };
    this.node.setAttribute("width", String(room));
    this.node.setAttribute("height", String(height + 22));
  }

  /** @param {boolean} memoryOrder @param {number} room @param {number} tallest */
  draw(memoryOrder, room, tallest) {
    this.arrange(memoryOrder, room, tallest);
    const { area, across, down, data } = this;
    const cell = this.boxOf(0), cut = cell.height >= 6 && cell.width >= 6;
    const full = Math.floor(data.pages / across) * cell.height;
    const ground = svg("path", {
      d: `M${area.x} ${area.y}h${area.width}v${full}H${area.x + data.pages % across * cell.width}` +
        `V${area.y + area.height}H${area.x}z`,
    });
    ground.style.fill = this.padding.fill;
    const lines = [
      ...upTo(cell.width >= 6 ? across - 1 : 0).map((n) =>
        `M${area.x + (n + 1) * cell.width} ${area.y}v${area.height}`
      ),
      ...upTo(cut ? down - 1 : 0).map((n) =>
        `M${area.x} ${area.y + (n + 1) * cell.height}h${area.width}`
      ),
    ];
    const numbered = cell.height >= 15 && cell.width >= 9 * String(data.pages).length + 8;
    refill(
      this.node,
      svg("defs", {}, this.padding.pattern),
      ground,
      svg("image", { ...area, href: this.image(), preserveAspectRatio: "none" }),
      svg("path", { class: "km-cut", d: lines.join("") }),
      ...this.faces(),
      ...this.axes(),
      ...Object.entries(data.wrongPages).map(([page, count]) => this.flag(Number(page), count)),
      ...upTo(numbered ? data.pages : 0).map((page) =>
        label(this.boxOf(page).x + 5, this.boxOf(page).y + 13, String(page), "km-halo")
      ),
      this.outline,
    );
  }

  image() {
    const { tiled, columns } = this.paging, { block } = this.data;
    const [pageWidth, pageHeight] = tiled ? (this.memoryOrder ? [64, 16] : [32, 32]) : [columns, 1];
    const width = Math.min(512, this.across * pageWidth),
      height = Math.min(512, this.down * pageHeight);
    const colours = upTo(LEVELS + 1).map((level) => heatColour(level / LEVELS));
    // Where some values differ, the others are grey, so that those stand out.
    const plain = this.errors
      ? colours.map(([, green]) => Array(3).fill(120 + green / 2))
      : colours;
    return pixelImage(width, width * height, (pixel) => {
      const found = this.under(
        (pixel % width + 0.5) / width,
        (Math.floor(pixel / width) + 0.5) / height,
      );
      if (!found) return null;
      const [row, column] = this.paging.position(found[0], found[1]);
      const at = Math.floor(row / block[0]) * Math.ceil(columns / block[1]) +
        Math.floor(column / block[1]);
      if (this.errors?.[at]) return errorColour(this.errors[at]);
      if (this.levels[at] === LEVEL_PADDING) return null;
      return this.levels[at] === LEVEL_NOT_FINITE ? heatColour(NaN) : plain[this.levels[at]];
    });
  }

  /** In memory order, the seams between a page's faces, and their names where there is room. */
  faces() {
    const { width: pageWidth, height } = this.boxOf(0), width = pageWidth / 4;
    if (!this.memoryOrder || !this.paging.tiled || width < 12 || height < 12) return [];
    return upTo(this.data.pages).flatMap((page) => {
      const { x, y } = this.boxOf(page);
      const seams = [1, 2, 3].map((face) => `M${x + face * width} ${y}v${height}`);
      return [
        svg("path", { class: "km-seam", d: seams.join("") }),
        ...upTo(width >= 68 ? 4 : 0).map((face) =>
          label(x + (face + 1) * width - 5, y + 13, `face ${face}`, "km-halo km-end")
        ),
      ];
    });
  }

  axes() {
    const { x, y, width, height } = this.area, { rows, columns } = this.paging;
    if (this.memoryOrder) {
      return upTo(this.across).map((bank) =>
        label(x + (bank + 0.5) * width / this.across, 12, `bank ${bank}`, "km-tiny km-middle")
      );
    }
    return [
      label(x, 12, "0", "km-small"),
      label(x + width, 12, String(columns - 1), "km-small km-end"),
      label(x - 5, y + 10, "0", "km-small km-end"),
      rows > 1 && label(x - 5, y + height, String(rows - 1), "km-small km-end"),
    ];
  }

  /** Marks a page that holds differences, however small it is drawn. @param {number} page @param {number} count */
  flag(page, count) {
    const box = this.boxOf(page), roomy = box.width >= 72 && box.height >= 30;
    const around = inset(box, clamp(Math.min(box.width, box.height) / 2 - 3.5, -3.5, 1.5));
    return svg(
      "g",
      { "data-wrong": page },
      rect(around, "km-wrong"),
      roomy &&
        label(box.x + box.width - 5, box.y + box.height - 6, `${count} wrong`, "km-halo km-end"),
    );
  }

  /** @param {number} page */
  mark(page) {
    const box = this.boxOf(page);
    refill(this.outline, rect(box, "km-outline-under"), rect(box, "km-outline"));
  }
}
