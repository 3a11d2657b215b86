/** A cell's CodeMirror editor. */
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { languageIn } from "./languages.js";

/** Pygments' classes, so that the book's own colours apply in both themes. */
const COLOURS = tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.standard(tags.typeName), class: "kt" },
  { tag: tags.comment, class: "c1" },
  { tag: [tags.string, tags.character], class: "s" },
  { tag: tags.number, class: "mi" },
  { tag: tags.operator, class: "o" },
  { tag: tags.processingInstruction, class: "cp" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

/** Tab indents only once the reader works in this editor, so it also carries them past it. */
function tabKey() {
  let working = false;
  return [
    keymap.of([{
      key: "Tab",
      run: (view) => working && indentMore(view),
      shift: (view) => working && indentLess(view),
    }]),
    EditorView.domEventObservers({
      mousedown: () => working = true,
      keydown: (event) => working ||= !["Tab", "Shift", "Escape"].includes(event.key),
      blur: () => working = false,
    }),
  ];
}

export class Editor {
  /**
   * @param {Element} holder The book's listing is in it, and the editor joins it.
   * @param {{source: string, label: string, run: () => void, edited: () => void}} options
   */
  constructor(holder, { source, label, run, edited }) {
    const runs = ["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: () => (run(), true) }));
    this.view = new EditorView({
      doc: source,
      parent: holder,
      extensions: [
        keymap.of([...runs, ...defaultKeymap, ...historyKeymap]),
        tabKey(),
        holder.querySelector(".highlight-change-cell") ? [] : lineNumbers(),
        history(),
        languageIn(holder),
        syntaxHighlighting(COLOURS),
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        EditorView.editorAttributes.of({ class: "highlight" }),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.scrollMargins.of(() => ({ top: 60 })), // the book's header covers the page's top
        EditorView.updateListener.of(({ transactions }) => {
          if (transactions.some((t) => t.docChanged && !t.annotation(Transaction.remote))) edited();
        }),
      ],
    });
    // Sphinx would take "/" for its search, and the theme Ctrl-K.
    this.view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** @param {string} text @param {{byReader: boolean}} how Otherwise it is no edit to save or undo. */
  replace(text, { byReader }) {
    if (text === this.text) return;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      annotations: [Transaction.remote.of(!byReader), Transaction.addToHistory.of(byReader)],
    });
  }
}
