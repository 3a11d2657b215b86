/** Timeline: a lane for each CPU, working or waiting. */
import { CHIP } from "./parts/chip.js";
import { clamp, duration, html, label, rect, refill, svg, upTo } from "./parts/dom.js";
import { accessMark, describeFinding, failureTag } from "./parts/findings.js";
import {
  ARROWS,
  defineView,
  focusOn,
  iconButton,
  legendEntry,
  ownKeys,
  stripes,
} from "./parts/frame.js";
import { messageMark, noteRows } from "./timeline_notes.js";

/**
 * @typedef {object} Stretches
 * @property {[cluster: number, core: number]} [x280]
 * @property {number} busy Per cent.
 * @property {[style: string, text: string][]} activities
 * @property {[start: number, cycles: number, activity: number, line: string][]} [stretches]
 * @property {number[][]} [shares] By activity and bin, in per cent, where stretches are too many.
 * @property {[number, number]} [span] What the bins cover.
 */
/** @typedef {Stretches & import("./timeline_notes.js").Notes} Lane */
/**
 * @typedef {object} Run
 * @property {string} program
 * @property {string} [label]
 * @property {number} [core] If the runs are the two cores of a race.
 * @property {string} sentence
 * @property {boolean} truncated
 * @property {Lane[]} lanes
 */
/**
 * @typedef {object} TimelineData
 * @property {number} core
 * @property {number[]} cores
 * @property {number} cycles
 * @property {Run[]} runs
 * @property {import("./parts/findings.js").Finding[]} [findings] The marked race, then the others.
 * @property {{core: number | null, cpu: string, time: number}[]} [marks] A race's two accesses.
 */

const STYLES = {
  working: "working",
  own: "waits for its transfers",
  data: "waits for data",
  room: "waits for room",
  other: "waits for another CPU",
};
/** Each style has its own height too, so that none is told by colour alone. */
const BAR_HEIGHTS = { working: 20, own: 20, data: 8, room: 12, other: 2 };
const [LANE_HEIGHT, NAMES_WIDTH, BUSY_WIDTH, AXIS_HEIGHT] = [26, 62, 40, 20];
const HINT = "Times are modelled. Point at a bar to read it. Drag across the lanes to zoom in.";

/** @param {Run[]} runs @param {number} number */
function nameOf(runs, number) {
  const { label, program } = runs[number];
  if (label !== undefined) return label;
  if (runs[0].program === runs[1].program) return ["First run", "Second run"][number];
  return `${number + 1}. ${program}`;
}

/** Each lane, followed by the rows of its notes. @param {Lane[]} lanes */
function rowsOf(lanes) {
  return lanes.flatMap((lane) => [null, ...noteRows(lane)].map((notes) => ({ lane, notes })));
}

/** The CPU as a finding names it. @param {Lane} lane */
function cpuOf({ cpu, x280 }) {
  return x280 ? `cluster ${x280[0]}, X280 core ${x280[1]}` : cpu;
}

/** @param {Element} bar */
function startOf(bar) {
  return Number(bar.getAttribute("data-start"));
}

/** A lane's bar at this time, or the nearest. @param {Element | undefined} lane @param {number} time */
function barAt(lane, time) {
  const bars = [...lane?.querySelectorAll("[data-start]") ?? []];
  return bars.findLast((bar) => startOf(bar) <= time) ?? bars[0];
}

