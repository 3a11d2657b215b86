/** DebugView: the controls, the sources, and what the CPU holds. Python does the debugging. */
import { drawStack, drawVariables, TileBox } from "./debug_panels.js";
import { clamp, duration, html, refill } from "./parts/dom.js";
import { describeFinding } from "./parts/findings.js";
import { defineView, iconButton } from "./parts/frame.js";
import { colouredLines } from "./parts/sources.js";

/** @typedef {import("./parts/sources.js").Place} Place */
/** @typedef {{core: number, cpu: string, files: string[], place: Place | null}} Neighbour */
/** @typedef {(action: string, given?: object) => void} Ask */

/** @type {[icon: "first" | "back" | "next" | "last", action: string, name: string][]} */
const MOVES = [
  ["first", "backward", "Back to a breakpoint"],
  ["back", "step_back", "Step back"],
  ["next", "step", "Step"],
  ["last", "forward", "On to a breakpoint"],
];
const KERNEL_ORDER = ["reader", "compute", "writer", "thread"];

/** @param {string} cpu */
function kernelOf(cpu) {
  return KERNEL_ORDER.includes(cpu) ? cpu : "compute";
}

/** @param {Neighbour} neighbour */
function shortName({ core, cpu }) {
  return cpu === "thread" ? `core ${core}` : cpu;
}

/** What tells a control from the others. @param {Element | null} node */
function keyOf(node) {
  return node?.getAttribute("data-key") ?? node?.getAttribute("aria-label");
}

/** One kernel's source, with its CPUs' lines and the breakpoints. */
class Listing {
  /** @param {string} kernel @param {(file: string, line: number) => void} toggle */
  constructor(kernel, toggle) {
    this.file = "";
    this.text = "";
    this.cursor = 1;
    this.redraw = () => {};
    this.toggle = () => toggle(this.file, this.cursor);
    this.menu = html("select", { "aria-label": `File of ${kernel}`, change: () => this.redraw() });
    this.lines = html("div", {
      class: "km-lines",
      tabindex: 0,
      role: "group",
      "aria-label": `Source of ${kernel}`,
      click: (/** @type {MouseEvent} */ event) => {
        const row = /** @type {Element} */ (event.target).closest(".km-line");
        if (!row || String(getSelection())) return;
        this.point(Number(row.getAttribute("data-line")));
        this.toggle();
      },
    });
    const head = html("div", { class: "km-listing-head" }, this.menu);
    this.node = html("div", { class: "km-listing", "data-kernel": kernel }, head, this.lines);
  }

  /**
   * @param {any} data @param {Record<string, string>} sources @param {Neighbour[]} cpus
   * @param {Neighbour | undefined} followed @param {boolean} moved
   */
  show(data, sources, cpus, followed, moved) {
    /** @type {Place | null | undefined} */
    const place = followed ? data.stack[data.frame].slice(1) : cpus.find((cpu) => cpu.place)?.place;
    const file = (moved ? place?.[0] : this.menu.value) || cpus[0].files[0];
    const files = cpus[0].files;
    refill(this.menu, ...files.map((name) => html("option", { selected: name === file }, name)));
    this.menu.disabled = files.length < 2;
    this.node.toggleAttribute("data-followed", Boolean(followed));
    this.redraw = () => this.show(data, sources, cpus, followed, false);
    if (file !== this.file || sources[file] !== this.text) {
      [this.file, this.text] = [file, sources[file]];
      refill(this.lines, ...colouredLines(this.text ?? ""));
    }

    for (const row of this.lines.querySelectorAll("[data-status], [data-break], [data-other]")) {
      for (const name of ["status", "break", "other"]) row.removeAttribute(`data-${name}`);
      row.querySelector(".km-markers")?.replaceChildren();
    }
    for (const one of data.breakpoints) this.rowAt(one)?.setAttribute("data-break", "");
    for (const cpu of cpus) {
      const row = this.rowAt(cpu === followed ? place : cpu.place);
      const status = data.finding?.severity === "error" ? "failed" : "working";
      row?.setAttribute(cpu === followed ? "data-status" : "data-other", status);
      const tag = html("span", { class: "km-who", "data-own": cpu === followed }, shortName(cpu));
      row?.querySelector(".km-markers")?.append(tag);
    }
    if (moved && place?.[0] === file) this.point(place[1]);
  }

