/** DebugView's panels: the variables, the call stack, and a page or a dest register. */
import { clamp, html, refill, svg, upTo } from "./parts/dom.js";
import { bytesOf, exactly } from "./parts/formats.js";
import { ARROWS, ownKeys } from "./parts/frame.js";
import { heatImage, heatScale, rangeOf } from "./parts/heat.js";

/** @typedef {(action: string, given?: object) => void} Ask */
/** @typedef {{name: string, text: string, members: Row[]}} Row */
/** @typedef {{name: string, count: number, full: number[] | null}} Store */
/** @typedef {{store: string, index: number, isTile: boolean, size: number, values: string}} Shown */

/** @param {string} text */
function panelHeading(text) {
  return html("div", { class: "km-part-name" }, text);
}

/** @param {string} text @param {string} name @param {() => void} click */
function smallButton(text, name, click) {
  return html("button", { type: "button", class: "km-link", "aria-label": name, click }, text);
}

/**
 * `before` has each row's text before the last move, by its path, and `texts` gets today's.
 * @param {HTMLElement} node @param {any} data
 * @param {Map<string, string>} before @param {Map<string, string>} texts @param {Ask} ask
 */
export function drawVariables(node, data, before, texts, ask) {
  const open = [...node.querySelectorAll("details[open]")].map((one) => one.getAttribute("title"));
  /** @param {Row} row @param {string} parent @returns {HTMLElement} */
  const draw = ({ name, text, members }, parent) => {
    const path = parent && !name.startsWith("[") ? `${parent}.${name}` : parent + name;
    texts.set(path, text);
    const changed = before.has(path) && before.get(path) !== text;
    const cells = [
      html("span", { class: "km-variable-name" }, name),
      html("span", { class: `km-value${changed ? " km-changed" : ""}` }, text),
    ];
    if (members.length) {
      const summary = html("summary", { class: "km-variable", "data-key": path }, ...cells);
      const within = members.map((member) => draw(member, path));
      return html("details", { title: path, open: open.includes(path) }, summary, ...within);
    }
    const watch = !parent && !data.frame && !data.watched.includes(name) &&
      smallButton("watch", `Watch ${name}`, () => ask("watch", { name }));
    return html("div", { class: "km-variable", "data-name": path }, ...cells, watch);
  };
  /** @type {HTMLElement[]} */
  const rows = data.variables.map((/** @type {Row} */ row) => draw(row, ""));
  const scrolled = node.scrollTop;
  node.tabIndex = 0;
  refill(
    node,
    panelHeading("Variables"),
    ...rows.slice(0, data.locals),
    !data.locals && html("div", { class: "km-aside" }, "None is in scope."),
    rows.length > data.locals && panelHeading("Globals"),
    ...rows.slice(data.locals),
  );
  node.scrollTop = scrolled;
}

/** @param {HTMLElement} node @param {any} data @param {Ask} ask */
export function drawStack(node, data, ask) {
  /** @type {[name: string, file: string, line: number][]} */
  const frames = data.stack;
  /** @type {string[]} */
  const stops = [
    ...data.breakpoints.map((/** @type {string[]} */ place) => place.join(":")),
    ...data.watched.map((/** @type {string} */ name) => `a change of ${name}`),
  ];
  node.tabIndex = 0;
  refill(
    node,
    panelHeading("Call stack"),
    ...frames.map(([name, file, line], index) =>
      html(
        "button",
        {
          type: "button",
          class: "km-call",
          "data-key": `frame ${index}`,
          "aria-current": String(index === data.frame),
          click: () => ask("frame", { index }),
        },
        html("b", {}, name),
        ` ${file}:${line}`,
      )
    ),
    stops.length > 0 && panelHeading("Stops at"),
    ...stops.map((text) => html("div", { class: "km-call" }, text)),
    stops.length > 0 && smallButton("clear all", "Clear all", () => ask("clear")),
  );
}

export class TileBox {
  /** @param {Ask} ask */
  constructor(ask) {
    this.ask = ask;
    this.cursor = 0;
    this.node = html("div", { class: "km-tiles" });
  }

  /** @param {Store[]} stores @param {Shown | null} tile */
  show(stores, tile) {
    this.node.hidden = !tile;
    if (!tile) return;
    const values = [...new Float64Array(bytesOf(tile.values).buffer)];
    const range = rangeOf(values);
    const readout = html("div", { class: "km-readout", "aria-live": "polite" });
    const mark = svg("rect", { width: 1, height: 1, class: "km-pointed" });
    const point = (/** @type {number} */ at) => {
      this.cursor = clamp(at, 0, values.length - 1);
      const [row, column] = [Math.floor(this.cursor / 32), this.cursor % 32];
      mark.setAttribute("transform", `translate(${column} ${row})`);
      const name = tile.isTile ? `${row}, ${column}` : this.cursor;
      refill(readout, `[${name}] = `, html("b", {}, exactly(values[this.cursor])));
    };
    const steps = [-1, 1, -32, 32].map((by, at) => [ARROWS[at], () => point(this.cursor + by)]);
    const picture = svg(
      "svg",
      {
        viewBox: "0 0 32 32",
        tabindex: 0,
        role: "img",
        "aria-label": "Its values. The arrow keys choose one",
        keydown: ownKeys(Object.fromEntries(steps)),
        pointermove: (/** @type {PointerEvent} */ event) => {
          const { x, y, width } = picture.getBoundingClientRect();
          const cell = (/** @type {number} */ at) => clamp(Math.floor(32 * at / width), 0, 31);
          point(32 * cell(event.clientY - y) + cell(event.clientX - x));
        },
      },
      svg("image", {
        href: heatImage(values, range),
        width: 32,
        height: Math.ceil(values.length / 32),
      }),
      mark,
    );
    point(this.cursor);
    const cut = tile.size > values.length && `The first ${values.length} of ${tile.size} values`;
    refill(
      this.node,
      panelHeading("Buffers and dest"),
      picture,
      html("div", {}, ...this.menus(stores, tile), readout, heatScale(range), cut),
    );
  }

  /** @param {Store[]} stores @param {Shown} tile */
  menus(stores, tile) {
    const { count, full } = stores.find(({ name }) => name === tile.store) ?? stores[0];
    const store = html(
      "select",
      {
        "aria-label": "Buffer",
        change: () => {
          const chosen = stores[store.selectedIndex];
          this.ask("tile", { store: chosen.name, index: chosen.full?.[0] ?? 0 });
        },
      },
      ...stores.map((one) =>
        html(
          "option",
          { selected: one.name === tile.store },
          one.full ? `${one.name}: ${one.full.length} of ${one.count} full` : one.name,
        )
      ),
    );
    const page = html(
      "select",
      {
        "aria-label": full ? "Page" : "Register",
        change: () => this.ask("tile", { store: tile.store, index: page.selectedIndex }),
      },
      ...upTo(count).map((index) => {
        const state = full?.[0] === index ? "front" : full?.includes(index) ? "full" : "not full";
        const name = full ? `page ${index}, ${state}` : `register ${index}`;
        return html("option", { selected: index === tile.index }, name);
      }),
    );
    return [store, page];
  }
}
