/** How an editor reads and marks a cell that starts with one of the course's magics. */
import { cppLanguage } from "@codemirror/lang-cpp";
import { pythonLanguage } from "@codemirror/lang-python";
import { rustLanguage } from "@codemirror/lang-rust";
import { Decoration, EditorView } from "@codemirror/view";
import { parseMixed } from "@lezer/common";

const NEXT_FILE = /^[ \t]*%%kernel\b.*/gm;
const MAGIC = /^\s*%%\w/;
/** @type {Record<string, string>} */
const CHANGES = { "+": "km-here-added", "-": "km-here-removed", "@": "km-here-magic" };

/** Python, and then C++ under each line `%%kernel NAME`. */
const hostLanguage = pythonLanguage.configure({
  wrap: parseMixed((node, input) => {
    if (!node.type.isTop) return null;
    const headings = [...input.read(0, input.length).matchAll(NEXT_FILE)];
    const overlay = headings.map((heading, at) => ({
      from: heading.index + heading[0].length,
      to: headings[at + 1]?.index ?? input.length,
    })).filter(({ from, to }) => from < to);
    return overlay.length ? { parser: cppLanguage.parser, overlay } : null;
  }),
});

/** @param {(line: string) => string | false | undefined} classOf */
function markedLines(classOf) {
  return EditorView.decorations.compute(["doc"], ({ doc }) => {
    const marks = [];
    for (let number = 1; number <= doc.lines; number++) {
      const { from, text } = doc.line(number);
      const name = MAGIC.test(text) ? "km-here-magic" : classOf(text);
      if (name) marks.push(Decoration.line({ class: name }).range(from));
    }
    return Decoration.set(marks);
  });
}

/** By the language that the book gave the cell's listing. @param {Element} holder */
export function languageIn(holder) {
  /** @param {string} kind */
  const is = (kind) => holder.querySelector(`.highlight-${kind}-cell`);
  if (is("change")) return markedLines((line) => CHANGES[line[0]]);
  const python = is("python") ? hostLanguage : pythonLanguage;
  return [is("kernel") ? cppLanguage : is("cta") ? rustLanguage : python, markedLines(() => false)];
}