class Timeline {
  /** @param {import("./parts/frame.js").Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.patterns = { own: stripes("own"), room: stripes("room") };
    const keydown = ownKeys({
      ArrowLeft: () => this.focusAlong(-1),
      ArrowRight: () => this.focusAlong(1),
      ArrowUp: () => this.focusAcross(-1),
      ArrowDown: () => this.focusAcross(1),
    });
    this.runs = html("div", { class: "km-runs", keydown });
    this.readout = html("div", { class: "km-readout km-aside" }, HINT);
    this.width = 1;
    const all = () => frame.send("_span", []);
    const zoom = (/** @type {number} */ by) => () => {
      // A bar that has the focus stays in sight.
      const bar = this.runs.querySelector(":focus-visible"), [start, end] = this.span;
      const fixed = bar ? clamp((startOf(bar) - start) / (end - start), 0, 1) : 0.5;
      this.reframe(fixed * (1 - by), fixed * (1 - by) + by);
    };
    frame.bind("move", {
      ArrowLeft: () => this.reframe(-0.25, 0.75),
      ArrowRight: () => this.reframe(0.25, 1.25),
    });
    frame.bind("zoom", { "+": zoom(0.5), "-": zoom(2) });
    frame.keys["="] = frame.keys["+"];
    frame.bind("all", { "0": all });
    frame.explain("to the bars", ["Tab"]);
    frame.explain("from bar to bar", ARROWS);
    this.buttons = [
      iconButton("back", "Earlier", frame.keys.ArrowLeft),
      iconButton("next", "Later", frame.keys.ArrowRight),
      iconButton("minus", "Zoom out", zoom(2)),
      iconButton("plus", "Zoom in", zoom(0.5)),
      html("button", { type: "button", class: "km-button", click: all }, "All"),
    ];
    const controls = html("div", { class: "km-player" }, ...this.buttons);
    this.findings = html("div", { class: "km-findings" });
    refill(frame.body, controls, this.runs, this.readout, frame.legend, this.findings);
    frame.watch(["_data", "_alone"], () => this.load());
    frame.watch(["_span"], () => this.draw());
    frame.onResize(this.runs, () => this.draw());
    this.load();
  }

  /** @returns {TimelineData} */
  get data() {
    return this.frame.model.get("_data");
  }

  /** @returns {number[]} */
  get span() {
    const span = this.frame.model.get("_span");
    return span.length ? span : [0, this.data.cycles];
  }

  /** Shows another span, given in shares of the present one. @param {number} from @param {number} to */
  reframe(from, to) {
    const [start, end] = this.span, { cycles } = this.data;
    const length = Math.min(cycles, Math.max(16, Math.round((to - from) * (end - start))));
    const first = clamp(Math.round(start + from * (end - start)), 0, cycles - length);
    this.frame.send("_span", length < cycles ? [first, first + length] : []);
  }

  load() {
    const { frame, data } = this;
    const programs = new Set(data.runs.map(({ program }) => program));
    const cores = data.runs.flatMap(({ core }) => core ?? []);
    refill(this.findings, ...(data.findings ?? []).map((one) => describeFinding(one)));
    refill(
      frame.title,
      programs.size < data.runs.length && !cores.length && "Two runs of ",
      html("b", {}, [...programs].join(" and ")),
      cores.length ? ` on cores ${cores.join(" and ")}` : ` on core ${data.core}`,
      failureTag(data.findings ?? []),
    );
    refill(frame.tools, frame.coreMenu(data.cores));
    const lanes = data.runs.flatMap((run) => run.lanes);
    refill(
      frame.legend,
      ...Object.entries(STYLES).map(([style, text]) =>
        legendEntry(text, this.bar(style, 1, 16, 9, 0.8))
      ),
      lanes.some((lane) => lane.messages) &&
        legendEntry("message of this core's port", messageMark(9, 9, true)),
      lanes.some((lane) => lane.messages?.some(([, , own]) => !own)) &&
        legendEntry("of another core's", messageMark(9, 9, false)),
    );
    frame.setNotes(
      lanes.some((lane) => lane.x280) && "X280 1.0 is core 0 of cluster 1.",
      lanes.some((lane) => lane.messages?.length === 0) &&
        "Messages are drawn where at most 1,000 of a CPU's are in sight.",
      lanes.some((lane) => lane.shares) &&
        "Summarised: a crowded lane shows each activity's share of the time. " +
          (frame.live ? "Zoom in to see single waits." : "Seeing single waits needs a kernel."),
      data.runs.some((run) => run.truncated) &&
        "The trace reached its cap: its end may be missing.",
    );
    this.draw();
  }

  draw() {
    const { runs } = this.data;
    this.width = (this.runs.clientWidth || 760) - NAMES_WIDTH - BUSY_WIDTH;
    const focused = this.runs.querySelector(":focus");
    const row = this.laneNodes.findIndex((lane) => lane.contains(focused));
    refill(
      this.runs,
      ...runs.flatMap((run, number) => [
        html(
          "div",
          { class: "km-caption" },
          html(
            "span",
            { class: "km-sentence" },
            (runs.length > 1 || "label" in run) && html("b", {}, `${nameOf(runs, number)}. `),
            run.sentence,
          ),
        ),
        this.drawRun(run, number === 0),
      ]),
    );
    // The bars are one stop for Tab.
    this.runs.querySelector("[data-start]")?.setAttribute("tabindex", "0");
    if (focused) focusOn(barAt(this.laneNodes[row], startOf(focused)) ?? this.frame.node);
  }

  get laneNodes() {
    return [...this.runs.querySelectorAll("[data-cpu]")];
  }

  /** As tall as lets every lane be on screen with the buttons. */
  get lanePitch() {
    const { runs } = this.data, caption = this.width < 400 ? 72 : 58;
    const room = this.frame.screenHeight - 80 - runs.length * (caption + AXIS_HEIGHT);
    const lanes = runs.reduce((sum, run) => sum + rowsOf(run.lanes).length, 0);
    return clamp(Math.floor(room / lanes), 14, LANE_HEIGHT * (this.frame.fullSize ? 2 : 1));
  }

  /** What makes a bar readable by pointer and by keyboard. @param {string} told @param {number} start */
  readable(told, start) {
    const tell = () => this.readout.textContent = told;
    const spoken = { role: "img", "aria-label": told, tabindex: -1 };
    return { ...spoken, "data-start": start, pointerenter: tell, focus: tell };
  }

  /** Moves the focus along its lane. At the edge of the picture, the picture moves. @param {number} by */
  focusAlong(by) {
    const focused = () => this.runs.querySelector(":focus");
    const neighbour = () => {
      const bars = [...focused()?.parentElement?.querySelectorAll("[data-start]") ?? []];
      return bars[bars.findIndex((bar) => bar === focused()) + by];
    };
    const bar = focused(), [start, end] = this.span;
    if (bar && !neighbour()) {
      // The bar's far end comes to the middle.
      const edge = startOf(bar) + (by > 0 ? Number(bar.getAttribute("data-cycles")) : 0);
      const shift = by * Math.max(0.25, by * ((edge - start) / (end - start) - 0.5));
      this.reframe(shift, 1 + shift);
    }
    focusOn(neighbour());
  }

  /** Moves the focus to the same moment in another lane. @param {number} by */
  focusAcross(by) {
    const bar = this.runs.querySelector(":focus");
    const lanes = this.laneNodes.filter((lane) => lane.querySelector("[data-start]"));
    const lane = lanes[lanes.findIndex((each) => each.contains(bar)) + by];
    if (bar) focusOn(barAt(lane, Math.max(startOf(bar), this.span[0])));
  }

  /** @param {number} cycles */
  xOf(cycles) {
    const [start, end] = this.span;
    return NAMES_WIDTH + clamp((cycles - start) / (end - start), 0, 1) * this.width;
  }

  /** @param {SVGElement} shape @param {string} style */
  paint(shape, style) {
    shape.classList.add(`km-bar-${style}`);
    if (style === "own" || style === "room") shape.style.fill = this.patterns[style].fill;
    return shape;
  }

  /** @param {string} style @param {number} x @param {number} width @param {number} middle */
  bar(style, x, width, middle, scale = 1) {
    const height = BAR_HEIGHTS[/** @type {keyof STYLES} */ (style)] * scale;
    return this.paint(rect({ x, y: middle - height / 2, width, height }, ""), style);
  }

  /** @param {Run} run @param {boolean} isFirst */
  drawRun({ lanes, core = this.data.core }, isFirst) {
    const pitch = this.lanePitch, rows = rowsOf(lanes);
    const height = AXIS_HEIGHT + rows.length * pitch,
      right = NAMES_WIDTH + this.width + BUSY_WIDTH;
    const picture = svg(
      "svg",
      { width: right, height, role: "group", "aria-label": "A lane for each CPU" },
      isFirst && svg("defs", {}, ...Object.values(this.patterns).map(({ pattern }) => pattern)),
      ...this.drawAxis(height),
      label(right, 13, "busy", "km-tiny km-end"),
      ...rows.map(({ lane, notes }, row) => {
        const middle = AXIS_HEIGHT + (row + 0.5) * pitch, scale = pitch / LANE_HEIGHT;
        if (notes) {
          return svg(
            "g",
            { "data-cpu": `${lane.cpu} ${notes.name}` },
            label(10, middle + 4, notes.name, "km-small"),
            ...notes.draw(this, middle, pitch),
          );
        }
        return svg(
          "g",
          { "data-cpu": lane.cpu },
          label(0, middle + 4, lane.x280 ? `X280 ${lane.x280.join(".")}` : lane.cpu),
          label(right, middle + 4, `${lane.busy}%`, "km-end"),
          ...(lane.shares
            ? this.drawShares(lane, middle, scale)
            : this.drawStretches(lane, middle, scale)),
        );
      }),
      ...this.drawMarks(core, lanes, pitch),
    );
    picture.onpointerdown = (event) => this.drag(picture, event, height);
    picture.onpointerleave = () =>
      this.readout.textContent = this.runs.querySelector(":focus")?.ariaLabel ?? HINT;
    return picture;
  }

  /**
   * An access that has no lane is marked on the axis.
   * @param {number} core @param {Lane[]} lanes @param {number} pitch
   */
  drawMarks(core, lanes, pitch) {
    const [start, end] = this.span;
    return (this.data.marks ?? []).flatMap((mark, index) => {
      if ((mark.core ?? core) !== core || mark.time < start || mark.time > end) return [];
      const row = rowsOf(lanes).findIndex(({ lane }) => cpuOf(lane) === mark.cpu);
      // One sits high and one low, so that neither hides the other.
      const y = row < 0 ? AXIS_HEIGHT / 2 : AXIS_HEIGHT + (row + 0.25 + index / 2) * pitch;
      return accessMark(index, this.xOf(mark.time), y);
    });
  }

  /** @param {number} height */
  drawAxis(height) {
    const [start, end] = this.span.map((cycles) => cycles / CHIP.cyclesPerMicrosecond);
    const rough = (end - start) / (this.width / 80), power = 10 ** Math.floor(Math.log10(rough));
    const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
    const first = Math.ceil(start / gap);
    return upTo(Math.floor(end / gap) - first + 1).flatMap((n) => {
      const time = Number(((first + n) * gap).toPrecision(12)),
        x = this.xOf(time * CHIP.cyclesPerMicrosecond);
      const text = gap >= 1000 ? `${time / 1000} ms` : `${time} µs`;
      return [
        svg("path", { class: "km-tick", d: `M${x} 16V${height}` }),
        x < NAMES_WIDTH + this.width - 16 && label(x, 13, text, "km-tiny km-middle"),
      ];
    });
  }

  /** @param {Lane} lane @param {number} middle @param {number} scale */
  drawStretches({ cpu, activities, stretches = [] }, middle, scale) {
    return stretches.flatMap(([start, cycles, activity, line]) => {
      const x = this.xOf(start), width = this.xOf(start + cycles) - x;
      if (!width) return [];
      const [style, text] = activities[activity];
      const told = `${cpu} ${text.replace("working", "works")}: ${duration(cycles)} ` +
        `(${cycles} cycles, modelled)${line && `, from ${line}`}`;
      return svg(
        "g",
        {
          class: "km-stretch",
          "data-activity": text,
          "data-cycles": cycles,
          ...this.readable(told, start),
        },
        rect({ x, y: middle - 12 * scale, width, height: 24 * scale }, "km-reach"),
        this.bar(style, x, Math.max(width, 0.4), middle, scale),
      );
    });
  }

  /** @param {Lane} lane @param {number} middle @param {number} scale */
  drawShares({ cpu, activities, shares = [], span = [0, 1] }, middle, scale) {
    const floors = shares[0].map(() => middle + 11 * scale),
      bin = (span[1] - span[0]) / floors.length;
    const order = Object.keys(STYLES);
    const drawn = upTo(activities.length).filter((n) => order.includes(activities[n][0]));
    drawn.sort((a, b) => order.indexOf(activities[a][0]) - order.indexOf(activities[b][0]));
    return drawn.map((activity) => {
      const columns = shares[activity].map((share, n) => {
        const floor = floors[n], x = this.xOf(span[0] + n * bin);
        floors[n] -= share * 0.22 * scale;
        return share
          ? `M${x} ${floor}V${floors[n]}H${this.xOf(span[0] + (n + 1) * bin)}V${floor}z`
          : "";
      });
      const [style, text] = activities[activity];
      const told = `${cpu} ${text.replace("working", "works")}`;
      return this.paint(
        svg("path", { d: columns.join(""), class: "km-share", ...this.readable(told, span[0]) }),
        style,
      );
    });
  }

  /** @param {SVGSVGElement} picture @param {PointerEvent} down @param {number} height */
  drag(picture, down, height) {
    if (down.button) return;
    const left = picture.getBoundingClientRect().left + NAMES_WIDTH;
    const range = (/** @type {PointerEvent} */ event) =>
      [down, event].map(({ clientX }) => clamp(clientX - left, 0, this.width)).sort((a, b) =>
        a - b
      );
    const band = picture.appendChild(svg("rect", { class: "km-band", y: 16, height: height - 16 }));
    picture.setPointerCapture(down.pointerId);
    picture.onpointermove = (event) => {
      const [from, to] = range(event);
      band.setAttribute("x", String(NAMES_WIDTH + from));
      band.setAttribute("width", String(to - from));
    };
    picture.onpointerup = picture.onpointercancel = (event) => {
      const [from, to] = range(event);
      picture.onpointermove = picture.onpointerup = picture.onpointercancel = null;
      band.remove();
      if (event.type === "pointerup" && to - from > 4) {
        this.reframe(from / this.width, to / this.width);
      }
    };
  }
}

export default defineView("Timeline", (frame) => new Timeline(frame));
