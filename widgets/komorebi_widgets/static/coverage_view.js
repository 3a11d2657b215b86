/** CoverageView: a CTA's regions, its warp's lanes, or the grid filling slice by slice. */
import { clamp, grouped, html, rect, refill, svg } from "./parts/dom.js";
import { defineView, legendEntry, stripes } from "./parts/frame.js";
import { drawShared, drawTensor, drawThreads, overhangOf } from "./parts/coverage_parts.js";
import { drawLanes, product } from "./parts/lanes.js";
import { Planes } from "./parts/planes.js";
import { Player } from "./parts/player.js";
import { colouredLines } from "./parts/sources.js";

/** @typedef {import("./parts/lanes.js").Access} Access */
/** @typedef {{site: number, accesses: Access[], tiles: string, lanes: string}} Step */
/**
 * @typedef {object} CoverageData
 * @property {string} name
 * @property {string} source
 * @property {number} threads
 * @property {number} sharedBytes
 * @property {number[]} grid
 * @property {import("./parts/planes.js").CellMap} gridMap
 * @property {import("./parts/lanes.js").Tensor[]} tensors
 * @property {Record<number, {line: number, elements: number, tiles: [string, number, number][]}>} sites
 * @property {Record<number, Step[]>} ctas
 * @property {boolean} complete Whether `ctas` has every CTA that took a step.
 * @property {Step[]} all
 * @property {string[]} frames
 * @property {{line: number, error: boolean, text: string}[]} findings
 * @property {number} cut The steps kept of a CTA, or 0 if none has more.
 */

const MODES = { tiles: "Tiles", lanes: "Lanes", slices: "Slices" };

/** @param {string} heading @param {string} aside @param {import("./parts/dom.js").Child[]} children */
function section(heading, aside, ...children) {
  const head = html("div", { class: "km-section-head" }, html("b", {}, heading), aside);
  return html(
    "div",
    { class: "km-section" },
    head,
    html("div", { class: "km-pieces" }, ...children),
  );
}

class Coverage {
  /** @param {import("./parts/frame.js").Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** @type {CoverageData} */
    const data = this.data = frame.model.get("_data");
    const patterns = [stripes("read"), stripes("never"), stripes("twice")];
    patterns[1].pattern.setAttribute("patternTransform", "rotate(90)");
    patterns[2].pattern.setAttribute("patternTransform", "rotate(-45)");
    this.fills = { read: patterns[0].fill, never: patterns[1].fill, twice: patterns[2].fill };
    const everything = data.all.flatMap((step) => step.accesses);
    this.overhangs = data.tensors.map((tensor, number) =>
      overhangOf(tensor, everything.filter((access) => access.tensor === number))
    );

    this.modes = Object.entries(MODES).map(([mode, name]) => {
      const click = frame.keys[mode[0]] = () => this.setMode(mode);
      return html("button", { type: "button", class: "km-button", "data-mode": mode, click }, name);
    });
    frame.keys.a = () => frame.send("all_ctas", !frame.model.get("all_ctas"));
    frame.keys.ArrowUp = () => this.choose(this.cta - 1);
    frame.keys.ArrowDown = () => this.choose(this.cta + 1);
    this.allButton = html(
      "button",
      { type: "button", class: "km-button", click: frame.keys.a },
      "All CTAs",
    );
    /** @type {HTMLInputElement} */
    this.number = html("input", {
      type: "number",
      min: 0,
      max: product(data.grid) - 1,
      change: () => this.choose(Math.round(this.number.valueAsNumber) || 0),
      keydown: (/** @type {Event} */ event) => event.stopPropagation(),
    });
    this.lines = html("div", { class: "km-lines" }, ...colouredLines(data.source, 1));
    this.grid = html("div", { class: "km-grid" });
    this.memory = html("div", { class: "km-memory" });
    this.sentence = html("div", { class: "km-sentence", "aria-live": "polite" });
    this.clock = html("div", { class: "km-clock" });
    this.player = new Player(frame, 700, (step) => frame.send("step", step));

