/** Marks what is done in the book's two sidebars: lessons on the left, exercises on the right. */
import { element } from "./dom.js";

/** @import {Site} from "./site.js" */
/** @import {Work} from "./work.js" */

/** @param {Element} link @param {string} text Empty for no mark. @param {string} meaning */
function mark(link, text, meaning) {
  link.querySelector(".km-tick")?.remove();
  if (!text) return;
  const tick = element("span", "km-tick", text);
  tick.role = "img";
  tick.title = tick.ariaLabel = meaning;
  link.prepend(tick);
}

/** @param {Site} site @param {Work} work */
export function showTicks(site, work) {
  const links = /** @type {HTMLAnchorElement[]} */ ([
    ...document.querySelectorAll(".bd-docs-nav a"),
  ]);
  const lessons = site.lessons.map((lesson) => {
    const page = `/${lesson.notebook.replace(/\.ipynb$/, ".html")}`;
    // A server may leave ".html" out of this page's own address.
    const link = lesson === site.lesson
      ? links.find((link) => link.matches(".current"))
      : links.find((link) => link.pathname.endsWith(page));
    return { link, exercises: lesson.exercises, isProblem: Boolean(lesson.marks) };
  });
  const headings = [...document.querySelectorAll(".page-toc a")].flatMap((link) => {
    const id = link.textContent?.trim().split(" ")[0] ?? "";
    return site.lesson?.exercises.includes(id) ? { link, id } : [];
  });
  const update = () => {
    for (const { link, exercises, isProblem } of lessons) {
      const done = exercises.filter((id) => work.isDone(id)).length;
      const text = done === exercises.length ? "✓" : `${done}/${exercises.length}`;
      const meaning = isProblem ? "passed" : `${done} of ${exercises.length} exercises passed`;
      if (link) mark(link, done ? text : "", meaning);
    }
    for (const { link, id } of headings) mark(link, work.isDone(id) ? "✓" : "", "passed");
  };
  update();
  work.addEventListener("change", update);
}
