/** Turns a lesson's page into a notebook. It is fetched when Run here is pressed. */
import { button } from "../reading/dom.js";
import { match } from "../reading/match.js";
import { Cell } from "./cell.js";
import { leftoversPanel } from "./leftovers.js";
import { Runner } from "./runner.js";

/** @import {Bar} from "../reading/bar.js" */
/** @import {Lesson, Site} from "../reading/site.js" */
/** @import {Work} from "../reading/work.js" */

const HELP = "Change any cell, and run it with Shift-Enter or its Run button. Earlier cells that " +
  "have not run go first. Your edits are kept in this browser. Once you type in a cell, Tab " +
  "indents, and Escape and then Tab leaves it.";

/**
 * @param {{site: Site, lesson: Lesson, work: Work, bar: Bar, note: Element, tools: Element}} page
 */
export function goLive({ site, lesson, work, bar, note, tools }) {
  const cells = site.cells.map((original, at) =>
    new Cell(original, at + 1, lesson.number, work, (cell) => runner.run(cell))
  );
  const runner = new Runner(site.root, cells, bar);
  const restore = () => {
    const { matched } = match(site.cells, work.take(lesson.number));
    cells.forEach((cell, at) => cell.restore(matched[at]));
  };
  restore();
  work.addEventListener("elsewhere", restore);
  note.textContent = HELP;
  tools.prepend(button("Restart and run all", () => runner.runAll()));
  tools.after(leftoversPanel(site.cells, lesson.number, work));
  return runner;
}
