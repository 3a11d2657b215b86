/** Shows the edits that belong to no cell of the page, so that none is lost unseen. */
import { button, element } from "../reading/dom.js";
import { match } from "../reading/match.js";

/** @import {Original} from "../reading/site.js" */
/** @import {Work} from "../reading/work.js" */

const WHY =
  "Their cells have left the lesson, or were changed in two tabs at once, or this version " +
  "of the site cannot read them. They stay here, and in your download, until you discard them.";

/** @param {Original[]} cells @param {number | string} lesson @param {Work} work */
export function leftoversPanel(cells, lesson, work) {
  const summary = element("summary", "");
  const list = element("div", "");
  const panel = element("details", "km-here-leftovers", summary, element("p", "", WHY), list);
  let shown = "";
  const update = () => {
    const { leftovers } = match(cells, work.edits().filter((edit) => edit.lesson === lesson));
    if (shown === (shown = JSON.stringify(leftovers))) return;
    panel.hidden = !leftovers.length;
    summary.textContent = `Edits of yours that have no cell here: ${leftovers.length}`;
    list.replaceChildren(...leftovers.flatMap((edit) => [
      Object.assign(element("pre", "", edit.source), { tabIndex: 0 }),
      button("Discard", () => work.discard(edit)),
    ]));
  };
  update();
  work.addEventListener("change", update);
  return panel;
}
