/** One page up close: its four faces as a heat map, the numbers round a cursor, and one's bits. */
import { clamp, html, label, rect, refill, svg, upTo } from "./dom.js";
import { briefly, exactly } from "./formats.js";
import { focusOn, ownKeys } from "./frame.js";
import { heatColour, heatImage, heatLevel, inkOn, rangeOf } from "./heat.js";

/** Under this width the numbers round the cursor are 4 by 4, and not 8 by 8. */
const NARROW_INSPECTOR = 470;
const CELL = 7;

/**
 * @typedef {object} Inspected
 * @property {import("./formats.js").PageValues} page
 * @property {import("./heat.js").Range} [range]
 * @property {[number, number]} [corner] The row and column of its first value in the tensor.
 * @property {(at: number) => "padding" | "differs" | null} [mark]
 * @property {(at: number) => [string, string][]} [facts]
 */

/** Scrolls to a page's numbers, or to what stands for them, if they are off screen. @param {Element} body */
export function revealPage(body) {
  (body.querySelector(".km-numbers") ?? body).scrollIntoView({ block: "nearest" });
}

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
      keydown: ownKeys({
        ArrowLeft: () => this.moveBy(-1),
        ArrowRight: () => this.moveBy(1),
        ArrowUp: () => this.moveBy(-32),
        ArrowDown: () => this.moveBy(32),
      }),
    });
    this.numbers = html("div", { class: "km-numbers" });
    this.facts = html("div", { class: "km-facts", "aria-live": "polite" });
    this.node = html(
      "div",
      { class: "km-inspector", click: () => this.focus() },
      this.map,
      this.numbers,
      this.facts,
    );
  }

  /** @param {MouseEvent} event */
  point(event) {
    const box = this.map.getBoundingClientRect();
    const side = box.width / 32;
    const column = clamp(Math.floor((event.clientX - box.left) / side), 0, 31);
    this.moveTo(32 * Math.floor((event.clientY - box.top) / side) + column);
  }

  /** Gives the arrow keys to the cursor. */
  focus() {
    focusOn(this.map);
  }

  /** @param {number} by */
  moveBy(by) {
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
    const side = (this.node.parentElement?.clientWidth || Infinity) < NARROW_INSPECTOR ? 4 : 8;
    this.node.dataset.side = String(side);
    const top = (this.at >> 5) & -side, left = this.at & 31 & -side;
    const rows = Math.min(side, page.height - top);
    this.drawMap(page, range, mark, { x: left, y: top, width: side, height: rows });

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
        cell.style.color = inkOn(heatColour(level));
      }
      return cell;
    };
    refill(
      this.numbers,
      html("span"),
      ...upTo(side).map((column) => heading(corner[1] + left + column)),
      ...upTo(rows).flatMap((row) => [
        heading(page.tiled ? corner[0] + top + row : 32 * (top + row)),
        ...upTo(side).map((column) => number(32 * (top + row) + left + column)),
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
    const within = `byte ${
      page.offset(place) + (page.tiled ? 0 : Math.floor(corner[1] * page.size))
    }`;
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
