/** BufferView: one core as a pipeline, a step at a time. */
import { clamp, duration, grouped, html, refill, svg } from "./parts/dom.js";
import { describeFinding, failureTag } from "./parts/findings.js";
import { PageValues } from "./parts/formats.js";
import { ARROWS, defineView, iconButton } from "./parts/frame.js";
import { heatImage } from "./parts/heat.js";
import { Inspector, revealPage } from "./parts/inspector.js";
import { PAGE_STATES, Pipeline } from "./parts/pipeline.js";
import { MATH, PACK, READER, UNPACK, WRITER } from "./parts/pipeline_layout.js";
import { Player } from "./parts/player.js";
import { SourcePane } from "./parts/sources.js";

/** @typedef {Record<string, any>} Picture The state of each part, as `window.py` names them. */
/**
 * @typedef {object} Step
 * @property {number} time
 * @property {number | null} cpu
 * @property {string} [kind]
 * @property {string} sentence
 * @property {string[] | null} [route]
 * @property {Picture} changes
 */
/**
 * @typedef {object} Data
 * @property {string} program
 * @property {number} core
 * @property {number[]} cores
 * @property {number} first The number of `steps[0]`.
 * @property {number} total
 * @property {Step[]} steps
 * @property {string[]} cpus
 * @property {boolean} computes
 * @property {{index: number, label?: string, format: string, pages: number, pageBytes: number, address: number,
 *   per: number, fillers: number[], drainers: number[]}[]} buffers
 * @property {{name: string, label?: string, shape: number[], dtype: string, unit: string, pages: number,
 *   first: number, end: number, per: number, uses: [number, string][]}[]} tensors
 * @property {number} registers
 * @property {number} halves
 * @property {Record<string, string>} kernels
 * @property {Record<string, string>} sources
 * @property {Record<number, import("./parts/formats.js").StoredPage>} tiles
 * @property {import("./parts/findings.js").Finding[]} findings
 * @property {boolean} truncated
 * @property {boolean} running Whether the card can be stepped further.
 */

const PANES = { reader: [READER], compute: [UNPACK, MATH, PACK], writer: [WRITER] };
/** From this width the listings lie beside the picture, as in buffer_view.css. */
const SIDE_BY_SIDE = 1080;

class BufferView {
  /** @param {import("./parts/frame.js").Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** @type {Data} */
    this.data = frame.model.get("_data");
    /** @type {string | null} */
    this.chosen = null;
    this.shownStep = -1;
    /** @type {Map<number, string>} */
    this.thumbnails = new Map();
    /** @type {[SourcePane, number[]][]} */
    this.panes = [];
    this.pipeline = new Pipeline((page) => this.choose(page), (tile) => this.thumbnail(tile));
    this.player = new Player(frame, 900, (step) => frame.send("step", step));
    this.inspector = new Inspector();
    this.stage = html("div", { class: "km-stage" }, this.pipeline.node);
    this.sentence = html("span", { class: "km-sentence", "aria-live": "polite" });
    this.clock = html("span", { class: "km-clock" });
    this.findings = html("div", { class: "km-findings" });
    this.pageTitle = html("span");
    this.pageBody = html("div");
    const close = iconButton("close", "Close the page", () => this.choose(null));
    const pageHead = html("div", { class: "km-panel-head" }, this.pageTitle, close);
    this.pagePanel = html("div", { class: "km-panel" }, pageHead, this.pageBody);
    this.sources = html("div", { class: "km-sources" });
    const caption = html("div", { class: "km-caption" }, this.sentence, this.clock);
    this.screen = html(
      "div",
      { class: "km-screen" },
      html("div", {}, this.player.node, this.stage, caption),
      html("div", { class: "km-details" }, this.pagePanel, this.sources),
    );
    refill(frame.body, this.screen, this.findings, frame.legend);
    frame.explain("to a page", ["Tab"]);
    frame.explain("opens it", ["Enter", " "]);
    frame.explain("move in its values, once clicked", ARROWS);
    refill(frame.legend, ...this.pipeline.legend());

