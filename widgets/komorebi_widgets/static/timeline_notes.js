/** The rows under a lane of the Timeline: the messages that its CPU sends, and its zones. */
import { counted, duration, label, rect, svg, upTo } from "./parts/dom.js";

/**
 * @typedef {object} Notes
 * @property {string} cpu
 * @property {[time: number, text: string, ofThisCore: boolean][]} [messages] Empty if too many.
 * @property {[
 *   start: number, cycles: number, depth: number, name: string, line: string, passages: number,
 * ][]} [zones]
 */
/**
 * @typedef {object} Scale What a row needs of the Timeline.
 * @property {number[]} span
 * @property {(cycles: number) => number} xOf
 * @property {(told: string, start: number) => object} readable
 */
/**
 * @typedef {object} NoteRow
 * @property {string} name
 * @property {(scale: Scale, middle: number, pitch: number) => SVGElement[]} draw
 */

const LETTER_WIDTH = 6.4;

/** @param {Notes} lane @returns {NoteRow[]} */
export function noteRows(lane) {
  const depths = Math.max(0, ...(lane.zones ?? []).map(([, , depth]) => depth + 1));
  /** @type {NoteRow[]} */
  const rows = upTo(depths).map((depth) => ({
    name: "zones",
    draw: (scale, middle, pitch) => drawZones(lane, depth, scale, middle, pitch),
  }));
  if (lane.messages) {
    rows.unshift({ name: "sends", draw: (scale, middle) => drawMessages(lane, scale, middle) });
  }
  return rows;
}

/** @param {number} x @param {number} middle @param {boolean} ofThisCore */
export function messageMark(x, middle, ofThisCore) {
  return ofThisCore
    ? svg("path", { class: "km-message", d: `M${x} ${middle - 6}l4.5 6l-4.5 6l-4.5-6z` })
    : svg("path", { class: "km-message km-to-other", d: `M${x - 0.6} ${middle - 4}h1.2v8h-1.2z` });
}

/** @param {Notes} lane @param {Scale} scale @param {number} middle */
function drawMessages({ cpu, messages = [] }, scale, middle) {
  const [start, end] = scale.span;
  return messages.filter(([time]) => time >= start && time <= end).map(([time, text, own]) =>
    svg(
      "g",
      { class: "km-stretch", ...scale.readable(`At ${duration(time)}, ${cpu} ${text}`, time) },
      rect({ x: scale.xOf(time) - 3, y: middle - 7, width: 6, height: 14 }, "km-reach"),
      messageMark(scale.xOf(time), middle, own),
    )
  );
}

/** @param {Notes} lane @param {number} row @param {Scale} scale @param {number} middle @param {number} pitch */
function drawZones({ cpu, zones = [] }, row, scale, middle, pitch) {
  const [first, last] = scale.span, height = Math.min(pitch - 2, 18);
  return zones.flatMap(([start, cycles, depth, name, line, passages]) => {
    if (depth !== row || start > last || start + cycles < first) return [];
    const x = scale.xOf(start), width = Math.max(scale.xOf(start + cycles) - x, 1);
    const times = passages > 1 ? `, ${counted(passages, "time")} in` : ":";
    const told = `${cpu} is in zone “${name}”${times} ${duration(cycles)} ` +
      `(${cycles} cycles, modelled)${line && `, from ${line}`}`;
    const text = passages > 1 ? `${name} × ${passages}` : name;
    const room = Math.floor((width - 6) / LETTER_WIDTH);
    return svg(
      "g",
      {
        class: "km-zone",
        "data-zone": name,
        "data-cycles": cycles,
        ...scale.readable(told, start),
      },
      rect({ x, y: middle - height / 2, width, height }, "", 2),
      room >= Math.min(3, text.length) &&
        label(x + 4, middle + 4, text.length > room ? `${text.slice(0, room - 1)}…` : text),
    );
  });
}
