/** CoverageView: a CTA's regions, its warp's lanes, or the grid filling slice by slice. */
import { clamp, grouped, html, rect, refill, svg, upTo } from "./parts/dom.js";
import { defineView, legendEntry, stripes } from "./parts/frame.js";
import { drawShared, drawTensor, drawThreads, overhangOf } from "./parts/coverage_parts.js";
import { busyThreads, drawLanes, isAllMasked, product } from "./parts/lanes.js";
import { Planes } from "./parts/planes.js";
import { Player } from "./parts/player.js";
import { colouredLines, listing, showLitLines } from "./parts/sources.js";

/** @typedef {import("./parts/lanes.js").Access} Access */
/** @typedef {{site: number, accesses: Access[], tiles: string, lanes: string, number?: number}} Step */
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
/** Heights for a tensor. The first with which the whole view is on screen is used. */
const TENSOR_HEIGHTS = [440, 300, 220, 170, 130, 100, 76, 56, 40];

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

    this.player = new Player(frame, 700, (step) => frame.send("step", step));
    frame.bind("choose a CTA", {
      ArrowUp: () => this.choose(this.cta - 1),
      ArrowDown: () => this.choose(this.cta + 1),
    });
    frame.bind("all CTAs", { a: () => frame.send("all_ctas", !frame.model.get("all_ctas")) });
    this.modes = Object.entries(MODES).map(([mode, name]) => {
      const click = () => this.setMode(mode);
      frame.bind(mode, { [mode[0]]: click });
      return html("button", { type: "button", class: "km-button", "data-mode": mode, click }, name);
    });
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
    this.lines = refill(listing("The kernel's source"), ...colouredLines(data.source, 1));
    this.grid = html("div", { class: "km-grid" });
    this.memory = html("div", {
      class: "km-memory",
      tabindex: 0,
      role: "group",
      "aria-label": "Memory",
    });
    /** It only shrinks, so that the picture keeps its size from step to step. */
    this.tensorHeight = Infinity;
    this.sentence = html("div", { class: "km-sentence", "aria-live": "polite" });
    this.clock = html("div", { class: "km-clock" });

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
    this.screen = html(
      "div",
      { class: "km-screen" },
      this.player.node,
      html(
        "div",
        { class: "km-top" },
        html("div", { class: "km-source" }, this.lines),
        section("Grid", "", this.grid, chooser),
      ),
      this.memory,
      html("div", { class: "km-caption" }, this.sentence, this.clock),
    );
    refill(
      frame.body,
      this.screen,
      frame.legend,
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
    const refit = () => {
      this.tensorHeight = Infinity;
      this.draw();
    };
    frame.watch(["cta", "all_ctas", "step", "_detail", "_alone"], () => this.draw());
    frame.watch(["mode"], refit);
    frame.onResize(frame.body, refit);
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
    const absent = frame.live ? "…" : "This page does not hold that CTA. Seeing it needs a kernel.";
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
      step &&
        html(
          "span",
          {},
          step.number ? `step ${grouped(step.number + 1)}` : `step ${at + 1} of ${last + 1}`,
        ),
      step && html("span", {}, `line ${line}`),
    );
    this.player.show(at, 0, last, sentence);
    this.screen.style.maxHeight = `${frame.screenHeight}px`;
    this.drawGrid(at);
    this.lightLine(line);
    const width = Math.max(200, frame.body.clientWidth - 22);
    const tallest = Math.min(this.tensorHeight, frame.fullSize ? 440 : 220);
    for (this.tensorHeight of TENSOR_HEIGHTS.filter((height) => height <= tallest)) {
      refill(
        this.memory,
        mode === "lanes" ? this.lanes(step, width) : this.tensors(steps ?? [], at, width),
        mode === "tiles" && this.inside(step, at, width),
      );
      if (this.memory.scrollHeight <= this.memory.clientHeight) break;
    }
    this.drawLegend();
    const blocks = data.tensors.some(({ map }) => product(map.block) > 1);
    frame.setNotes(
      !data.complete && mode === "tiles" && this.showsAll &&
        "This launch is large, so each box is drawn round all CTAs' regions.",
      data.cut > 0 && `Only the first ${data.cut} steps of a CTA are shown, and that of a mistake.`,
      blocks && mode !== "lanes" &&
        "A large tensor is marked in blocks: one element that is never or twice stored marks its block.",
      Boolean(this.screen.querySelector(".km-never-few, .km-twice-few")) &&
        "A solid mark stands for elements that are never or twice stored, and too few to stripe.",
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
    });
    showLitLines(this.lines, this.lines.children[(line ?? 0) - 1]);
  }

  /** @param {number} at */
  drawGrid(at) {
    const { gridMap, grid: [across, down] } = this.data;
    const frames = gridMap.frames ?? [];
    const { body, screenHeight } = this.frame;
    const height = screenHeight > 680 ? 130 : body.clientWidth < 560 ? 44 : 72;
    const room = { width: Math.max(100, this.grid.clientWidth), height, cell: 26 };
    const planes = new Planes(gridMap, room, undefined, "z = ");
    const bySlice = this.mode === "slices";
    planes.cells((cell) => frames[cell] && (!bySlice || frames[cell] < at), "km-ran");
    planes.cells(
      (cell) => frames[cell] && this.showsAll && (!bySlice || frames[cell] === at),
      "km-chosen",
    );
    planes.mistakes((cell) => !frames[cell], "never", this.fills.never);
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
    const abreast = clamp(Math.floor(width / 140), 1, Math.max(1, matrices));
    const large = this.frame.fullSize ? 2 : 1;
    const rooms = tensors.map(({ map: { size: [planes, rows] } }) => {
      const share = planes === 1 && rows > 1 ? abreast : 1;
      return { width: (width + 14) / share - 15, height: this.tensorHeight, cell: 22 * large };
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
    // A store sets the threads' work. Without one, it is the last read that is not all masked.
    const access = own?.accesses.findLast((each) => each.stores || !isAllMasked(each)) ??
      own?.accesses.at(-1);
    const busy = access
      ? busyThreads(access, this.data.tensors[access.tensor], threads)
      : new Set(upTo(Math.min(threads, own ? sites[own.site].elements : 0)));
    const each = (width - 28) / 2, narrow = width < 520;
    const whose = this.showsAll ? `CTA ${this.cta}'s ` : "";
    return html(
      "div",
      { class: "km-inside" },
      section(
        narrow ? "Shared" : "Shared memory",
        `${grouped(used)} bytes${narrow ? "" : " of 48 KB"}`,
        drawShared(tiles, sharedBytes, each),
      ),
      section(
        "Threads",
        narrow
          ? whose + threads
          : `${whose}${threads}, in warps of 32${at ? ", after a barrier" : ""}`,
        drawThreads(threads, busy, each),
      ),
    );
  }

  /** @param {Step | undefined} step @param {number} width */
  lanes(step, width) {
    const drawn = (step?.accesses ?? []).map((access) =>
      drawLanes(
        access,
        this.data.tensors[access.tensor],
        width,
        clamp(this.tensorHeight / 5, 10, 34),
      )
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