  /** @param {Place | null | undefined} place */
  rowAt(place) {
    return place?.[0] === this.file ? this.lines.children[place[1] - 1] : undefined;
  }

  /** Puts the keyboard's cursor on a line, and scrolls to it. @param {number} line */
  point(line) {
    this.lines.querySelector("[data-cursor]")?.removeAttribute("data-cursor");
    this.cursor = clamp(line, 1, this.lines.children.length);
    const row = /** @type {HTMLElement} */ (this.lines.children[this.cursor - 1]);
    row.setAttribute("data-cursor", "");
    const { scrollTop, clientHeight } = this.lines;
    const [top, bottom] = [row.offsetTop, row.offsetTop + row.offsetHeight];
    if (top < scrollTop || bottom > scrollTop + clientHeight) {
      this.lines.scrollTop = (top + bottom - clientHeight) / 2;
    }
  }
}

/** The menu of cores and clusters. @param {any} data @param {Ask} ask */
function groupMenu(data, ask) {
  const cpu = data.cluster === null ? data.cpu : null;
  /** @type {[string, object, boolean][]} */
  const choices = [
    ...data.cores.map((/** @type {number} */ core) => [
      `core ${core}`,
      { core, cpu: cpu ?? data.cpus[0] },
      cpu && core === data.core,
    ]),
    ...data.clusters.map((/** @type {number} */ cluster) => [
      `cluster ${cluster}`,
      { cluster },
      cluster === data.cluster,
    ]),
  ];
  const menu = html(
    "select",
    { "aria-label": "Core", change: () => ask("switch", choices[menu.selectedIndex][1]) },
    ...choices.map(([name, , chosen]) => html("option", { selected: Boolean(chosen) }, name)),
  );
  return choices.length > 1 && menu;
}

