/** TileView: a tensor as the card stores it. */
import { CHIP } from "./parts/chip.js";
import { clamp, html, rect, refill } from "./parts/dom.js";
import { briefly, PageValues } from "./parts/formats.js";
import { ARROWS, defineView, focusOn, legendEntry } from "./parts/frame.js";
import { heatScale } from "./parts/heat.js";
import { Inspector, revealPage } from "./parts/inspector.js";
import { errorColour, TensorMap } from "./parts/tensor_map.js";
import { HistoryPane } from "./tile_history.js";

/** @typedef {import("./parts/formats.js").StoredPage & {expected?: Record<number, string>}} Piece */
/**
 * @typedef {object} TensorData
 * @property {number[]} shape
 * @property {number[]} givenShape The shape before padding.
 * @property {string} format
 * @property {string} [name]
 * @property {boolean} tiled
 * @property {number} pages
 * @property {number | null} address
 * @property {boolean} inDram
 * @property {string} sentence
 * @property {Record<number, number>} wrongPages
 * @property {Record<number, Piece>} pieces
 * @property {[number, number]} block The rows and columns that one level stands for.
 * @property {import("./parts/heat.js").Range} range
 * @property {string} levels
 * @property {string} [errors]
 * @property {number} [largest]
 */

const PIECE = 1024;

class TileView {
  /** @param {import("./parts/frame.js").Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** @type {TensorData} */
    const data = this.data = frame.model.get("_data");
    /** Whether a page was clicked, and its values are yet to get the focus. */
    this.entering = false;
    this.map = new TensorMap(data, (page, at) => {
      frame.model.set("_cursor", at);
      frame.send("page", page);
      this.entering = true;
      this.drawPage();
    });
    this.inspector = new Inspector((at) => frame.send("_cursor", this.part * PIECE + at));
    const toggle = () => frame.send("memory_order", !frame.model.get("memory_order"));
    this.order = html(
      "button",
      { type: "button", class: "km-button", click: toggle },
      "Memory order",
    );
    this.stage = html("div", { class: "km-stage" }, this.map.node);
    this.pageTitle = html("span", { "aria-live": "polite" });
    this.pageBody = html("div");
    const head = html("div", { class: "km-panel-head" }, this.pageTitle);
    refill(
      frame.title,
      data.name && `${data.name}: `,
      html("b", {}, data.givenShape.join(" × ")),
      ` ${data.format}`,
    );
    refill(frame.tools, data.inDram && this.order);
    refill(
      frame.body,
      html(
        "div",
        {},
        this.stage,
        frame.legend,
        html("div", { class: "km-caption" }, html("span", { class: "km-sentence" }, data.sentence)),
      ),
      html("div", { class: "km-panel" }, head, this.pageBody),
      new HistoryPane(frame).node,
    );
    this.drawLegend();

