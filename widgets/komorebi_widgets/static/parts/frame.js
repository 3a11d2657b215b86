/** What surrounds every view: its heading, notes, legend, keys, full size and link to Python. */
import { clamp, html, refill, svg } from "./dom.js";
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

/** @type {Record<string, string>} */
const KEY_CAPS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", " ": "Space" };
export const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
/** The height that a page's own bars take: the book's header on a phone, and JupyterLab's. */
const [PHONE_BARS, DESKTOP_BARS] = [76, 132];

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

/**
 * A keydown listener for a part of a view that has keys of its own while it has the focus.
 * @param {Record<string, () => void>} actions
 */
export function ownKeys(actions) {
  return (/** @type {KeyboardEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  };
}

/** @param {Element | null | undefined} node */
export function focusOn(node) {
  /** @type {HTMLElement | undefined} */ (node)?.focus({ preventScroll: true });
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
    this.keyHelp = html("div", { class: "km-keys" }, html("b", {}, "Keys"));
    this.bind("full size", { f: () => this.toggleSize() });
    // Heard before the page's own listeners: the book's would keep the dialog open.
    this.leaveOnEscape = ownKeys({ Escape: () => this.dialog.close() });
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
    this.head = html("div", { class: "km-head" }, this.title, origin, this.tools, this.sizeButton);
    this.node = html(
      "div",
      {
        class: `km-frame km-${name.toLowerCase()}`,
        tabindex: 0,
        role: "group",
        "aria-label": name,
        keydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
      },
      this.head,
      lostKernelNote(model),
      this.body,
      this.notes,
      this.legend,
      this.keyHelp,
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

  /** The height under the heading that can be on screen together with it. */
  get screenHeight() {
    const { clientWidth, clientHeight } = document.documentElement;
    const bars = this.fullSize ? 32 : clientWidth < 600 ? PHONE_BARS : DESKTOP_BARS;
    return clamp(clientHeight - bars, 480, 1100) - (this.head.offsetHeight || 30) - 6;
  }

  /**
   * Gives keys their actions, and lists them in the view.
   * @param {string} help @param {Record<string, () => void>} actions
   */
  bind(help, actions) {
    Object.assign(this.keys, actions);
    this.explain(help, Object.keys(actions));
  }

  /** Lists keys that a part of the view handles itself. @param {string} help @param {string[]} keys */
  explain(help, keys) {
    const caps = keys.map((key) => html("kbd", {}, KEY_CAPS[key] ?? key));
    // Full size, which every view has, stays last.
    const last = this.keyHelp.querySelector(":scope > span:last-child");
    this.keyHelp.insertBefore(html("span", {}, ...caps, ` ${help}`), last);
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

  /**
   * Calls back when the node's width changes, or `screenHeight`.
   * @param {HTMLElement} node @param {() => void} listener
   */
  onResize(node, listener) {
    const measure = () => `${node.clientWidth} ${this.screenHeight}`;
    let size = "";
    const check = () => {
      if (node.clientWidth && measure() !== size) requestAnimationFrame(redraw);
      size = measure();
    };
    const redraw = () => {
      if (node.clientWidth) return listener();
      // JupyterLab hides the page for one frame to change its theme, which no observer sees.
      size = "";
      requestAnimationFrame(check);
    };
    new ResizeObserver(check).observe(node);
    addEventListener("resize", check);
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
    addEventListener("keydown", this.leaveOnEscape, true);
    setIcon(this.sizeButton, "close", "Leave full size");
    this.node.focus();
  }

  shrink() {
    removeEventListener("keydown", this.leaveOnEscape, true);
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
    const action = this.keys[event.key];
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