export default defineView("DebugView", (frame) => {
  const current = () => frame.model.get("_data");
  /** @type {Ask} */
  const ask = (action, given = {}) => {
    if (frame.live) frame.send("_request", { action, serial: Math.random(), ...given });
  };
  const follow = (/** @type {Neighbour} */ { core, cpu }) => ask("switch", { core, cpu });
  const isFollowed = (/** @type {Neighbour} */ { core, cpu }) =>
    core === current().core && cpu === current().cpu;

  const moves = MOVES.map(([icon, action, name]) => iconButton(icon, name, () => ask(action)));
  moves[2].classList.add("km-primary");
  const cpus = html("span", { class: "km-cpus", role: "group", "aria-label": "CPU to follow" });
  const sentence = html("div", { class: "km-sentence", "aria-live": "polite" });
  const clock = html("div", { class: "km-clock" });
  const [listed, variables, stack, finding] = ["listings", "variables", "stack", "report"].map(
    (name) => html("div", { class: `km-${name}` }),
  );
  const tiles = new TileBox(ask);
  refill(
    frame.body,
    html("div", { class: "km-player" }, ...moves, cpus),
    html("div", { class: "km-caption" }, sentence, clock),
    listed,
    html("div", { class: "km-panels" }, variables, stack, tiles.node),
    finding,
  );

  /** @type {Map<string, Listing>} */
  const listings = new Map();
  const listingOf = (/** @type {string} */ kernel) => {
    const toggle = (/** @type {string} */ file, /** @type {number} */ line) => {
      const own = kernel === "compute" ? ["unpack", "math", "pack"] : [kernel];
      ask("break", { file, line, cpus: own });
    };
    const listing = listings.get(kernel) ?? new Listing(kernel, toggle);
    listings.set(kernel, listing);
    return listing;
  };
  const pointed = () => {
    const focused = [...listings.values()].find((one) => one.node.matches(":focus-within"));
    return focused ?? listingOf(kernelOf(current().cpu));
  };
  frame.bind("step", { ArrowLeft: () => ask("step_back"), ArrowRight: () => ask("step") });
  frame.bind("to a breakpoint", { "[": () => ask("backward"), "]": () => ask("forward") });
  frame.bind("choose a line", {
    ArrowUp: () => pointed().point(pointed().cursor - 1),
    ArrowDown: () => pointed().point(pointed().cursor + 1),
  });
  frame.bind("breakpoint there", { b: () => pointed().toggle() });
  frame.bind("next CPU", {
    c: () => {
      const all = current().neighbours;
      follow(all[(all.findIndex(isFollowed) + 1) % all.length]);
    },
  });

  let position = "";
  /** @type {Map<string, string>[]} */
  let [before, texts] = [new Map(), new Map()];
  function draw(scrolls = false) {
    const data = current();
    /** @type {Neighbour[]} */
    const neighbours = data.neighbours;
    const focused = keyOf(document.activeElement);
    const hadFocus = frame.node.contains(document.activeElement);
    const now = JSON.stringify([data.title, data.stack, data.frame, data.cycles, data.variables]);
    const moved = position !== now;
    if (moved) [position, before, texts] = [now, texts, new Map()];

    refill(frame.title, html("b", {}, "Debugger"), ` ${data.title}`);
    refill(frame.tools, frame.live && groupMenu(data, ask));
    sentence.textContent = data.sentence;
    sentence.toggleAttribute("data-problem", data.isProblem);
    refill(clock, html("span", {}, duration(data.cycles)), html("span", {}, "modelled"));
    refill(
      cpus,
      ...neighbours.map((one) =>
        html("button", {
          type: "button",
          class: "km-button",
          "aria-label": `Follow ${shortName(one)}`,
          "aria-pressed": String(isFollowed(one)),
          click: () => follow(one),
        }, shortName(one))
      ),
    );

    const kernels = KERNEL_ORDER.filter((name) => neighbours.some((n) => kernelOf(n.cpu) === name));
    const nodes = kernels.map((kernel) => listingOf(kernel).node);
    if (nodes.length !== listed.children.length || !nodes[0].isConnected) refill(listed, ...nodes);
    for (const kernel of kernels) {
      const own = neighbours.filter((one) => kernelOf(one.cpu) === kernel);
      const sources = frame.model.get("_sources");
      listingOf(kernel).show(data, sources, own, own.find(isFollowed), moved || scrolls);
    }
    drawVariables(variables, data, before, texts, ask);
    drawStack(stack, data, ask);
    tiles.show(data.stores, data.tile);
    refill(finding, data.finding && describeFinding(data.finding));
    for (const control of frame.body.querySelectorAll("button, .km-tiles select")) {
      control.toggleAttribute("disabled", !frame.live);
    }
    frame.setNotes(
      !frame.live && "Moving the debugger needs a kernel: run this cell.",
      data.optimised && "This is the optimised code, which has lost some variables and lines.",
    );
    // A control that was drawn afresh keeps the focus.
    if (hadFocus && !frame.node.contains(document.activeElement)) {
      const labelled = [...frame.node.querySelectorAll("[aria-label], [data-key]")];
      const same = labelled.find((node) => keyOf(node) === focused);
      /** @type {HTMLElement} */ (same ?? frame.node).focus({ preventScroll: true });
    }
  }

  refill(
    frame.legend,
    html("span", {}, html("i", { class: "km-dot" }), "a breakpoint: click a line"),
    html("span", {}, html("b", { class: "km-changed" }, "bold"), "changed by the last move"),
    html("span", {}, html("b", {}, "?"), "has no value here"),
  );
  frame.watch(["_data", "_sources", "_alone"], draw.bind(null, false));
  frame.onResize(frame.body, () => draw(true));
  draw();
});
