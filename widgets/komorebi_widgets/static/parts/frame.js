/** What surrounds every view: its heading, notes, legend, full-size mode and link to Python. */
import { html, refill, svg } from "./dom.js";
import { announce, lostKernelNote } from "./kernel.js";

/**
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: () => void) => void} on
 */

const ICONS = {
  grow: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  close: "M3 3l10 10M13 3L3 13",
  first: "M4 3v10M12 3L7 8l5 5",
  back: "M10.5 3l-5 5 5 5",
  next: "M5.5 3l5 5-5 5",
  last: "M12 3v10M4 3l5 5-5 5",
  play: "M5 3v10l8-5z",
  pause: "M5 3v10M11 3v10",
  plus: "M3 8h10M8 3v10",
  minus: "M3 8h10",
};

/** @param {HTMLElement} button @param {keyof ICONS} icon @param {string} name */
export function setIcon(button, icon, name) {
  button.title = button.ariaLabel = name;
  // A mask, not an element: the first svg in a view is its picture.
  const image = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="${
    ICONS[icon]
  }" fill="${icon === "play" ? "#000" : "none"}" stroke="#000" stroke-width="1.8"
    stroke-linecap="round" stroke-linejoin="round"/></svg>`;
  button.style.setProperty("--km-icon", `url("data:image/svg+xml,${encodeURIComponent(image)}")`);
}

/** @param {keyof ICONS} icon @param {string} name @param {() => void} click */
export function iconButton(icon, name, click) {
  const button = html("button", { type: "button", class: "km-button km-icon", click });
  setIcon(button, icon, name);
  return button;
}

/** @param {string} text @param {SVGElement[]} shapes Drawn within 18 by 18. */
export function legendEntry(text, ...shapes) {
  const swatch = svg("svg", { width: 18, height: 18, "aria-hidden": "true" }, ...shapes);
  return html("span", {}, swatch, text);
}

/** Diagonal stripes, for a meaning that must not rest on colour. @param {string} name */
export function stripes(name) {
  const id = `km-${Math.random().toString(36).slice(2)}`;
  const size = { width: 5, height: 5 };
  const pattern = svg(
    "pattern",
    { id, ...size, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
    svg("rect", { ...size, class: `km-${name}-ground` }),
    svg("rect", { ...size, width: 1.8, class: `km-${name}-stripe` }),
  );
  return { pattern, fill: `url(#${id})` };
}

export class Frame {
  /** @param {HTMLElement} root @param {Model} model @param {string} name */
  constructor(root, model, name) {
    this.model = model;
    this.title = html("span", { class: "km-title" });
    this.tools = html("span", { class: "km-tools" });
    this.body = html("div", { class: "km-body" });
    this.notes = html("div", { class: "km-notes" });
    this.legend = html("div", { class: "km-legend" });
    /** @type {Record<string, () => void>} */
    this.keys = {};
    this.sizeButton = iconButton("grow", "Full size", () => this.toggleSize());
    this.dialog = html("dialog", { class: "km-full", close: () => this.shrink() });
    this.root = root;
    const origin = html("span", { class: "km-aside" });
    const sayOrigin = () => {
      origin.textContent = model.get("_origin");
      origin.hidden = !origin.textContent;
    };
    sayOrigin();
    this.watch(["_origin"], sayOrigin);
    this.node = html(
      "div",
      {
        class: `km-frame km-${name.toLowerCase()}`,
        tabindex: 0,
        role: "group",
        "aria-label": name,
        keydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
      },
      html("div", { class: "km-head" }, this.title, origin, this.tools, this.sizeButton),
      lostKernelNote(model),
      this.body,
      this.notes,
      this.legend,
    );
    // MathJax would otherwise typeset whatever lies between two dollar signs.
    root.classList.add("km-widget", "tex2jax_ignore", "mathjax_ignore");
    root.append(this.node, this.dialog);
  }

  /** Whether a kernel is behind the view, to supply what the page does not hold. */
  get live() {
    return !this.model.get("_alone");
  }

  /** What kind of time the view shows. */
  get timeKind() {
    return String(this.model.get("_origin")).startsWith("attached") ? "card's clock" : "modelled";
  }

  get fullSize() {
    return this.dialog.open;
  }

  /** @param {string} name @param {unknown} value */
  send(name, value) {
    this.model.set(name, value);
    this.model.save_changes();
  }

  /** @param {string[]} names @param {() => void} listener */
  watch(names, listener) {
    for (const name of names) this.model.on(`change:${name}`, listener);
  }

  /** What Python has looked up under this number, asking for it if need be. @param {number} wanted */
  detail(wanted) {
    const detail = this.model.get("_detail");
    if (detail.wanted === wanted) return detail;
    if (this.live && this.model.get("_wanted") !== wanted) this.send("_wanted", wanted);
    return null;
  }

  /** @param {HTMLElement} node @param {() => void} listener */
  onResize(node, listener) {
    let width = node.clientWidth;
    new ResizeObserver(() => {
      if (node.clientWidth && node.clientWidth !== width) requestAnimationFrame(listener);
      width = node.clientWidth;
    }).observe(node);
  }

  /** Another core needs other data, and so a kernel. @param {number[]} cores */
  coreMenu(cores) {
    const core = this.model.get("core");
    const listed = [...new Set([...cores, core])].sort((a, b) => a - b);
    const menu = html(
      "select",
      { "aria-label": "Core", change: () => this.send("core", Number(menu.value)) },
      ...listed.map((value) =>
        html("option", { value, selected: value === core }, `core ${value}`)
      ),
    );
    return this.live && listed.length > 1 && menu;
  }

  /** @param {(string | false)[]} notes */
  setNotes(...notes) {
    refill(this.notes, ...notes.map((note) => note && html("div", {}, note)));
  }

  toggleSize() {
    if (this.fullSize) return this.dialog.close();
    // The page behind keeps its height, and so its scroll position.
    this.root.style.minHeight = `${this.root.offsetHeight}px`;
    this.dialog.append(this.node);
    this.dialog.showModal();
    setIcon(this.sizeButton, "close", "Leave full size");
    this.node.focus();
  }

  shrink() {
    this.dialog.before(this.node);
    this.root.style.minHeight = "";
    setIcon(this.sizeButton, "grow", "Full size");
    this.node.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    // JupyterLab would take a plain key for a shortcut of its own: x cuts the cell.
    if (event.key !== "Escape" && !event.shiftKey) event.stopPropagation();
    if (target.matches("select") || (target.matches("button") && /^( |Enter)$/.test(event.key))) {
      return;
    }
    const action = event.key === "f" ? () => this.toggleSize() : this.keys[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }
}

/**
 * The default export of a view's module.
 * @param {string} name @param {(frame: Frame) => void} draw
 */
export function defineView(name, draw) {
  return {
    /** @param {{model: Model}} context */
    initialize: ({ model }) => announce(model),
    /** @param {{model: Model, el: HTMLElement}} context */
    render({ model, el }) {
      draw(new Frame(el, model, name));
    },
  };
}
