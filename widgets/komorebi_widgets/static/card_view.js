/** CardView: the chip's floor plan over time. */
import { CHIP } from "./parts/chip.js";
import { clamp, duration, html, inset, label, rect, refill, svg, upTo } from "./parts/dom.js";
import { accessMark, describeFinding } from "./parts/findings.js";
import { bytesOf } from "./parts/formats.js";
import { defineView, legendEntry } from "./parts/frame.js";
import { Player } from "./parts/player.js";

/**
 * @typedef {object} CardData
 * @property {string} program
 * @property {number} length A frame's cycles.
 * @property {string} cpus By frame, core and CPU, a state.
 * @property {string} reads By frame and core, a bit for each DRAM bank.
 * @property {string} writes
 * @property {[from: number, to: number][][]} links By frame, the transfers between cores.
 * @property {[from: number, to: number, count: number][][]} [messages] By frame, if it routes any.
 * @property {[first: number, count: number][][]} groups
 * @property {string[]} sentences
 * @property {number[]} failed
 * @property {number[]} [warned]
 * @property {import("./parts/findings.js").Finding[]} [warnings] Races first.
 * @property {boolean} truncated
 * @property {boolean} running Whether the card can be stepped further.
 */

const { columns: COLUMNS, rows: ROWS } = CHIP, CORES = COLUMNS * ROWS;
const STATES = ["idle", "working", "waiting"];
/** In the order that data passes them, with their numbers in the trace. */
const CPU_NUMBERS = { reader: 0, unpack: 2, math: 3, pack: 4, writer: 1 };

/** From the left: DRAM banks 0 to 3, six columns of cores, X280, banks 4 to 7, six more columns. */
class FloorPlan {
  /** @param {number} width @param {number} tallest */
  constructor(width, tallest) {
    this.pitch = Math.min(width / 15, tallest / ROWS * 1.35);
    this.rowPitch = Math.max(32, this.pitch / 1.35);
    this.left = (width - 15 * this.pitch) / 2;
  }

  /** @param {number} column @param {number} row @param {number} rows */
  at(column, row, rows = 1) {
    const { pitch, rowPitch } = this;
    const x = this.left + column * pitch;
    return inset(
      { x, y: row * rowPitch + 2, width: pitch, height: rows * rowPitch },
      pitch > 30 ? 2.5 : 1.5,
    );
  }

  /** @param {number} core */
  core(core) {
    const column = core % COLUMNS;
    return this.at(column + (column < COLUMNS / 2 ? 1 : 3), Math.floor(core / COLUMNS));
  }

  /** @param {number} bank */
  bank(bank) {
    return this.at(bank < 4 ? 0 : 8, bank % 4 * 2.5, 2.5);
  }

  /** Where a bank's transfers meet it: on the edge that faces the core. */
  port(/** @type {number} */ bank, /** @type {number} */ core) {
    const box = this.bank(bank);
    return { ...box, x: this.core(core).x > box.x ? box.x + box.width : box.x, width: 0 };
  }
}

/** @param {import("./parts/dom.js").Box} from @param {import("./parts/dom.js").Box} to */
function arc(from, to) {
  const [x0, y0, x1, y1] = [from, to].flatMap((b) => [b.x + b.width / 2, b.y + b.height / 2]);
  const bend = [(x0 + x1) / 2 + (y1 - y0) / 8, (y0 + y1) / 2 - (x1 - x0) / 8];
  return `M${x0} ${y0}Q${bend} ${x1} ${y1}`;
}

/** @param {import("./parts/dom.js").Box} box @param {string} text @param {string} classes */
function block(box, text, classes) {
  const name = label(0, 4, text, "km-small km-middle");
  name.setAttribute(
    "transform",
    `translate(${box.x + box.width / 2} ${box.y + box.height / 2}) rotate(-90)`,
  );
  return svg("g", { class: classes }, rect(box, "km-region", 5), name);
}

/** A batch of routed messages, centred here. */
function envelope(/** @type {number} */ x, /** @type {number} */ y) {
  return svg("path", { class: "km-envelope", d: `M${x - 5} ${y - 3.5}h10v7h-10zl5 4l5-4` });
}

/** @param {number} x @param {number} y The corner that it fills. */
function leaderFlag(x, y) {
  return svg("path", { class: "km-leader", d: `M${x} ${y}h-10l10 10z` });
}

