/** CardView: the chip's floor plan over time. */
import { arrow, COLUMNS, CORES, FloorPlan, worthZooming } from "./card_floor.js";
import { Threads } from "./card_threads.js";
import { CHIP } from "./parts/chip.js";
import {
  clamp,
  counted,
  duration,
  html,
  inset,
  label,
  rect,
  refill,
  svg,
  upTo,
} from "./parts/dom.js";
import { accessMark, describeFinding, failureTag } from "./parts/findings.js";
import { bytesOf } from "./parts/formats.js";
import { ARROWS, defineView, focusOn, legendEntry, ownKeys } from "./parts/frame.js";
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
 * @property {import("./card_threads.js").ThreadData} [threads]
 * @property {[first: number, count: number][][]} groups
 * @property {string[]} sentences
 * @property {number[]} failed
 * @property {import("./parts/findings.js").Finding[]} [errors]
 * @property {number[]} [warned]
 * @property {import("./parts/findings.js").Finding[]} [warnings] Races first.
 * @property {boolean} truncated
 * @property {boolean} running Whether the card can be stepped further.
 */

/** @typedef {import("./parts/dom.js").Box} Box */

const STATES = ["idle", "working", "waiting"];
/** In the order that data passes them, with their numbers in the trace. */
const CPU_NUMBERS = { reader: 0, unpack: 2, math: 3, pack: 4, writer: 1 };

/** @param {string} kind @param {Box[][]} ends @param {boolean} own Whether they are the chosen core's. */
function transfers(kind, ends, own) {
  const arrows = ends.map(([from, to]) => arrow(from, to, own || ends.length < 40 ? 9 : 6));
  const classes = `km-transfer km-${kind}${own ? " km-own" : ""}`;
  const d = arrows.map(({ line }) => line).join("");
  return svg(
    "g",
    { "data-kind": kind, "data-own": own && "" },
    svg("path", { class: classes, d, "data-count": ends.length }),
    svg("path", { class: "km-heads", d: arrows.map(({ head }) => head).join("") }),
  );
}

/** @param {Box} box @param {string} text @param {string} classes */
function block(box, text, classes) {
  const name = label(0, 4, text, "km-small km-middle");
  name.setAttribute(
    "transform",
    `translate(${box.x + box.width / 2} ${box.y + box.height / 2}) rotate(-90)`,
  );
  return svg("g", { class: classes }, rect(box, "km-region", 5), name);
}

