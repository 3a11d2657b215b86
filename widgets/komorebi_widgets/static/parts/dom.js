/** Builds elements. Strings always become text nodes, so nobody's text can become markup. */

import { CHIP } from "./chip.js";

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, any>} Attributes A function is a listener; null and false are left out. */

/**
 * @template {Element} T
 * @param {T} node @param {Attributes} attributes @param {Child[]} children
 */
function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) {
      node.setAttribute(name, value);
    }
  }
  return refill(node, ...children);
}

/**
 * @template {Element} T
 * @param {T} node @param {Child[]} children
 */
export function refill(node, ...children) {
  node.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {number} x @param {number} y @param {string} text @param {string} classes */
export function label(x, y, text, classes = "") {
  return svg("text", { x, y, class: classes }, text);
}

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {Box} box @param {string} classes @param {number} rx */
export function rect({ x, y, width, height }, classes, rx = 0) {
  return svg("rect", { x, y, width, height, rx, class: classes });
}

/** @param {Box} box @param {number} by @returns {Box} */
export function inset({ x, y, width, height }, by) {
  return { x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by };
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** @param {number} count */
export function upTo(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** @param {number} value */
export function grouped(value) {
  return value.toLocaleString("en-US");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A time on the card's clock. @param {number} cycles */
export function duration(cycles) {
  const microseconds = cycles / CHIP.cyclesPerMicrosecond;
  if (microseconds >= 1e6) return `${(microseconds / 1e6).toFixed(2)} s`;
  if (microseconds >= 1e3) return `${(microseconds / 1e3).toFixed(2)} ms`;
  return `${microseconds.toFixed(2)} µs`;
}
