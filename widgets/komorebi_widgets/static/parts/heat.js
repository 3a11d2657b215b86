/** Heat maps. The scale darkens steadily, so it reads the same without colour vision. */
import { clamp, html } from "./dom.js";
import { briefly } from "./formats.js";

const HEAT_STOPS = [[240, 249, 232], [168, 221, 196], [78, 179, 211], [28, 116, 180], [
  12,
  44,
  110,
]];
const NOT_FINITE = [213, 94, 0];

/** @typedef {[number, number]} Range */

/** @param {number[]} values @returns {Range} */
export function rangeOf(values) {
  const finite = values.filter(Number.isFinite);
  return finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
}

/** How far up the scale a value is, from 0 to 1. @param {number} value @param {Range} range */
export function heatLevel(value, [least, most]) {
  if (!Number.isFinite(value)) return NaN;
  return most > least ? clamp((value - least) / (most - least), 0, 1) : 0.5;
}

/** @param {number} level */
export function heatColour(level) {
  if (Number.isNaN(level)) return NOT_FINITE;
  const position = level * (HEAT_STOPS.length - 1);
  const below = Math.min(Math.floor(position), HEAT_STOPS.length - 2);
  const [from, to] = HEAT_STOPS.slice(below);
  return from.map((part, channel) => Math.round(part + (to[channel] - part) * (position - below)));
}

/** Black or white, whichever has more contrast with this colour. @param {number[]} colour */
export function inkOn(colour) {
  const [red, green, blue] = colour.map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff";
}

/**
 * An image's URL, with a pixel for each colour. A null is left clear.
 * @param {number} width @param {number} count @param {(at: number) => number[] | null} colourAt
 */
export function pixelImage(width, count, colourAt) {
  const height = Math.max(1, Math.ceil(count / width));
  const image = new ImageData(width, height);
  for (let at = 0; at < count; at++) {
    const colour = colourAt(at);
    if (colour) image.data.set([...colour, 255], 4 * at);
  }
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}

/** @param {number[]} values 32 to a row. @param {Range} range */
export function heatImage(values, range = rangeOf(values)) {
  return pixelImage(32, values.length, (at) => heatColour(heatLevel(values[at], range)));
}

/** @param {Range} range */
export function heatScale([least, most]) {
  const ramp = html("span", { class: "km-ramp" });
  ramp.style.background = `linear-gradient(90deg, ${HEAT_STOPS.map((stop) => `rgb(${stop})`)})`;
  return html("span", { class: "km-scale" }, briefly(least), ramp, briefly(most));
}
