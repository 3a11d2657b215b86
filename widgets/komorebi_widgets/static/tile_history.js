/** Where a number came from: two questions for Python, and the steps that it answers with. */
import { html, refill } from "./parts/dom.js";

/**
 * @typedef {object} HistoryStep
 * @property {string} text
 * @property {number[]} inputs The earlier steps that it used, counted from 0.
 * @property {string | null} place
 * @property {string | null} code
 */

/** @param {HistoryStep} step */
function historyItem({ text, inputs, place, code }) {
  const from = inputs.length > 0 && ` From ${inputs.map((index) => index + 1).join(" and ")}.`;
  return html(
    "li",
    {},
    text,
    from && html("span", { class: "km-aside" }, from),
    place &&
      html(
        "div",
        {},
        html("span", { class: "km-aside" }, place),
        " ",
        code && html("code", {}, code),
      ),
  );
}

export class HistoryPane {
  /** @param {import("./parts/frame.js").Frame} frame */
  constructor(frame) {
    this.frame = frame;
    const button = (/** @type {string} */ text, /** @type {string} */ about) =>
      html("button", { type: "button", class: "km-button", click: () => this.ask(about) }, text);
    this.buttons = html(
      "div",
      { class: "km-questions" },
      button("Where did this number come from?", "number"),
      button("First infinity or NaN", "overflow"),
    );
    this.answer = html("div", { "aria-live": "polite" });
    this.node = html("div", { class: "km-history" }, this.buttons, this.answer);
    if (frame.live && frame.model.get("_has_history")) {
      frame.bind("the value's history", { h: () => this.ask("number") });
    }
    frame.watch(["_question", "_alone"], () => this.draw());
    frame.watch(["_history"], () => {
      this.draw();
      if (frame.node.matches(":focus-within")) this.node.scrollIntoView({ block: "nearest" });
    });
    this.draw();
  }

  /** @param {string} about */
  ask(about) {
    const [, asked = 0] = this.frame.model.get("_question");
    if (this.frame.live) this.frame.send("_question", [about, asked + 1]);
  }

  draw() {
    const { frame } = this, question = frame.model.get("_question");
    /** @type {{question?: unknown[], title?: string, steps?: HistoryStep[]}} */
    const { question: answered = [], title, steps = [] } = frame.model.get("_history");
    this.buttons.hidden = !(frame.live && frame.model.get("_has_history"));
    this.node.hidden = this.buttons.hidden && !title;
    if (frame.live && question.join() !== answered.join()) {
      return refill(this.answer, html("div", { class: "km-aside" }, "Replaying the run…"));
    }
    refill(
      this.answer,
      title && html("b", {}, title),
      steps.length > 0 &&
        html("ol", { tabindex: 0, "aria-label": "Steps" }, ...steps.map(historyItem)),
    );
    const list = this.answer.querySelector("ol");
    if (list) list.scrollTop = list.scrollHeight;
  }
}
