/** The kernels' text, with the line that each CPU is at. */
import { html, refill } from "./dom.js";
import { accessBadge } from "./findings.js";

const CPP_TOKEN = new RegExp(
  [
    /(\/\/.*|\/\*[^]*?\*\/)/,
    /("(?:\\.|[^"\\\n])*"|\b\d[\w.']*)/,
    /(#\w+|\b(?:auto|bool|break|const|constexpr|continue|else|false|float|for|if|int)\b)/,
    /(\b(?:kernel|let|return|static|struct|true|u?int\d+_t|var|void|volatile|while)\b)/,
  ].map((part) => part.source).join("|"),
  "g",
);
const TOKEN_CLASSES = ["", "km-comment", "km-literal", "km-keyword", "km-keyword"];

/** @typedef {[file: string, line: number]} Place */
/** @typedef {{name: string, status: string, place: Place | null, acts: boolean}} Marker */

/**
 * A row for each line. A wrapped line hangs from its own indentation, drawn at `spaceWidth`.
 * @param {string} text
 */
export function colouredLines(text, spaceWidth = 0.375) {
  /** @type {[string, string][][]} */
  const lines = [[]];
  // `split` gives the text between tokens, and then each group of the token.
  text.replace(/\r\n?/g, "\n").trimEnd().split(CPP_TOKEN).forEach((piece, index) => {
    piece?.split("\n").forEach((part, breaks) => {
      if (breaks) lines.push([]);
      if (part) lines[lines.length - 1].push([part, TOKEN_CLASSES[index % TOKEN_CLASSES.length]]);
    });
  });
  return lines.map((tokens, index) => {
    const indent = tokens[0]?.[0].match(/^\s*/)?.[0] ?? "";
    if (indent) tokens[0][0] = tokens[0][0].slice(indent.length);
    const spans = tokens.map(([part, kind]) => kind ? html("span", { class: kind }, part) : part);
    const code = html(
      "span",
      { class: "km-code" },
      ...spans,
      html("span", { class: "km-markers" }),
    );
    code.style.paddingLeft = `${
      2 + Math.min(indent.replaceAll("\t", "    ").length, 32) * spaceWidth
    }ch`;
    return html("div", { class: "km-line", "data-line": index + 1 }, code);
  });
}

/** The element that scrolls a listing's lines. @param {string} name */
export function listing(name) {
  return html("div", { class: "km-lines", tabindex: 0, role: "group", "aria-label": name });
}

/**
 * Scrolls a listing to its lit lines, or to the chief one if they are far apart. Any that would be
 * out of sight stick to its top or bottom. `scrollIntoView` would move the page too.
 * @param {HTMLElement} lines @param {Element | undefined} chief
 */
export function showLitLines(lines, chief) {
  const rows = /** @type {HTMLElement[]} */ ([...lines.children]);
  // A line that sticks does not tell its true place.
  for (const row of rows) row.style.top = row.style.bottom = "";
  const lit = rows.filter((row) => row.dataset.status);
  const heightOf = (/** @type {HTMLElement[]} */ some) =>
    some.reduce((sum, row) => sum + row.offsetHeight, 0);
  const stuck = lit.map((_, n) => [heightOf(lit.slice(0, n)), heightOf(lit.slice(n + 1))]);
  lines.style.minHeight = `${heightOf(lit)}px`;
  const at = lit.findIndex((row) => row === chief);
  if (at >= 0) {
    const { scrollTop, clientHeight } = lines;
    const end = (/** @type {number} */ n) => lit[n].offsetTop + lit[n].offsetHeight;
    let [top, bottom] = [lit[0].offsetTop, end(lit.length - 1)];
    if (bottom - top > clientHeight) {
      [top, bottom] = [lit[at].offsetTop - stuck[at][0], end(at) + stuck[at][1]];
    }
    if (top < scrollTop + 8 || bottom > scrollTop + clientHeight - 8) {
      lines.scrollTop = (top + bottom - clientHeight) / 2;
    }
  }
  lit.forEach((row, n) =>
    [row.style.top, row.style.bottom] = stuck[n].map((pixels) => `${pixels}px`)
  );
}

export class SourcePane {
  /** @param {string} role @param {string} file @param {Record<string, string>} sources */
  constructor(role, file, sources) {
    this.home = file;
    this.sources = sources;
    this.file = "";
    this.name = html("div", { class: "km-file" });
    this.lines = listing(`The source of ${role}`);
    this.node = html("div", { class: "km-source", "data-role": role }, this.name, this.lines);
  }

  /**
   * @param {Marker[]} markers @param {{place: Place | null, access?: number}[]} blamed
   * @param {boolean} atMistake Whether a blamed line matters more than where the CPUs are.
   */
  show(markers, blamed, atMistake) {
    const placed = markers.filter(({ place }) => place && Object.hasOwn(this.sources, place[0]));
    const chief = placed.find((marker) => marker.acts) ?? placed[0];
    const file = chief?.place?.[0] ?? this.home;
    const opened = file !== this.file;
    if (opened) {
      this.name.textContent = this.file = file;
      refill(this.lines, ...colouredLines(this.sources[file] ?? ""));
    }
    for (const line of this.lines.querySelectorAll("[data-status]")) {
      line.removeAttribute("data-status");
      line.querySelector(".km-markers")?.replaceChildren();
    }
    const lineAt = (/** @type {Place | null | undefined} */ place) =>
      place?.[0] === file ? this.lines.children[place[1] - 1] : undefined;
    for (const { name, status, place } of placed) {
      const marker = html("span", { class: "km-marker", "data-status": status }, name);
      lineAt(place)?.setAttribute("data-status", status);
      lineAt(place)?.querySelector(".km-markers")?.append(marker);
    }
    for (const { place, access } of blamed) {
      lineAt(place)?.setAttribute("data-status", "failed");
      if (access === undefined) continue;
      lineAt(place)?.querySelector(".km-markers")?.append(accessBadge(access));
    }

    const [culprit, current] = [
      blamed.map(({ place }) => lineAt(place)).find(Boolean),
      lineAt(chief?.place),
    ];
    const line = atMistake ? culprit ?? current : current ?? culprit;
    showLitLines(this.lines, line);
    if (!line && (opened || !this.lines.scrollTop)) {
      const rows = /** @type {HTMLElement[]} */ ([...this.lines.children]);
      const main = rows.find((row) => row.textContent?.includes("kernel_main"));
      this.lines.scrollTop = (main?.offsetTop ?? 0) - 2;
    }
  }
}