    const chooser = html(
      "div",
      { class: "km-chooser" },
      html("label", {}, "CTA ", this.number),
      this.allButton,
    );
    refill(
      frame.title,
      html("b", {}, data.name),
      ` on ${data.grid.map(grouped).join("\u00a0×\u00a0")} CTAs`,
    );
    refill(frame.tools, ...this.modes);
    refill(
      frame.body,
      html(
        "div",
        { class: "km-top" },
        html("div", { class: "km-source" }, this.lines),
        section("Grid", "", this.grid, chooser),
      ),
      this.memory,
      html("div", { class: "km-caption" }, this.sentence, this.clock),
      this.player.node,
      ...data.findings.map(({ line, error, text }) =>
        html(
          "div",
          { class: "km-finding", "data-severity": error ? "error" : "warning" },
          html("b", {}, `${error ? "Error" : "Warning"}, line ${line}. `),
          text,
        )
      ),
      svg("svg", { width: 0, height: 0 }, ...patterns.map(({ pattern }) => pattern)),
    );
    frame.watch(["cta", "all_ctas", "mode", "step", "_detail", "_alone"], () => this.draw());
    frame.onResize(frame.body, () => this.draw());
    this.draw();
  }

  get cta() {
    return this.frame.model.get("cta");
  }

  /** @returns {keyof MODES} */
  get mode() {
    return this.frame.model.get("mode");
  }

  get showsAll() {
    return this.mode === "slices" || (this.mode === "tiles" && this.frame.model.get("all_ctas"));
  }

  /** The chosen CTA's, or null while only a kernel has them. @returns {Step[] | null} */
  get ownSteps() {
    const held = this.data.ctas[this.cta] ?? (this.data.complete ? [] : null);
    return held ?? this.frame.detail(this.cta)?.steps ?? null;
  }

  /** @param {string} mode */
  setMode(mode) {
    const recount = (mode === "slices") !== (this.mode === "slices");
    this.player.pause();
    this.frame.send("mode", mode);
    if (recount) this.frame.send("step", mode === "slices" ? this.data.frames.length - 1 : 0);
  }

  /** @param {number} cta */
  choose(cta) {
    if (this.mode === "slices") this.setMode("tiles");
    this.frame.send("all_ctas", false);
    this.frame.send("cta", clamp(cta, 0, product(this.data.grid) - 1));
  }

  draw() {
    const { data, frame, mode } = this;
    const steps = this.showsAll ? data.all : this.ownSteps;
    const last = Math.max(0, (mode === "slices" ? data.frames : steps ?? []).length - 1);
    const at = Math.min(frame.model.get("step"), last);
    const step = mode === "slices" ? undefined : steps?.[at];
    const absent = frame.live ? "…" : "This page does not hold that CTA. A running kernel has it.";
    const sentence = mode === "slices"
      ? data.frames[at]
      : step?.[mode] ?? (steps ? "This CTA took no step." : absent);
    const line = step && data.sites[step.site].line;

    for (const button of this.modes) button.ariaPressed = String(button.dataset.mode === mode);
    this.allButton.ariaPressed = String(this.showsAll);
    this.allButton.disabled = mode !== "tiles";
    this.number.value = this.cta;
    this.sentence.textContent = sentence;
    refill(
      this.clock,
      step && html("span", {}, `step ${at + 1} of ${last + 1}`),
      step && html("span", {}, `line ${line}`),
    );
    this.player.show(at, 0, last, sentence);
    this.lightLine(line);
    this.drawGrid(at);
    const width = Math.max(200, frame.body.clientWidth - 22);
    refill(
      this.memory,
      mode === "lanes" ? this.lanes(step, width) : this.tensors(steps ?? [], at, width),
      mode === "tiles" && this.inside(step, at, width),
    );
    this.drawLegend();
    const blocks = data.tensors.some(({ map }) => product(map.block) > 1);
    frame.setNotes(
      !data.complete && mode === "tiles" && this.showsAll &&
        "This launch is large, so each box is drawn round all CTAs' regions.",
      data.cut > 0 && `Only the first ${data.cut} steps of a CTA are shown.`,
      blocks && mode !== "lanes" &&
        "A large tensor is marked in blocks: one element that is never or twice stored marks its block.",
    );
  }

  /** @param {number | undefined} line */
  lightLine(line) {
    [...this.lines.children].forEach((row, index) => {
      const blamed = this.data.findings.some((each) => each.line === index + 1);
      row.removeAttribute("data-status");
      if (blamed || index + 1 === line) {
        row.setAttribute("data-status", blamed ? "failed" : "working");
      }
      if (index + 1 !== line || !(row instanceof HTMLElement)) return;
      this.lines.scrollTop = row.offsetTop - this.lines.clientHeight / 2;
    });
  }

  /** @param {number} at */
  drawGrid(at) {
    const { gridMap, grid: [across, down] } = this.data;
    const frames = gridMap.frames ?? [];
    const room = { width: Math.max(120, this.grid.clientWidth), height: 130, cell: 26 };
    const planes = new Planes(gridMap, room, undefined, "z = ");
    const bySlice = this.mode === "slices";
    planes.cells((cell) => frames[cell] && (!bySlice || frames[cell] < at), "km-ran");
    planes.cells(
      (cell) => frames[cell] && this.showsAll && (!bySlice || frames[cell] === at),
      "km-chosen",
    );
    planes.cells((cell) => !frames[cell], "km-never", this.fills.never);
    if (!this.showsAll) {
      const [x, y] = [this.cta % across, Math.floor(this.cta / across) % down];
      const panel = Math.floor(this.cta / across / down / gridMap.block[0]);
      planes.node.append(rect(planes.box(panel, y, x, y + 1, x + 1), "km-chosen"));
    }
    planes.rule();
    planes.node.addEventListener("click", (event) => {
      const [z, y, x] = planes.indexAt(event);
      this.choose((z * down + y) * across + x);
    });
    refill(this.grid, planes.node);
  }

  /** @param {Step[]} steps @param {number} at @param {number} width */
  tensors(steps, at, width) {
    const { tensors, ctas, complete } = this.data;
    const bySlice = this.mode === "slices";
    const lists = bySlice ? [] : this.showsAll && complete ? Object.values(ctas) : [steps];
    const earlier = lists.flatMap((list) => list.slice(0, at).flatMap((step) => step.accesses));
    const now = lists.flatMap((list) => list[at]?.accesses ?? []);
    const matrices = tensors.filter(({ map }) => map.size[0] === 1 && map.size[1] > 1).length;
    const abreast = clamp(Math.floor(width / 160), 1, Math.max(1, matrices));
    const large = this.frame.fullSize ? 2 : 1;
    const rooms = tensors.map(({ map: { size: [planes, rows] } }) => {
      const share = planes === 1 && rows > 1 ? abreast : 1;
      return { width: (width + 14) / share - 15, height: 220 * large, cell: 22 * large };
    });
    // Tensors share a scale, unless that would make one far smaller than it could be.
    const scales = tensors.map(({ map }, n) => new Planes(map, rooms[n], this.overhangs[n]).sx);
    const drawn = tensors.map((tensor, number) => {
      if (bySlice && !tensor.map.frames) return null;
      const cell = Math.min(...scales.filter((scale) => scale > scales[number] / 2));
      const room = tensor.map.size[1] > 1 && cell > 2 ? { ...rooms[number], cell } : rooms[number];
      const shown = {
        earlier: earlier.filter((access) => access.tensor === number && access.stores),
        now: now.filter((access) => access.tensor === number),
        frame: bySlice ? at : null,
      };
      return drawTensor(tensor, room, this.overhangs[number], shown, this.fills);
    });
    return section("Global memory", "", ...drawn);
  }

  /** One CTA's shared memory and threads. @param {Step | undefined} step */
  inside(step, at = 0, width = 0) {
    const { sites, sharedBytes, threads } = this.data;
    const own = this.showsAll ? this.ownSteps?.[at] : step;
    const tiles = step ? sites[step.site].tiles : [];
    const used = tiles.reduce((sum, [, , bytes]) => sum + bytes, 0);
    const access = own?.accesses.at(-1);
    const busy = access ? product(access.shape) / access.width : own ? sites[own.site].elements : 0;
    const each = width >= 520 ? (width - 30) / 2 : width;
    const whose = this.showsAll ? `CTA ${this.cta}'s ` : "";
    return html(
      "div",
      { class: "km-inside" },
      section(
        "Shared memory",
        `${grouped(used)} bytes of 48 KB`,
        drawShared(tiles, sharedBytes, each),
      ),
      section(
        "Threads",
        `${whose}${threads}, in warps of 32${at ? ", after a barrier" : ""}`,
        drawThreads(threads, busy, each),
      ),
    );
  }

  /** @param {Step | undefined} step @param {number} width */
  lanes(step, width) {
    const drawn = (step?.accesses ?? []).map((access) =>
      drawLanes(access, this.data.tensors[access.tensor], width)
    );
    return section(
      "Warp 0",
      "its lanes in the first pass, and the 128-byte lines under them",
      ...drawn,
    );
  }

  drawLegend() {
    /** @param {string} text @param {string} classes */
    const entry = (text, classes, fill = "") => {
      const swatch = rect({ x: 2, y: 2, width: 14, height: 14 }, "", 2);
      swatch.style.fill = fill;
      return legendEntry(text, svg("g", { class: `km-key-${classes}` }, swatch));
    };
    const marks = [
      entry("never stored", "never", this.fills.never),
      entry("stored twice", "twice", this.fills.twice),
    ];
    const stored = [entry("stored now", "storing"), entry("stored so far", "stored")];
    /** @param {string} name @param {HTMLElement[]} members */
    const group = (name, ...members) => html("span", {}, html("b", {}, name), ...members);
    const entries = {
      tiles: () => [
        group("Global", entry("read", "read", this.fills.read), ...stored, ...marks),
        group("Shared", entry("live tile", "tile")),
        group("Threads", entry("busy", "busy")),
        group("Waste", entry("masked", "masked")),
      ],
      lanes: () => [
        group("Global", entry("bytes read", "bytes"), entry("bytes stored", "storing")),
        group("Lanes", entry("busy", "busy")),
        group("Waste", entry("masked lane, or extra line", "masked")),
      ],
      slices: () => [
        group("Grid", entry("this slice", "chosen"), entry("earlier slices", "ran")),
        group("Global", ...stored, ...marks),
      ],
    };
    refill(this.frame.legend, ...entries[this.mode]());
  }
}

export default defineView("CoverageView", (frame) => void new Coverage(frame));
