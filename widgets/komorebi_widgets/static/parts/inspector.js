/** One page up close: its four faces as a heat map, the numbers round a cursor, and one's bits. */
import { clamp, html, label, rect, refill, svg, upTo } from "./dom.js";
import { briefly, exactly } from "./formats.js";
import { heatColour, heatImage, heatLevel, rangeOf } from "./heat.js";

const NEARBY = 8;
const CELL = 7;
const CURSOR_KEYS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -32, ArrowDown: 32 };

/**
 * @typedef {object} Inspected
 * @property {import("./formats.js").PageValues} page
 * @property {import("./heat.js").Range} [range]
 * @property {[number, number]} [corner] The row and column of its first value in the tensor.
 * @property {(at: number) => "padding" | "differs" | null} [mark]
 * @property {(at: number) => [string, string][]} [facts]
 */

export class Inspector {
  /** @param {(at: number) => void} moved */
  constructor(moved = () => {}) {
    this.moved = moved;
    this.at = 0;
    /** @type {Inspected | null} */
    this.inspected = null;
    this.map = svg("svg", {
      class: "km-faces",
      tabindex: 0,
      role: "img",
      "aria-label": "The page's values. The arrow keys move the cursor.",
      click: (/** @type {MouseEvent} */ event) => this.point(event),
      keydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
    });
    this.numbers = html("div", { class: "km-numbers" });
    this.facts = html("div", { class: "km-facts", "aria-live": "polite" });
    this.node = html("div", { class: "km-inspector" }, this.map, this.numbers, this.facts);
  }

  /** @param {MouseEvent} event */
  point(event) {
    const box = this.map.getBoundingClientRect();
    const side = box.width / 32;
    const column = clamp(Math.floor((event.clientX - box.left) / side), 0, 31);
    this.moveTo(32 * Math.floor((event.clientY - box.top) / side) + column);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const by = CURSOR_KEYS[/** @type {keyof CURSOR_KEYS} */ (event.key)];
    if (!by) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.at + by >= 0 && this.at + by < (this.inspected?.page.count ?? 0)) {
      this.moveTo(this.at + by);
    }
  }

  /** @param {number} at */
  moveTo(at) {
    this.at = at;
    if (this.inspected) this.show(this.inspected);
    this.moved(this.at);
  }

  /** @param {Inspected} inspected */
  show(inspected) {
    this.inspected = inspected;
    const { page, range = rangeOf(page.values), corner = [0, 0], mark = () => null } = inspected;
    this.at = clamp(this.at, 0, page.count - 1);
    const top = (this.at >> 5) & -NEARBY, left = this.at & 31 & -NEARBY;
    const rows = Math.min(NEARBY, page.height - top);
    this.drawMap(page, range, mark, { x: left, y: top, width: NEARBY, height: rows });

    const heading = (/** @type {number} */ n) => html("span", { class: "km-axis" }, String(n));
    const number = (/** @type {number} */ at) => {
      if (at >= page.count) return html("span");
      const level = heatLevel(page.values[at], range);
      const cell = html("span", {
        class: `km-number${at === this.at ? " km-chosen" : ""}`,
        "data-at": at,
        "data-mark": mark(at),
        title: exactly(page.values[at]),
        click: () => this.moveTo(at),
      }, briefly(page.values[at]));
      if (mark(at) !== "padding") {
        cell.style.backgroundColor = `rgb(${heatColour(level)})`;
        cell.style.color = level < 0.66 ? "#0b1b2b" : "#fff";
      }
      return cell;
    };
    refill(
      this.numbers,
      html("span"),
      ...upTo(NEARBY).map((column) => heading(corner[1] + left + column)),
      ...upTo(rows).flatMap((row) => [
        heading(page.tiled ? corner[0] + top + row : 32 * (top + row)),
        ...upTo(NEARBY).map((column) => number(32 * (top + row) + left + column)),
      ]),
    );
    this.drawFacts(inspected, corner);
  }

  /**
   * @param {import("./formats.js").PageValues} page @param {import("./heat.js").Range} range
   * @param {(at: number) => string | null} mark @param {import("./dom.js").Box} nearby
   */
  drawMap(page, range, mark, nearby) {
    /** @param {import("./dom.js").Box} box */
    const scaled = ({ x, y, width, height }) => (
      { x: x * CELL, y: y * CELL, width: width * CELL, height: height * CELL }
    );
    const cell = (/** @type {number} */ at) =>
      scaled({ x: at & 31, y: at >> 5, width: 1, height: 1 });
    const whole = scaled({ x: 0, y: 0, width: 32, height: page.height });
    const marked = (/** @type {string} */ name, /** @type {string} */ shape) => {
      const places = upTo(page.count).filter((at) => mark(at) === name).map(cell);
      return places.map(({ x, y }) => `M${x} ${y}${shape}`).join("");
    };
    this.map.setAttribute("viewBox", `0 0 ${whole.width} ${whole.height}`);
    refill(
      this.map,
      svg("image", { ...whole, href: heatImage(page.values, range) }),
      svg("path", { class: "km-padding-ground", d: marked("padding", "h7v7h-7z") }),
      svg("path", { class: "km-padding-line", d: marked("padding", "m0 7l7-7") }),
      svg("path", { class: "km-differs-ground", d: marked("differs", "h7v7h-7z") }),
      svg("path", { class: "km-differs-line", d: marked("differs", "m1.5 1.5l4 4m0-4l-4 4") }),
      page.tiled && svg("path", { class: "km-cut", d: "M112 0v224M0 112h224" }),
      ...upTo(page.tiled ? 4 : 0).map((face) =>
        label(107 + face % 2 * 112, 106 + (face >> 1) * 112, `face ${face}`, "km-end km-halo")
      ),
      rect(scaled(nearby), "km-outline-under"),
      rect(scaled(nearby), "km-outline"),
      rect(cell(this.at), "km-outline-under"),
      rect(cell(this.at), "km-outline"),
    );
  }

  /** @param {Inspected} inspected @param {[number, number]} corner */
  drawFacts({ page, facts = () => [] }, corner) {
    const place = page.place(this.at);
    const position = page.tiled
      ? `row ${corner[0] + (this.at >> 5)}, column ${corner[1] + (this.at & 31)}`
      : `element ${corner[1] + this.at}`;
    const within = `byte ${page.offset(place) + (page.tiled ? 0 : corner[1] * page.size)}`;
    const rows = [
      [position, exactly(page.values[this.at])],
      ...facts(this.at),
      ["in the page", page.tiled ? `face ${place >> 8}, ${within}` : within],
    ];
    /** @param {string} name @param {string} value @param {string} classes */
    const fact = (name, value, classes) =>
      html("span", { class: classes }, html("span", {}, name), html("span", {}, value));
    refill(
      this.facts,
      ...rows.map(([name, value]) => fact(name, value, "km-fact")),
      html(
        "span",
        { class: "km-bits" },
        ...page.fields(place).map(({ name, bits }) => fact(name, bits, "km-fact km-field")),
      ),
    );
  }
}
