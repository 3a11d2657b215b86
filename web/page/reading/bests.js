/** Shows the reader's best scores: under a problem's title, and in the table of all problems. */
import { element } from "./dom.js";

/** @import {Lesson, Site} from "./site.js" */
/** @import {Work} from "./work.js" */

/** @param {Lesson} problem @param {number} cycles */
function medalFor({ marks = {} }, cycles) {
  return Object.keys(marks).findLast((medal) => cycles <= marks[medal]) ?? "no medal yet";
}

/** @param {Lesson} problem @param {Work} work @param {string} unit */
function bestOf(problem, work, unit) {
  const cycles = work.best(String(problem.number));
  return cycles && `${cycles.toLocaleString("en")}${unit}, ${medalFor(problem, cycles)}`;
}

/** @param {Site} site @param {Work} work */
export function showBests(site, work) {
  const line = element("p", "km-best");
  const own = site.lesson?.marks && site.lesson;
  if (own) document.getElementById("km-here")?.after(line);

  const problems = site.lessons.filter(({ marks }) => marks);
  const heading = element("th", "head text-right", element("p", "", "Your best"));
  document.querySelector(".km-problems thead tr")?.append(heading);
  const cells = [...document.querySelectorAll(".km-problems tbody tr")].map((row) => {
    const cell = row.appendChild(element("td", "text-right"));
    cell.dataset.heading = "Your best";
    return cell.appendChild(element("p", "km-best"));
  });

  const update = () => {
    const best = own && bestOf(own, work, " modelled cycles");
    line.hidden = !best;
    line.textContent = best ? `Your best in this browser: ${best}.` : "";
    cells.forEach((cell, at) => cell.textContent = bestOf(problems[at], work, "") || "");
  };
  update();
  work.addEventListener("change", update);
}