    const move = (/** @type {() => number} */ by) => () =>
      frame.send("page", clamp(frame.model.get("page") + by(), 0, data.pages - 1));
    frame.bind("choose a page", {
      ArrowLeft: move(() => -1),
      ArrowRight: move(() => 1),
      ArrowUp: move(() => -this.map.across),
      ArrowDown: move(() => this.map.across),
    });
    frame.explain("move in a clicked page", ARROWS);
    if (data.inDram) frame.bind("memory order", { m: toggle });
    frame.watch(["memory_order"], () => this.draw());
    frame.watch(["page", "_cursor", "_detail", "_alone"], () => this.drawPage());
    frame.onResize(this.stage, () => this.draw());
    this.draw();
  }

  /** Which piece of a long row the cursor is in. */
  get part() {
    return Math.floor(this.frame.model.get("_cursor") / PIECE);
  }

  drawLegend() {
    const { range, errors, largest, shape, givenShape } = this.data;
    const swatch = (/** @type {string} */ fill) => {
      const square = rect({ x: 2, y: 2, width: 14, height: 14 }, "km-part", 2);
      square.style.fill = fill;
      return square;
    };
    const size = largest ? `, by up to ${briefly(largest)}` : "";
    refill(
      this.frame.legend,
      heatScale(range),
      shape.slice(-2).join() !== givenShape.slice(-2).join() &&
        legendEntry("padding", swatch(this.map.padding.fill)),
      errors && legendEntry("as expected", swatch("#ccc")),
      errors && legendEntry(`differs (×)${size}`, swatch(`rgb(${errorColour(6)})`)),
      this.map.levels.includes(254) && legendEntry("NaN or infinite", swatch("#d55e00")),
    );
  }

  draw() {
    const { frame, data } = this;
    const memoryOrder = data.inDram && frame.model.get("memory_order");
    this.order.ariaPressed = String(memoryOrder);
    const width = this.stage.clientWidth || 760;
    // The legend, the caption and the chosen page are on screen with the map.
    const rest = frame.body.clientWidth > width
      ? 110
      : width < 480
      ? 400
      : innerHeight < 860
      ? 340
      : 420;
    this.map.draw(
      memoryOrder,
      width,
      clamp(frame.screenHeight - rest, 100, frame.fullSize ? 900 : 300),
    );
    const [rows, columns] = data.block;
    frame.setNotes(
      memoryOrder && data.tiled && "Each page is drawn as it is stored: faces 0 to 3, one by one.",
      rows * columns > 1 && `Summarised: a point of the map is the mean of ${rows} × ${columns} ` +
          "values. The page's values are exact.",
    );
    this.drawPage();
  }

  drawPage() {
    const { data, frame, part } = this, { paging } = this.map;
    const page = frame.model.get("page"), skipped = part * PIECE;
    const number = data.tiled ? page : page * Math.ceil(paging.columns / PIECE) + part;
    /** @type {Piece | null} */
    const piece = data.pieces[number] ?? frame.detail(number);
    const wrong = data.wrongPages[page];
    this.map.mark(page);
    refill(
      this.pageTitle,
      html("b", {}, `${data.tiled ? "Tile" : "Row"} ${page}`),
      wrong > 0 && `: ${wrong} ${wrong === 1 ? "value differs" : "values differ"}`,
      html("span", { class: "km-aside" }, " · click the map to choose another"),
    );
    if (!piece?.bytes) {
      const why = "Only some of the tensor is held here. Seeing this part needs a kernel.";
      this.entering &&= frame.live;
      if (this.pageBody.matches(":focus-within")) focusOn(this.map.node);
      return refill(
        this.pageBody,
        html("div", { class: "km-aside" }, frame.live ? "Fetching it…" : why),
      );
    }
    if (!this.inspector.node.parentNode) refill(this.pageBody, this.inspector.node);
    const values = new PageValues(piece), [row, column] = paging.position(page, skipped);
    const isPadding = (/** @type {number} */ at) => paging.isPadding(page, skipped + at);
    this.inspector.at = frame.model.get("_cursor") % PIECE;
    this.inspector.show({
      page: values,
      range: data.range,
      corner: [row, column],
      mark: (at) => piece.expected?.[at] ? "differs" : isPadding(at) ? "padding" : null,
      facts: (at) => {
        const expected = piece.expected?.[at];
        const difference = values.values[at] - Number(expected?.replace("inf", "Infinity"));
        return [
          expected && ["expected", expected],
          expected && ["off by", briefly(difference)],
          isPadding(at) && ["it is", "padding"],
          ["page", String(page)],
          data.inDram && ["DRAM bank", String(page % CHIP.banks)],
        ].filter((fact) => Array.isArray(fact)).map(([name, value]) => [name, value]);
      },
    });
    if (this.entering) {
      this.entering = false;
      this.inspector.focus();
      revealPage(this.pageBody);
    }
  }
}

export default defineView("TileView", (frame) => new TileView(frame));
