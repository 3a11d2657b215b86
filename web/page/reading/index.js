/** All that a page loads before Run here: the button, the ticks, the bests and the download. */
import { downloadAnswers } from "./answers.js";
import { Bar } from "./bar.js";
import { showBests } from "./bests.js";
import { button, element } from "./dom.js";
import { readSite } from "./site.js";
import { obstacle } from "./support.js";
import { showTicks } from "./ticks.js";
import { Work } from "./work.js";

/** @import {Lesson, Site} from "./site.js" */

const INVITATION = "This page is a recording until you press Run here, at the top. That fetches " +
  "Python, the card and the compiler into your browser, and lets you change and run every cell.";

/** @param {Work} work @param {Bar} bar */
function reportStorage(work, bar) {
  let wasSaved = true;
  work.addEventListener("storage", () => {
    if (work.isSaved) bar.retract("storage");
    else if (wasSaved) {
      const full = /** @type {Error} */ (work.refusal).name === "QuotaExceededError";
      bar.tell(
        "storage",
        `This browser's storage is ${
          full ? "full" : "switched off"
        }, so your latest work will be ` +
          "lost when you leave the page. “Download answers”, under the title, keeps it.",
      );
    }
    wasSaved = work.isSaved;
  });
}

/** @param {Site} site @param {Lesson} lesson @param {Work} work @param {HTMLElement} panel */
function offerToRun(site, lesson, work, panel) {
  /** @type {import("../live/runner.js").Runner | undefined} */
  let runner;
  let attempts = 0;
  const bar = new Bar({ start, stop: () => runner ? runner.stop() : abandon() });
  const edited = work.edits().some((edit) => edit.lesson === lesson.number);
  const note = element("p", "", INVITATION, edited ? " It also brings back your edits." : "");
  const download = async () => bar.tell("answers", await downloadAnswers(site, work.edits()));
  const tools = element("div", "km-here-tools", button("Download answers", download));
  tools.append(...panel.children);
  panel.append(note, tools);
  reportStorage(work, bar);

  function abandon() {
    attempts++;
    bar.started = false;
  }

  async function start() {
    if (runner) return runner.start();
    const attempt = ++attempts;
    bar.retract("start");
    bar.started = true;
    bar.status = "Loading";
    const why = await obstacle();
    const live = why ? undefined : await fetchLive(site, attempt).catch(() => undefined);
    if (attempt !== attempts) return;
    if (live) return (runner = live.goLive({ site, lesson, work, bar, note, tools })).start();
    abandon();
    bar.tell(
      "start",
      why ??
        "The editors could not be downloaded. Check your connection, and press Run here again.",
    );
  }
}

/**
 * @param {Site} site
 * @param {number} attempt Goes in the address, since a browser never repeats a failed import.
 * @returns {Promise<typeof import("../live/index.js")>}
 */
async function fetchLive({ root, version }, attempt) {
  const query = `?v=${version}.${attempt}`;
  const style = element("link", "");
  const styled = new Promise((onload, onerror) => Object.assign(style, { onload, onerror }));
  Object.assign(style, { rel: "stylesheet", href: `${root}page/live-style.css${query}` });
  document.head.append(style);
  const address = `${root}page/live.js${query}`;
  return (await Promise.all([import(address), styled]))[0];
}

const site = readSite();
const work = new Work();
const panel = document.getElementById("km-here");
showTicks(site, work);
showBests(site, work);
if (site.lesson && panel) offerToRun(site, site.lesson, work, panel);