class CardView {
  /** @param {import("./parts/frame.js").Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.cpus = this.reads = this.writes = new Uint8Array();
    this.node = svg("svg", { class: "km-floor", role: "group", "aria-label": "The chip" });
    this.stage = html("div", { class: "km-stage" }, this.node);
    this.player = new Player(frame, 160, (number) => frame.send("_frame", number));
    this.sentence = html("span", { class: "km-sentence" });
    this.clock = html("span", { class: "km-clock" });
    const caption = html("div", { class: "km-caption" }, this.sentence, this.clock);
    this.findings = html("div", { class: "km-findings" });
    refill(frame.body, this.stage, frame.legend, this.player.node, caption, this.findings);
    const line = (/** @type {string} */ kind) =>
      svg("path", { class: `km-transfer km-${kind} km-own`, d: "M0 9h18" });
    const square = { x: 2, y: 2, width: 14, height: 14 };
    refill(
      frame.legend,
      legendEntry("CPU works", rect({ x: 6, y: 2, width: 6, height: 14 }, "km-working")),
      legendEntry("CPU waits", rect({ x: 6, y: 11, width: 6, height: 5 }, "km-waiting")),
      legendEntry("in a group", rect(square, "km-part km-grouped", 3)),
      legendEntry("leader", leaderFlag(14, 4)),
      legendEntry("DRAM read", line("reads")),
      legendEntry("DRAM write", line("writes")),
      legendEntry("core to core", line("links")),
    );
    if (this.data.messages) frame.legend.append(legendEntry("routed messages", envelope(9, 9)));
    const move = (/** @type {number} */ by) => () =>
      frame.send("core", clamp(frame.model.get("core") + by, 0, CORES - 1));
    Object.assign(frame.keys, { a: move(-1), d: move(1), w: move(-COLUMNS), s: move(COLUMNS) });
    frame.watch(["_data", "_alone"], () => this.load());
    frame.watch(["_frame", "core"], () => this.draw());
    frame.onResize(this.stage, () => this.draw());
    this.load();
  }

  /** @returns {CardData} */
  get data() {
    return this.frame.model.get("_data");
  }

  load() {
    const { data, frame } = this;
    [this.cpus, this.reads, this.writes] = [data.cpus, data.reads, data.writes].map(bytesOf);
    refill(frame.title, html("b", {}, data.program), " on the card");
    frame.setNotes(
      `Each of the ${data.sentences.length} frames summarises ${duration(data.length)}. A core's ` +
        "five bars are its reader, unpack, math, pack and writer.",
      data.running && frame.live && "The run is live: a step past the end advances the card.",
      data.truncated && "The trace reached its cap: its end may be missing.",
    );
    refill(this.findings, ...(data.warnings ?? []).map((one) => describeFinding(one)));
    this.player.follow(data.running);
    const active = data.sentences.map((_, number) =>
      upTo(CORES).filter((core) => this.statesOf(number, core).some(Boolean)).length
    );
    const most = Math.max(1, ...active);
    const d = `M0 ${most}${active.map((count, n) => `L${n} ${most - count}`).join("")}V${most}z`;
    const box = { viewBox: `0 0 ${active.length - 1} ${most}`, preserveAspectRatio: "none" };
    refill(this.player.track, svg("svg", box, svg("path", { class: "km-load", d })));
    this.draw();
  }

  /** @param {number} number @param {number} core */
  statesOf(number, core) {
    return Object.values(CPU_NUMBERS).map((cpu) => this.cpus[(number * CORES + core) * 5 + cpu]);
  }

  draw() {
    const { data, frame } = this;
    const number = frame.model.get("_frame"), chosen = frame.model.get("core");
    const width = this.stage.clientWidth || 760;
    const plan = new FloorPlan(width, frame.fullSize ? innerHeight - 240 : 400);
    this.node.setAttribute("width", String(width));
    this.node.setAttribute("height", String(ROWS * plan.rowPitch + 4));
    const traffic = (/** @type {"reads" | "writes"} */ kind, /** @type {number} */ core) =>
      upTo(CHIP.banks).filter((bank) => this[kind][number * CORES + core] >> bank & 1).map((bank) =>
        kind === "reads"
          ? arc(plan.port(bank, core), plan.core(core))
          : arc(plan.core(core), plan.port(bank, core))
      );
    const links = data.links[number], messages = data.messages?.[number] ?? [];
    const between = (/** @type {number[][]} */ pairs) =>
      pairs.map(([from, to]) => arc(plan.core(from), plan.core(to)));
    const paths = {
      "reads": upTo(CORES).flatMap((core) => traffic("reads", core)),
      "writes": upTo(CORES).flatMap((core) => traffic("writes", core)),
      "links": between(links),
      "messages": between(messages),
      "reads km-own": traffic("reads", chosen),
      "writes km-own": traffic("writes", chosen),
      "links km-own": between(links.filter((pair) => pair.includes(chosen))),
      "messages km-own": between(messages.filter(([from, to]) => from === chosen || to === chosen)),
    };
    // The more lines, the fainter each, or they would hide the cores.
    const count = paths.reads.length + paths.writes.length + links.length + messages.length;
    this.node.style.setProperty("--km-faint", String(clamp(3 / Math.sqrt(count + 1), 0.1, 0.8)));
    refill(
      this.node,
      ...upTo(CHIP.banks).map((bank) => block(plan.bank(bank), `DRAM ${bank}`, "km-bank")),
      ...upTo(4).map((n) =>
        block(
          plan.at(7, n * 2.5, 2.5),
          n ? "X280" : "dispatcher",
          !n && data.groups[number].length ? "km-on" : "",
        )
      ),
      ...upTo(CORES).map((core) => this.drawCore(plan.core(core), core, number)),
      ...Object.entries(paths).map(([kind, arcs]) =>
        svg("path", {
          class: `km-transfer km-${kind}`,
          d: arcs.join(""),
          "data-count": arcs.length,
        })
      ),
      ...messages.map(([from, to]) => {
        // Beside the receiver's centre, on the side that they come from.
        const [a, b] = [plan.core(from), plan.core(to)];
        const share = b.height / 2 / (Math.hypot(a.x - b.x, a.y - b.y) || 1);
        return envelope(
          b.x + b.width / 2 + (a.x - b.x) * share,
          b.y + b.height / 2 + (a.y - b.y) * share,
        );
      }),
      rect(inset(plan.core(chosen), -1.5), "km-choice", 6),
      ...(data.warnings?.[0].accesses ?? []).map(({ core }, index) => {
        const box = core === null ? plan.at(7, 2.5, 2.5) : plan.core(core);
        return accessMark(index, box.x + box.width, box.y + index * box.height);
      }),
    );
    const states = this.statesOf(number, chosen);
    const doing = STATES.slice(1).flatMap((state, n) => {
      const names = Object.keys(CPU_NUMBERS).filter((_, cpu) => states[cpu] === n + 1);
      return names.length ? `${names.join(", ")} ${state}` : [];
    });
    const [out, into] = [0, 1].map((end) =>
      messages.reduce((sum, batch) => sum + (batch[end] === chosen ? batch[2] : 0), 0)
    );
    if (out || into) doing.push(`messages drawn: ${out} out, ${into} in`);
    const others = new Set(links.filter((pair) => pair.includes(chosen)).flat());
    others.delete(chosen);
    if (others.size) {
      const who = others.size === 1 ? `core ${[...others][0]}` : `${others.size} cores`;
      doing.push(`on the NoC with ${who}`);
    }
    const own = html(
      "div",
      { class: "km-aside" },
      `Core ${chosen}: ${doing.join("; ") || "idle"}.`,
    );
    refill(this.sentence, data.sentences[number], own);
    refill(
      this.clock,
      html("span", {}, duration(number * data.length)),
      html("span", {}, this.frame.timeKind),
    );
    this.player.show(number, 0, data.sentences.length - 1, data.sentences[number]);
  }

  /** @param {import("./parts/dom.js").Box} box @param {number} core @param {number} number */
  drawCore(box, core, number) {
    const { groups, failed, sentences } = this.data, states = this.statesOf(number, core);
    const group = groups[number].find(([first, count]) => core >= first && core < first + count);
    const leads = groups[number].some(([first]) => first === core);
    const fails = number === sentences.length - 1 && failed.includes(core);
    const warned = !fails && this.data.warned?.includes(core);
    const status = fails
      ? "failed"
      : states.includes(1)
      ? "working"
      : states.includes(2)
      ? "waiting"
      : "idle";
    const step = (box.width - 6) / 5, tallest = box.height - 16;
    const within = group ? `, in the group of cores ${group[0]} to ${group[0] + group[1] - 1}` : "";
    return svg(
      "g",
      {
        class: "km-core",
        "data-core": core,
        "data-status": status,
        "data-warned": warned && "",
        pointerdown: () => this.frame.send("core", core),
      },
      svg("title", {}, `Core ${core}: ${status}${within}`),
      rect(box, `km-part${group ? " km-grouped" : ""}`, 4),
      label(
        box.x + 3,
        box.y + 10.5,
        `${fails ? "×" : warned ? "!" : ""}${core}`,
        "km-number-of-core",
      ),
      ...states.map((state, cpu) => {
        const height = state === 1 ? tallest : tallest / 3;
        const bar = {
          x: box.x + 3.5 + cpu * step,
          y: box.y + box.height - 3 - height,
          width: step - 1,
          height,
        };
        return state > 0 && rect(bar, `km-${STATES[state]}`, 1);
      }),
      leads && leaderFlag(box.x + box.width, box.y),
    );
  }
}

export default defineView("CardView", (frame) => new CardView(frame));
