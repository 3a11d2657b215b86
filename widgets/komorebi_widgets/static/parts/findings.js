/** A finding's report, and the numbers by which a view marks the two accesses of a race. */
import { html, label, svg } from "./dom.js";

/** @typedef {import("./sources.js").Place} Line */
/** @typedef {{who: string, core: number | null, place: Line | null, step?: number}} RaceAccess */
/**
 * @typedef {object} Finding
 * @property {string} severity
 * @property {string} title
 * @property {string} message
 * @property {string} advice
 * @property {Line | null} place
 * @property {[where: string, note: string][]} related
 * @property {RaceAccess[]} [accesses]
 */

/** For a view's title, if any of these ended the run. @param {Finding[]} findings */
export function failureTag(findings) {
  return findings.some(({ severity }) => severity === "error") &&
    html("span", { class: "km-failure" }, "the run failed");
}

/** @param {number} index */
export function accessBadge(index) {
  return html("span", { class: "km-badge" }, String(index + 1));
}

/** @param {number} index @param {number} x @param {number} y */
export function accessMark(index, x, y) {
  return svg(
    "g",
    { class: "km-access-mark", "data-access": index + 1 },
    svg("circle", { cx: x, cy: y, r: 8.5 }),
    label(x, y + 4, String(index + 1), "km-middle"),
  );
}

/**
 * @param {Finding} finding
 * @param {(access: RaceAccess) => import("./dom.js").Child} [beside] What follows an access.
 */
export function describeFinding(finding, beside) {
  const { severity, title, message, advice, place, related, accesses = [] } = finding;
  const aside = (/** @type {string} */ text) => html("span", { class: "km-aside" }, text);
  return html(
    "div",
    { class: "km-finding", "data-severity": severity },
    html("b", {}, `${severity}: ${title}`),
    place && !accesses.length && aside(` ${place.join(":")}`),
    ...accesses.map((access, index) =>
      html(
        "div",
        {},
        accessBadge(index),
        access.who,
        access.place && aside(` ${access.place.join(":")}`),
        beside?.(access),
      )
    ),
    html("div", {}, message),
    ...related.map(([where, note]) => html("div", {}, where && aside(`${where} `), note)),
    html("div", {}, `To fix it: ${advice}`),
  );
}
