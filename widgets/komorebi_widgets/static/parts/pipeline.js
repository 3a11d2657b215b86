/** Draws one core at one step: DRAM, the five CPUs, the buffers and dest. */
import { counted, inset, label, rect, refill, svg, upTo } from "./dom.js";
import { focusOn, legendEntry, ownKeys, stripes } from "./frame.js";
import { cellCount, layOut, pointerRoom, READER, UNPACK } from "./pipeline_layout.js";

/** @typedef {import("../buffer_view.js").Data} Data */
/** @typedef {import("../buffer_view.js").Step} Step */
/** @typedef {import("../buffer_view.js").Picture} Picture */
/** @typedef {import("./dom.js").Box} Box */

export const PAGE_STATES = ["free", "reserved", "being filled", "ready", "being read"];
const [FREE, RESERVED, FILLING, READY, READING] = upTo(5);
const STATUS_SIGNS = {
  working: "M-3-4v8l7-4z",
  waiting: "M-3.5-4h2.6v8h-2.6zM.9-4h2.6v8H.9z",
  failed: "M-4-2.5l1.5-1.5 6.5 6.5-1.5 1.5zM4-2.5l-1.5-1.5-6.5 6.5 1.5 1.5z",
  returned: "M-3-3h6v6h-6z",
  idle: "M-3-1h6v2h-6z",
};
const CARRIES_DATA = ["read", "write", "unpack", "math", "pack"];
/** A picture that is too tall shrinks, but no further than this, so that it can still be read. */
const LEAST_SCALE = 0.75;

/** @param {Box} box */
function centre({ x, y, width, height }) {
  return [x + width / 2, y + height / 2];
}

/** The part of the picture that a wire to this place ends at. @param {string} place */
function owner(place) {
  return place.replace(/^page(\d+).*/, "buffer$1").replace(/^tensor.*/, "dram");
}

/** @param {number} x @param {number} y The tip. @param {"write" | "read"} which */
function pointerShape(x, y, which) {
  const base = which === "write" ? -7 : 7;
  return svg("path", { class: `km-pointer-${which}`, d: `M${x} ${y}l-5 ${base}h10z` });
}

/** What a CPU is doing, with as much left out as it takes. @param {string} doing @param {number} most */
function shortened(doing, most) {
  const short = doing.replace(/ in buffer \d+/, ""), shorter = short.replace(/^waits /, "");
  return [doing, short, shorter].find((text) => text.length <= most) ??
    `${shorter.slice(0, most - 1)}…`;
}

/**
 * A name that the user gave, in the room of the one that it replaces.
 * @param {string} text @param {number} most
 */
