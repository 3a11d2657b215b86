/** Runs cells one at a time, earlier ones first, and starts and ends the kernel under them. */
import { Kernel } from "./kernel.js";

/** @import {Bar} from "../reading/bar.js" */
/** @import {Cell} from "./cell.js" */

const STOPPED =
  "Stopped. Your edits are kept. Python starts afresh, so earlier cells will run again.";

export class Runner {
  /** @type {Kernel | undefined} */
  #kernel;
  #isReady = false;
  /** @type {Cell[]} */
  #queue = [];
  /** @type {Cell | undefined} */
  #running;
  /** The last cell that the reader asked for. @type {Cell | undefined} */
  #asked;
  #root;
  #cells;
  #bar;

  /** @param {string} root @param {Cell[]} cells @param {Bar} bar */
  constructor(root, cells, bar) {
    this.#root = root;
    this.#cells = cells;
    this.#bar = bar;
  }

  async start() {
    if (this.#kernel) return;
    const bar = this.#bar;
    const kernel = this.#kernel = new Kernel({
      download: (loaded, total) => bar.showDownload(loaded, total),
      notice: (text) => {
        bar.showDownload(0, 0); // it may have failed, and one that goes on shows again
        bar.tell(text, text);
      },
      activity: () => this.#showStatus(),
      crash: (why) => this.#fail(kernel, `Python has crashed: ${why}`),
    });
    bar.retract("start");
    bar.started = true;
    this.#showStatus();
    try {
      await kernel.start(this.#root);
    } catch (error) {
      const why = error instanceof Error ? error.message : error;
      return this.#fail(kernel, `The lesson could not start. ${why}`);
    }
    if (kernel !== this.#kernel) return;
    this.#isReady = true;
    this.#work();
  }

  /** @param {Cell} cell */
  run(cell) {
    this.#bar.retract("stop");
    this.#asked = cell;
    const earlier = this.#cells.slice(0, cell.number - 1).filter(({ hasRun }) => !hasRun);
    for (const next of [...earlier, cell].filter((next) => !this.#queue.includes(next))) {
      this.#queue.push(next);
      if (next !== this.#running) next.state = "waiting";
    }
    this.start();
    this.#work();
  }

  runAll() {
    if (this.#cells.some(({ hasRun }) => hasRun)) this.#end();
    this.run(this.#cells[this.#cells.length - 1]);
  }

  /** Nothing can interrupt a worker, so Stop ends it. While loading, it gives the download up. */
  stop() {
    const wasReady = this.#isReady;
    this.#end();
    if (!wasReady) return void (this.#bar.started = false);
    this.#bar.tell("stop", STOPPED);
    this.start();
  }

  async #work() {
    const kernel = this.#kernel;
    if (!kernel || !this.#isReady || this.#running) return;
    while ((this.#running = this.#queue.shift())) {
      this.#showStatus();
      const cell = this.#running;
      try {
        if (!await cell.execute(kernel)) this.#giveUpAfter(cell);
      } catch (error) {
        this.#fail(kernel, `Python has crashed: ${error}`);
      }
      if (kernel !== this.#kernel) return;
    }
    this.#showStatus();
  }

  /** @param {Cell} failed */
  #giveUpAfter(failed) {
    const dropped = this.#queue.splice(0);
    for (const cell of dropped) cell.state = cell === failed ? "failed" : "blocked";
    if (this.#asked === failed) return;
    this.#bar.tell("stop", `Cell ${failed.number} failed, so the cells after it were not run.`);
    failed.reveal();
  }

  /** @param {Kernel} kernel @param {string} why */
  #fail(kernel, why) {
    if (kernel !== this.#kernel) return; // it was ended on purpose
    this.#end();
    this.#bar.started = false;
    const advice = "Your edits are kept, and Run here tries again.";
    this.#bar.tell("start", `${why.trim().replace(/\.$/, "")}. ${advice}`);
  }

  #end() {
    const kernel = this.#kernel;
    this.#kernel = this.#running = undefined;
    this.#isReady = false;
    this.#queue = [];
    kernel?.end();
    this.#bar.showDownload(0, 0);
    for (const cell of this.#cells) cell.forget();
  }

  #showStatus() {
    if (!this.#kernel) return;
    if (!this.#isReady) this.#bar.status = "Loading";
    else if (this.#running) this.#bar.status = `Running cell ${this.#running.number}`;
    else this.#bar.status = this.#kernel.isBusy ? "Running" : "Ready";
  }
}
