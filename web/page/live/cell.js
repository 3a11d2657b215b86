/** One code cell of the page: its editor, its buttons and its output. */
import { OutputAreaModel, SimplifiedOutputArea } from "@jupyterlab/outputarea";
import { Widget } from "@lumino/widgets";
import { button, element } from "../reading/dom.js";
import { exerciseOf, nameOf } from "../reading/match.js";
import { Editor } from "./editor.js";

/** @import {Original} from "../reading/site.js" */
/** @import {Edit, Work} from "../reading/work.js" */
/** @import {Kernel} from "./kernel.js" */

const STATES = {
  new: "Not run yet",
  waiting: "Waiting",
  running: "Running",
  done: "Ran",
  failed: "Failed",
  blocked: "Not run, because an earlier cell failed. Run this one again to go on without that",
  stopped: "Stopped",
  forgotten: "Not run since the restart",
};
const MOST_OUTPUTS = 200;
const DRAWING_MS = 500;

export class Cell {
  /** @type {keyof STATES} */
  #state = "new";
  /** The text that the present kernel last ran. @type {string | undefined} */
  #ran;
  /** The text that Reset took away. @type {string | undefined} */
  #beforeReset;
  /** Whether the lesson's own text has changed since the reader edited it. */
  #outdated = false;
  /** @type {SimplifiedOutputArea | undefined} */
  #outputs;
  #words = element("span", "km-here-state");
  #resetButton = button("Reset", () => this.#reset());
  #original;
  #name;
  #work;
  #node;
  #outputHolder;
  #editor;

  /**
   * @param {Original} original @param {number} number From 1, among the code cells.
   * @param {number | string} lesson @param {Work} work @param {(cell: Cell) => void} run
   */
  constructor(original, number, lesson, work, run) {
    this.number = number;
    this.#original = original;
    this.#name = nameOf(original);
    this.#work = work;
    this.#node = document.getElementById(`cell-${original.id}`) ?? unseenCell();
    const input = this.#node.querySelector(".cell_input") ?? element("div", "");
    this.#outputHolder = /** @type {HTMLElement} */ (
      this.#node.querySelector(".cell_output") ??
        this.#node.appendChild(element("div", "cell_output"))
    );
    describePlots(this.#outputHolder, () => this.#ran === original.source);
    this.#editor = new Editor(input, {
      source: original.source,
      label: `Cell ${number}`,
      run: () => run(this),
      edited: () => {
        this.#beforeReset = undefined;
        this.#outdated = false;
        work.save(lesson, this.#name, this.#editor.text, original.source);
        this.#describe();
      },
    });
    const runButton = button("Run", () => run(this), "km-here-run");
    runButton.title = "Shift-Enter";
    const tools = element("div", "km-here-cell-tools", runButton, this.#resetButton, this.#words);
    tools.role = "group";
    tools.ariaLabel = `Cell ${number}`;
    input.append(tools);
  }

  get hasRun() {
    return this.#ran !== undefined;
  }

  /** @param {keyof STATES} state */
  set state(state) {
    this.#state = state;
    this.#describe();
  }

  /** Shows what is stored for this cell. @param {Edit | undefined} edit */
  restore(edit) {
    this.#name = edit?.name ?? nameOf(this.#original);
    this.#outdated = Boolean(edit && edit.base !== this.#original.source);
    if (edit) this.#beforeReset = undefined;
    this.#editor.replace(edit?.source ?? this.#original.source, { byReader: false });
    this.#describe();
  }

  /** Its kernel has ended. */
  forget() {
    this.#ran = undefined;
    if (this.#state === "running") this.state = "stopped";
    else this.state = this.#outputs ? "forgotten" : "new";
  }

  /** Rejects if the kernel ends first. @param {Kernel} kernel @returns {Promise<boolean>} No error. */
  async execute(kernel) {
    const source = this.#ran = this.#editor.text;
    this.state = "running";
    const holder = this.#outputHolder;
    holder.closest(".km-prediction")?.setAttribute("open", "");
    // The old output's room is kept until the new one is drawn, so that the page does not jump.
    holder.style.minHeight = `${holder.offsetHeight}px`;
    const outputs = this.#freshOutputs(kernel);
    try {
      outputs.future = kernel.execute(source);
      const succeeded = (await outputs.future.done).content.status === "ok";
      this.#noteVerdict(source, outputs.model.toJSON());
      this.state = succeeded ? "done" : "failed";
      return succeeded;
    } finally {
      setTimeout(() => this.#state === "running" || (holder.style.minHeight = ""), DRAWING_MS);
    }
  }

  /** Brings it into sight, with its code unfolded. */
  reveal() {
    this.#node.querySelector(":scope > details")?.setAttribute("open", "");
    this.#outputHolder.scrollIntoView({ block: "center" });
  }

  /** @param {Kernel} kernel */
  #freshOutputs({ rendermime }) {
    this.#outputs?.dispose();
    this.#outputHolder.replaceChildren();
    const model = new OutputAreaModel({ trusted: true });
    this.#outputs = new SimplifiedOutputArea({ model, rendermime, maxNumberOutputs: MOST_OUTPUTS });
    Widget.attach(this.#outputs, this.#outputHolder);
    return this.#outputs;
  }

  /** @param {string} source @param {any[]} outputs */
  #noteVerdict(source, outputs) {
    const exercise = exerciseOf(this.#original.source);
    if (!exercise) return;
    const texts = outputs.map((output) => String(output.data?.["text/plain"]));
    const kind = exercise.startsWith("P") ? "Problem" : "Exercise";
    const passed = texts.find((text) => text.startsWith(`✓ ${kind} ${exercise}: `));
    this.#work.noteVerdict(exercise, source, Boolean(passed));
    const cycles = passed?.match(/It takes ([\d,]+) modelled cycles/)?.[1];
    if (cycles) this.#work.noteScore(exercise, source, Number(cycles.replaceAll(",", "")));
  }

  #reset() {
    const text = this.#editor.text;
    const undoing = this.#beforeReset;
    this.#editor.replace(undoing ?? this.#original.source, { byReader: true });
    this.#beforeReset = undoing === undefined ? text : undefined;
    this.#describe();
  }

  #describe() {
    const text = this.#editor.text;
    const state = this.#state;
    const words = [STATES[state]];
    if (state === "new" && this.#outputHolder.firstChild) words.push("The output is a recording");
    if (["done", "failed"].includes(state) && text !== this.#ran) words[0] = "Changed since it ran";
    if (this.#outdated) {
      words.push("The lesson has a newer version of this cell, which Reset shows");
    }
    this.#words.textContent = words.join(". ");
    this.#node.dataset.state = state;
    const canUndo = this.#beforeReset !== undefined;
    this.#resetButton.textContent = canUndo ? "Undo reset" : "Reset";
    this.#resetButton.hidden = !canUndo && text === this.#original.source;
  }
}

/**
 * Gives a live plot the alternative text of the recorded one, while the cell is the lesson's own.
 * @param {HTMLElement} holder @param {() => boolean} isUnchanged
 */
function describePlots(holder, isUnchanged) {
  const recorded = holder.querySelector("img")?.alt;
  holder.addEventListener("load", ({ target }) => {
    if (!(target instanceof HTMLImageElement)) return;
    target.alt ||= isUnchanged() && recorded || "A plot that this cell drew";
  }, { capture: true });
}

/** A cell that the book leaves out must still run. */
function unseenCell() {
  return document.body.appendChild(Object.assign(element("div", ""), { hidden: true }));
}