function clipped(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

export class Pipeline {
  /**
   * @param {(page: string) => void} choose
   * @param {(tile: number | null) => string | null} thumbnail
   */
  constructor(choose, thumbnail) {
    this.choose = choose;
    this.thumbnail = thumbnail;
    this.filling = stripes("filling");
    this.node = svg("svg", { class: "km-pipeline", role: "group", "aria-label": "The core" });
    /** @type {Record<string, Box>} */
    this.boxes = {};
    /** @type {import("./pipeline_layout.js").Density} */
    this.density = { page: 0, cpu: 0, tensor: 0 };
  }

  legend() {
    const box = { x: 2, y: 2, width: 14, height: 14 };
    return [
      ...PAGE_STATES.map((name, state) => legendEntry(name, ...this.pageShapes(box, state))),
      legendEntry("write pointer", pointerShape(9, 13, "write")),
      legendEntry("read pointer", pointerShape(9, 5, "read")),
    ];
  }

  /**
   * @param {Data} data @param {Picture} picture @param {Step} step
   * @param {string | null} chosen @param {{width: number, height: number, large: boolean}} room
   */
  draw(data, picture, step, chosen, room) {
    const { width, height, boxes, wires, density } = layOut(
      data,
      room.width,
      room.height,
      room.large,
    );
    this.boxes = boxes;
    this.density = density;
    const scale = Math.min(room.width / width, Math.max(LEAST_SCALE, room.height / height));
    this.node.style.height = `${height * scale}px`;
    this.node.classList.toggle("km-narrow", Boolean(density.narrow));
    const heading = boxes.core.y + (density.narrow ? 13.5 : 17.5);
    /** @type {string[][]} */
    const routes = [...picture.moving, step.route ?? []];
    const lit = new Set(
      routes.flatMap((route) => route.slice(1).map((to, n) => `${owner(route[n])} ${owner(to)}`)),
    );
    const isLit = (/** @type {{from: string, to: string}} */ w) => lit.has(`${w.from} ${w.to}`);
    const focused = this.node.querySelector(":focus")?.getAttribute("data-page");
    this.node.setAttribute("viewBox", `0 0 ${width} ${height}`);
    refill(
      this.node,
      svg("defs", {}, this.filling.pattern),
      rect(boxes.dram, "km-region", 9),
      rect(boxes.core, "km-region", 9),
      label(density.narrow ? 14 : 10, density.narrow ? 15.5 : 18, "DRAM", "km-heading"),
      label(boxes[`cpu${READER}`].x, heading, `CORE ${data.core}`, "km-heading"),
      label(centre(boxes.l1)[0], heading, "BUFFERS IN L1", "km-heading km-middle"),
      ...[...wires.filter((w) => !isLit(w)), ...wires.filter(isLit)].map((wire) =>
        this.drawWire(wire.path, isLit(wire))
      ),
      ...data.tensors.map((tensor) => this.drawTensor(tensor, picture, routes.flat())),
      ...data.buffers.map((buffer) => this.drawBuffer(buffer, picture, chosen)),
      ...data.cpus.map((_, cpu) => this.drawCpu(data, cpu, picture, step.cpu === cpu)),
      this.drawDest(data, picture),
    );
    focusOn(this.node.querySelector(`[data-page="${focused}"]`));
  }

  /** Sends a tile along the step's route. @param {Step} step @param {number} milliseconds */
  animate({ kind = "", route }, milliseconds) {
    if (!route || !CARRIES_DATA.includes(kind)) return;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const token = rect({ x: -8, y: -8, width: 16, height: 16 }, "km-token", 3);
    const frames = route.map((place) => {
      const [x, y] = centre(this.boxes[place]);
      return { transform: `translate(${x}px, ${y}px)` };
    });
    this.node.append(token);
    const timing = { duration: Math.min(600, milliseconds), easing: "ease-in-out" };
    token.animate(frames, timing).onfinish = () => token.remove();
  }

  /** @param {string} d @param {boolean} lit */
  drawWire(d, lit) {
    const line = svg("path", { d });
    const length = line.getTotalLength();
    const tip = line.getPointAtLength(length), before = line.getPointAtLength(length - 1);
    const angle = Math.atan2(tip.y - before.y, tip.x - before.x) * 180 / Math.PI;
    line.style.strokeDasharray = `${length - 5} 9`;
    const transform = `translate(${tip.x} ${tip.y}) rotate(${angle})`;
    const head = svg("path", { class: "km-arrow", d: "M0 0l-7-4v8z", transform });
    return svg("g", { class: `km-wire${lit ? " km-lit" : ""}` }, line, head);
  }

  /** @param {Data["tensors"][0]} tensor @param {Picture} picture @param {string[]} moving */
  drawTensor(
    { name, label: given, shape, dtype, unit, pages: all, first, end, per },
    picture,
    moving,
  ) {
    const { x, y } = this.boxes[`tensor${name}`];
    const cells = [...picture[`tensor${name}`]].map((mark, cell) => {
      const place = `tensor${name}.${cell}`, box = this.boxes[place], page = first + cell * per;
      const state = moving.includes(place) ? "moving" : { r: "read", w: "written" }[mark + ""];
      const pages = per > 1
        ? `${unit}s ${page} to ${Math.min(end, page + per) - 1}`
        : `${unit} ${page}`;
      return svg(
        "g",
        { class: "km-dram-page", "data-state": state ?? "untouched" },
        svg("title", {}, `${pages}: ${state ?? "untouched"}`),
        rect(box, "", 2),
        box.width > 18 && page < 100 && label(centre(box)[0], box.y + 14.5, `${page}`, "km-middle"),
      );
    });
    return svg(
      "g",
      { "data-tensor": name },
      svg("title", {}, `${given ? `${given}: ` : ""}${shape.join(" × ")} ${dtype}`),
      label(x, y + 11, given ? clipped(given, 9) : `tensor ${name}`, "km-name"),
      !this.density.narrow && label(
        x,
        y + 25,
        all > cells.length ? `${unit}s ${first}–${end - 1}` : shape.join(" × "),
        "km-small",
      ),
      ...cells,
    );
  }

  /** @param {Box} box @param {number} state @param {string | null} image */
  pageShapes(box, state, image = null) {
    const radius = Math.min(4, box.width / 5), ringed = state === READING;
    const body = rect(
      inset(box, ringed ? Math.min(3, box.width / 4) : 0),
      `km-page-${state}`,
      radius,
    );
    if (state === FILLING) body.style.fill = this.filling.fill;
    const shapes = /** @type {SVGElement[]} */ ([body]);
    if (ringed) shapes.push(rect(box, "km-page-ring", radius + 1));
    if (image && state >= READY && box.width > 16) {
      const within = inset(box, ringed ? 4.5 : 2.5);
      shapes.push(svg("image", { ...within, href: image, preserveAspectRatio: "none" }));
    }
    return shapes;
  }

  /** @param {Data["buffers"][0]} buffer @param {Picture} picture @param {string | null} chosen */
  drawBuffer(buffer, picture, chosen) {
    const { index, per, pages } = buffer, { beside, narrow, terse } = this.density;
    const box = this.boxes[`buffer${index}`];
    const [cells, write, read, filled] = picture[`buffer${index}`];
    const boxOf = (/** @type {number} */ cell) => this.boxes[`page${index}.${cell}`];
    const pointer = (/** @type {number} */ page, /** @type {"write" | "read"} */ which) => {
      const at = boxOf(Math.floor(page / per)), [x] = centre(at), above = which === "write";
      // The word keeps clear of the wrap's track.
      const inward = x > (boxOf(0).x + boxOf(cellCount(buffer) - 1).x + at.width) / 2 + 1 ? -8 : 8,
        readClasses = `km-tiny${inward < 0 ? " km-end" : ""}`;
      const y = above ? at.y - (terse ? 1 : 3) : at.y + at.height + (terse ? 1 : 3);
      return svg(
        "g",
        { "data-pointer": which, "data-at": page },
        pointerShape(x, y, which),
        !terse &&
          (above
            ? label(x + 8, y - 1, which, "km-tiny")
            : label(x + inward, y + 8, which, readClasses)),
      );
    };
    // The wrap: a track from the last page, round underneath, back to the first.
    const head = boxOf(0), tail = boxOf(cellCount(buffer) - 1);
    const under = tail.y + tail.height + pointerRoom(this.density) + 2,
      right = tail.x + tail.width + 3;
    const wrap = `M${right} ${centre(tail)[1]}h8q6 0 6 6V${under - 6}q0 6-6 6H${head.x - 10}` +
      `q-6 0-6-6V${centre(head)[1] + 6}q0-6 6-6h9`;
    const track = this.drawWire(wrap, false);
    track.classList.add("km-wrap");
    const margin = narrow ? 4 : 9, baseline = box.y + (narrow ? 13 : 16);
    const usage = narrow ? `${filled} of ${pages}` : `${filled} of ${counted(pages, "page")} full`;
    const shared = per > 1 && !narrow && `${per} a cell`;
    const notes = beside
      ? [usage, shared].map((text, n) =>
        text && label(box.x + margin, baseline + 14 * (n + 1), text, "km-small")
      )
      : [
        label(
          box.x + box.width - margin,
          baseline,
          usage + (shared ? `, ${shared}` : ""),
          "km-small km-end",
        ),
      ];
    return svg(
      "g",
      { "data-buffer": index },
      rect(box, "km-part", 7),
      buffer.label && svg("title", {}, `buffer ${index}: ${buffer.label}`),
      label(
        box.x + margin,
        baseline,
        buffer.label ? clipped(`${index} ${buffer.label}`, 10) : `buffer ${index}`,
        "km-name",
      ),
      ...notes,
      !narrow && track,
      ...upTo(cellCount(buffer)).map((cell) =>
        this.drawPage(buffer, cell, Number(cells[cell]), picture, chosen)
      ),
      pointer(write, "write"),
      pointer(read, "read"),
    );
  }

  /**
   * @param {Data["buffers"][0]} buffer @param {number} cell @param {number} state
   * @param {Picture} picture @param {string | null} chosen
   */
  drawPage({ index, per }, cell, state, picture, chosen) {
    const name = `page${index}.${cell}`, box = this.boxes[name];
    const [origin, tile] = picture[name];
    const [x, y] = centre(box);
    const text = state <= RESERVED ? `${cell * per}` : origin;
    const from = state > RESERVED && origin ? `, from ${origin}` : "";
    const spoken = `Page ${cell * per} of buffer ${index}: ${PAGE_STATES[state]}${from}`;
    const choose = () => this.choose(name);
    return svg(
      "g",
      {
        class: "km-page",
        "data-page": name,
        "data-state": PAGE_STATES[state],
        tabindex: 0,
        role: "button",
        "aria-label": spoken,
        click: choose,
        keydown: ownKeys({ Enter: choose, " ": choose }),
      },
      svg("title", {}, spoken),
      rect(inset(box, -2.5), name === chosen ? "km-page-halo km-chosen" : "km-page-halo", 6),
      ...this.pageShapes(box, state, state >= READY ? this.thumbnail(tile) : null),
      text && box.width >= Math.max(19, 7 * text.length + 5) &&
        label(x, y + 4, text, `km-middle ${state <= RESERVED ? "km-small" : "km-halo"}`),
    );
  }

  /** @param {Data} data @param {number} cpu @param {Picture} picture @param {boolean} acts */
  drawCpu(data, cpu, picture, acts) {
    const box = this.boxes[`cpu${cpu}`];
    const hasKernel = data.cpus[cpu] in data.kernels;
    const unused = !hasKernel || cpu >= UNPACK && !data.computes;
    const [status, reason, place] = unused ? ["idle", null, null] : picture[`cpu${cpu}`];
    const excuse = hasKernel ? "works on no tile" : "has no kernel";
    const doing = unused ? excuse : reason ? `waits for ${reason}` : status;
    const { narrow } = this.density, margin = narrow ? 5 : 10;
    const [first, second] = [box.y + box.height * 0.42, box.y + box.height * 0.81];
    const brief = shortened(doing, Math.floor((box.width - margin) / (narrow ? 5.1 : 5.8)));
    return svg(
      "g",
      {
        class: `km-cpu${acts ? " km-acts" : ""}${unused ? " km-unused" : ""}`,
        "data-cpu": data.cpus[cpu],
        "data-status": status,
      },
      svg("title", {}, `${data.cpus[cpu]}: ${doing}`),
      rect(box, "km-part", 7),
      svg("path", {
        d: STATUS_SIGNS[/** @type {keyof STATUS_SIGNS} */ (status)],
        transform: `translate(${box.x + margin + 4} ${first - 4})`,
      }),
      label(box.x + margin + 14, first, data.cpus[cpu], "km-name"),
      place && !narrow && label(box.x + box.width - 8, first, `line ${place[1]}`, "km-tiny km-end"),
      label(box.x + margin, second, brief, "km-doing"),
    );
  }

  /** @param {Data} data @param {Picture} picture */
  drawDest(data, picture) {
    const box = this.boxes.dest;
    const registers = upTo(data.halves).flatMap((half) => {
      /** @type {number[]} */
      const [, held = FREE, ...written] = picture.dest.find((/** @type {number[]} */ [n]) =>
        n === half
      ) ?? [];
      return upTo(data.registers).map((register) => {
        const at = this.boxes[`dest${half}.${register}`];
        const state = written.includes(register)
          ? Math.max(held, FILLING)
          : Math.min(held, RESERVED);
        const classes = `km-middle ${state <= RESERVED ? "km-small" : "km-halo"}`;
        return svg(
          "g",
          { "data-register": register, "data-state": PAGE_STATES[state] },
          svg("title", {}, `Dest register ${register}: ${PAGE_STATES[state]}`),
          ...this.pageShapes(at, state),
          label(centre(at)[0], at.y + 14.5, `${register}`, classes),
        );
      });
    });
    return svg(
      "g",
      { class: data.computes ? "" : "km-unused" },
      rect(box, "km-part", 7),
      label(box.x + 9, box.y + 14, "dest", "km-name"),
      label(
        box.x + box.width - 5,
        box.y + 14,
        data.halves > 1 ? "2 halves" : "registers",
        "km-tiny km-end",
      ),
      ...registers,
    );
  }
}