    frame.watch(["_data", "_alone"], () => this.load());
    frame.watch(["step", "_detail"], () => this.draw());
    frame.onResize(this.stage, () => this.draw());
    this.load();
  }

  load() {
    const { frame } = this;
    const data = this.data = frame.model.get("_data");
    this.thumbnails.clear();
    refill(this.findings);
    refill(
      frame.title,
      html("b", {}, data.program),
      ` on core ${data.core}`,
      failureTag(data.findings),
    );
    refill(frame.tools, frame.coreMenu(data.cores));
    this.panes = Object.entries(PANES).flatMap(([role, cpus]) => {
      const file = data.kernels[data.cpus[cpus[0]]];
      return file ? [[new SourcePane(role, file, data.sources), cpus]] : [];
    });
    this.sources.classList.toggle("km-no-compute", !data.computes && data.total > 0);
    refill(this.sources, ...this.panes.map(([pane]) => pane.node));
    this.player.follow(data.running);
    const last = data.first + data.steps.length - 1, partial = data.steps.length <= data.total;
    frame.setNotes(
      !data.total && !data.running && `Core ${data.core} took no command in this run.`,
      partial && `A long run: this holds steps ${grouped(data.first)} to ${grouped(last)} of ` +
          `${grouped(data.total)}. ${
            frame.live ? "Scrub to see the others" : "Seeing the others needs a kernel"
          }.`,
      data.running && frame.live && "The run is live: a step past the end advances the card.",
      data.truncated && "The trace reached its cap: later events or pages' contents are missing.",
    );
    refill(this.player.track, !(partial && frame.live) && this.drawLanes());
    this.draw();
  }

  /** Under the slider, a thin lane for each CPU: thick where it works, thin where it waits. */
  drawLanes() {
    const { steps } = this.data;
    const paths = { working: "", waiting: "", failed: "" };
    [READER, UNPACK, MATH, PACK, WRITER].forEach((cpu, lane) => {
      if (cpu >= UNPACK && !this.data.computes) return;
      let status = "idle";
      steps.forEach((step, at) => {
        status = step.changes[`cpu${cpu}`]?.[0] ?? status;
        if (status in paths) paths[/** @type {keyof paths} */ (status)] += `M${at} ${lane + 0.5}h1`;
      });
    });
    return svg(
      "svg",
      { viewBox: `0 0 ${Math.max(1, steps.length - 1)} 5`, preserveAspectRatio: "none" },
      ...Object.entries(paths).map(([status, d]) => svg("path", { d, "data-status": status })),
    );
  }

  /** @param {string | null} page */
  choose(page) {
    this.chosen = page === this.chosen ? null : page;
    if (!page) this.frame.node.focus({ preventScroll: true });
    this.draw();
    if (this.chosen) revealPage(this.pageBody);
  }

  /** The height for the picture: what the buttons, the caption and the lit lines leave. */
  get pictureHeight() {
    const { body, screenHeight } = this.frame;
    if (body.clientWidth < 580) return screenHeight - (this.data.computes ? 326 : 290);
    return screenHeight - (body.clientWidth < SIDE_BY_SIDE ? 270 : 100);
  }

  /** @param {number | null} tile */
  thumbnail(tile) {
    if (tile === null || !this.data.tiles[tile]) return null;
    if (!this.thumbnails.has(tile)) {
      this.thumbnails.set(tile, heatImage(new PageValues(this.data.tiles[tile]).values));
    }
    return this.thumbnails.get(tile) ?? null;
  }

  draw() {
    const { data, frame } = this;
    const last = data.first + data.steps.length - 1, wanted = frame.model.get("step");
    const number = clamp(wanted, data.first, last);
    const steps = data.steps.slice(0, number - data.first + 1), step = steps[steps.length - 1];
    /** @type {Picture} */
    const picture = Object.assign({}, ...steps.map(({ changes }) => changes));
    this.screen.style.setProperty("--km-screen", `${frame.screenHeight}px`);
    this.pipeline.draw(data, picture, step, this.chosen, {
      width: this.stage.clientWidth || 760,
      height: this.pictureHeight,
      large: frame.fullSize,
    });
    if (number === this.shownStep + 1) this.pipeline.animate(step, this.player.stepMilliseconds);
    this.shownStep = number;

    if (frame.live) this.player.show(wanted, 0, data.total, step.sentence);
    else this.player.show(number, data.first, last, step.sentence);
    const invitation = !number && (data.total || data.running);
    this.sentence.textContent = step.sentence + (invitation ? " Press Play, or step." : "");
    refill(
      this.clock,
      html("span", {}, `step ${grouped(number)} of ${grouped(data.total)}`),
      number > 0 && html("span", {}, `${duration(step.time)}, ${this.frame.timeKind}`),
    );
    // An error ends the run, so it belongs to the last step. A warning holds throughout.
    const findings = data.findings.filter((one) =>
      number === data.total || one.severity !== "error"
    );
    if (findings.length !== this.findings.childElementCount) {
      const described = findings.map((one) => describeFinding(one, (each) => this.goTo(each)));
      refill(this.findings, ...described);
    }
    const blamed = findings.flatMap(({ place, accesses }) =>
      accesses?.map((each, access) => ({ place: each.place, access })) ?? [{ place }]
    );
    const atMistake = number === data.total ||
      findings.some(({ accesses }) => accesses?.some((each) => each.step === number));
    this.drawPage(picture);
    for (const [pane, cpus] of this.panes) {
      const markers = cpus.map((cpu) => {
        const [status, , place] = picture[`cpu${cpu}`];
        return { name: data.cpus[cpu], status, place, acts: cpu === step.cpu };
      });
      pane.show(cpus[0] === UNPACK && !data.computes ? [] : markers, blamed, atMistake);
    }
  }

  /** @param {import("./parts/findings.js").RaceAccess} access */
  goTo({ core, step }) {
    const { frame } = this;
    const button = (/** @type {string} */ text, /** @type {() => void} */ click) =>
      html("button", { type: "button", class: "km-button", click }, text);
    if (step !== undefined) return button(`Step ${grouped(step)}`, () => frame.send("step", step));
    return core !== null && frame.live && button(`Core ${core}`, () => frame.send("core", core));
  }

  /** @param {Picture} picture */
  drawPage(picture) {
    const [index, cell] = this.chosen?.match(/\d+/g)?.map(Number) ?? [];
    const buffer = this.data.buffers.find((buffer) => buffer.index === index);
    this.pagePanel.hidden = !buffer;
    if (!buffer) return;
    const state = PAGE_STATES[picture[`buffer${index}`][0][cell]];
    const [origin, tile] = picture[`page${index}.${cell}`];
    const page = cell * buffer.per, address = buffer.address + page * buffer.pageBytes;
    const stored = tile === null ? null : this.data.tiles[tile] ?? this.frame.detail(tile);
    const isFull = state === "ready" || state === "being read";
    refill(
      this.pageTitle,
      html("b", {}, `Page ${page} of buffer ${index}`),
      ` is ${state}${stored && !isFull ? ", and still holds its old bytes" : ""}.`,
      origin && origin.replace(/(\D+)(\d+)/, " From page $2 of tensor $1."),
      html("span", { class: "km-aside" }, ` ${buffer.format} at 0x${address.toString(16)}`),
      buffer.pageBytes > 4096 && html("span", { class: "km-aside" }, ", its first 4,096 bytes"),
    );
    if (stored?.bytes) {
      if (!this.inspector.node.parentNode) refill(this.pageBody, this.inspector.node);
      return this.inspector.show({ page: new PageValues(stored) });
    }
    let why = "Its contents are recorded when it is pushed. Step on to see them.";
    if (tile !== null) {
      why = this.frame.live
        ? "Fetching it…"
        : "Only some of the run's tiles are held here. Seeing this one needs a kernel.";
    } else if (isFull) {
      why = "Its contents were not kept. session.load(program, trace=N) keeps them for N commands.";
    }
    refill(this.pageBody, html("div", { class: "km-aside" }, why));
  }
}

export default defineView("BufferView", (frame) => new BufferView(frame));