/** Whether a core has room for its CPUs' initials, under their bars. @param {Box} box */
function isLarge(box) {
  return box.width > 60 && box.height > 50;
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
    /** @type {number[]} */
    this.used = [];
    /** @type {Threads | undefined} */
    this.threads = undefined;
    this.zoomed = true;
    const move = (/** @type {number} */ by) => () => {
      const core = frame.model.get("core") + by;
      if (core >= 0 && core < CORES) frame.send("core", core);
    };
    const [left, right, up, down] = [-1, 1, -COLUMNS, COLUMNS].map(move);
    this.node = svg("svg", {
      class: "km-floor",
      role: "group",
      "aria-label": "The chip",
      keydown: ownKeys({ ArrowLeft: left, ArrowRight: right, ArrowUp: up, ArrowDown: down }),
    });
    this.stage = html("div", { class: "km-stage" }, this.node);
    this.player = new Player(frame, 160, (number) => frame.send("_frame", number));
    this.sentence = html("span", { class: "km-sentence" });
    this.clock = html("span", { class: "km-clock" });
    const caption = html("div", { class: "km-caption" }, this.sentence, this.clock);
    this.findings = html("div", { class: "km-findings" });
    refill(frame.body, this.player.node, this.stage, caption, this.findings, frame.legend);
    const across = [0, 18].map((x) => ({ x, y: 9, width: 0, height: 0 }));
    const line = (/** @type {string} */ kind) => transfers(kind, [across], true);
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
    if (this.data.threads) frame.legend.append(legendEntry("X280 port", line("ports")));
    frame.bind("choose a core", { w: up, a: left, s: down, d: right });
    frame.explain("the same, once a core has the focus", ARROWS);
    const click = () => {
      this.zoomed = !this.zoomed;
      this.draw();
    };
    frame.bind("zoom", { z: click });
    const title = "Enlarge the cores in use";
    this.zoomButton = html("button", { type: "button", class: "km-button", title, click }, "Zoom");
    refill(frame.tools, this.zoomButton);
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
    this.threads = data.threads && new Threads(data.threads);
    refill(frame.title, html("b", {}, data.program), " on the card", failureTag(data.errors ?? []));
    const frames = data.sentences.length;
    frame.setNotes(
      frames > 1 && `The run is cut into ${counted(frames, "frame")} of ${duration(data.length)}.`,
      "A core's five bars are its reader, unpack, math, pack and writer.",
      Boolean(this.threads) && "Each X280 cluster has a bar for each of its four cores.",
      data.running && frame.live && "The run is live: a step past the end advances the card.",
      data.truncated && "The trace reached its cap: its end may be missing.",
    );
    const findings = [...data.errors ?? [], ...data.warnings ?? []];
    refill(this.findings, ...findings.map((one) => describeFinding(one)));
    const pairs = [...data.links, ...data.messages ?? []].flat();
    const touched = new Set([...pairs.flatMap(([from, to]) => [from, to]), ...data.failed]);
    this.used = upTo(CORES).filter((core) =>
      touched.has(core) || upTo(frames).some((number) => this.statesOf(number, core).some(Boolean))
    );
    this.zoomButton.hidden = !worthZooming(this.used);
    this.player.follow(data.running);
    const active = data.sentences.map((_, number) =>
      upTo(CORES).filter((core) => this.statesOf(number, core).some(Boolean)).length +
      (this.threads?.statesIn(number).filter(Boolean).length ?? 0)
    );
    const most = Math.max(1, ...active);
    const d = `M0 ${most}${active.map((count, n) => `L${n} ${most - count}`).join("")}V${most}z`;
    const box = { viewBox: `0 0 ${Math.max(1, frames - 1)} ${most}`, preserveAspectRatio: "none" };
    refill(this.player.track, svg("svg", box, svg("path", { class: "km-load", d })));
    this.draw();
  }

  /** @param {number} number @param {number} core */
  statesOf(number, core) {
    return Object.values(CPU_NUMBERS).map((cpu) => this.cpus[(number * CORES + core) * 5 + cpu]);
  }

  draw() {
    const { data, frame } = this;
    const number = Math.min(frame.model.get("_frame"), data.sentences.length - 1);
    const chosen = frame.model.get("core"), width = this.stage.clientWidth || 760;
    // The buttons above and the caption below take the rest of the screen.
    const tallest = Math.min(
      frame.screenHeight - (width < 480 ? 170 : 130),
      frame.fullSize ? 900 : 400,
    );
    const plan = new FloorPlan(
      width,
      tallest,
      this.zoomed && worthZooming(this.used) ? this.used : null,
    );
    this.zoomButton.ariaPressed = String(this.zoomed);
    this.node.setAttribute("width", String(width));
    this.node.setAttribute("height", String(plan.height));
    const traffic = (/** @type {"reads" | "writes"} */ kind, /** @type {number} */ core) =>
      upTo(CHIP.banks).filter((bank) => this[kind][number * CORES + core] >> bank & 1).map((bank) =>
        kind === "reads"
          ? [plan.port(bank, core), plan.core(core)]
          : [plan.core(core), plan.port(bank, core)]
      );
    const links = data.links[number], messages = data.messages?.[number] ?? [];
    const between = (/** @type {number[][]} */ pairs) =>
      pairs.map(([from, to]) => [plan.core(from), plan.core(to)]);
    const ports = this.threads?.portsIn(number) ?? [];
    const served = (/** @type {number[][]} */ pairs) =>
      pairs.map(([core, server]) => [Threads.boxOf(plan, server), plan.core(core)]);
    const paths = {
      reads: upTo(CORES).flatMap((core) => traffic("reads", core)),
      writes: upTo(CORES).flatMap((core) => traffic("writes", core)),
      links: between(links),
      messages: between(messages),
      ports: served(ports),
    };
    const ownPaths = {
      reads: traffic("reads", chosen),
      writes: traffic("writes", chosen),
      links: between(links.filter((pair) => pair.includes(chosen))),
      messages: between(messages.filter(([from, to]) => from === chosen || to === chosen)),
      ports: served(ports.filter(([core]) => core === chosen)),
    };
    // The more lines, the fainter each, or they would hide the cores.
    const count = Object.values(paths).flat().length;
    this.node.style.setProperty("--km-faint", String(clamp(5 / Math.sqrt(count + 1), 0.14, 0.9)));
    const hadFocus = this.node.matches(":focus-within");
    refill(
      this.node,
      ...upTo(CHIP.banks).map((bank) => block(plan.bank(bank), `DRAM ${bank}`, "km-bank")),
      ...upTo(4).map((n) =>
        n && this.threads ? this.threads.draw(plan, n, number) : block(
          plan.x280(n),
          n ? "X280" : "dispatcher",
          !n && data.groups[number].length ? "km-on" : "",
        )
      ),
      ...upTo(CORES).map((core) => this.drawCore(plan.core(core), core, number)),
      ...Object.entries(paths).map(([kind, ends]) => transfers(kind, ends, false)),
      ...Object.entries(ownPaths).map(([kind, ends]) => transfers(kind, ends, true)),
      // Over the lines, which would otherwise strike them out.
      ...upTo(CORES).map((core) => this.drawNumber(plan.core(core), core, number)),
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
        const box = core === null ? plan.x280(1) : plan.core(core);
        return accessMark(index, box.x + box.width, box.y + index * box.height);
      }),
    );
    if (hadFocus) this.focusCore();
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
    doing.push(...this.threads?.describe(number, chosen) ?? []);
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

  focusCore() {
    focusOn(this.node.querySelector("[tabindex]"));
  }

  /** @param {number} core @param {number} number */
  troubleOf(core, number) {
    const { failed, sentences, warned } = this.data;
    const fails = number === sentences.length - 1 && failed.includes(core);
    return { fails, warned: !fails && warned?.includes(core) };
  }

  /** @param {Box} box @param {number} core @param {number} number */
  drawNumber(box, core, number) {
    const { fails, warned } = this.troubleOf(core, number);
    const text = `${fails ? "×" : warned ? "!" : ""}${core}`;
    const [x, y, size] = isLarge(box)
      ? [5, 14, "km-name"]
      : box.width < 24
      ? [1, 11, "km-cramped"]
      : [3, 11, ""];
    const classes = `km-number-of-core ${size} ${this.used.includes(core) ? "" : "km-unused"}`;
    return box.width > 14 && label(box.x + x, box.y + y, text, classes);
  }

  /** @param {Box} box @param {number} core @param {number} number */
  drawCore(box, core, number) {
    const { groups } = this.data, states = this.statesOf(number, core);
    const group = groups[number].find(([first, count]) => core >= first && core < first + count);
    const leads = groups[number].some(([first]) => first === core);
    const { fails, warned } = this.troubleOf(core, number);
    const status = fails
      ? "failed"
      : states.includes(1)
      ? "working"
      : states.includes(2)
      ? "waiting"
      : "idle";
    const lettered = isLarge(box),
      floor = box.y + box.height - (lettered ? 15 : 3);
    const step = (box.width - 6) / 5, tallest = floor - box.y - (lettered ? 18 : 13);
    const within = group ? `, in the group of cores ${group[0]} to ${group[0] + group[1] - 1}` : "";
    return svg(
      "g",
      {
        class: "km-core",
        "data-core": core,
        "data-status": status,
        "data-warned": warned && "",
        // The cores are one stop for Tab.
        ...core === this.frame.model.get("core") && { tabindex: 0, role: "img" },
        // Not a click, which is lost if playing redraws the core between press and release.
        pointerdown: () => {
          this.frame.send("core", core);
          this.focusCore();
        },
      },
      svg("title", {}, `Core ${core}: ${status}${within}`),
      rect(box, `km-part${group ? " km-grouped" : ""}`, 4),
      ...Object.keys(lettered ? CPU_NUMBERS : {}).map((name, cpu) =>
        label(box.x + 3 + (cpu + 0.5) * step, floor + 11, name[0], "km-tiny km-middle")
      ),
      ...states.map((state, cpu) => {
        const height = state === 1 ? tallest : tallest / 3;
        const bar = {
          x: box.x + 3.5 + cpu * step,
          y: floor - height,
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
