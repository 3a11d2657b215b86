// A prebuilt JupyterLab extension that colours and numbers the course's cells, and styles its badge.
// It takes Lab's own modules at run time, so it is written as Lab's loader reads it, with no build.
(() => {
  const HOST = "text/x-komorebi-host";
  const CHANGE = "text/x-komorebi-change";
  /** @type {[RegExp, string][]} */
  const CELLS = [
    [/^\s*%%(kernel\b|cta\b|exercise\b.*\.(c|cpp|h|hpp|ph)\b)/, "text/x-c++src"],
    [/^\s*%%exercise\b/, HOST],
    [/^\s*%%change\b/, CHANGE],
  ];
  const NEXT_FILE = /^[ \t]*%%kernel\b.*/gm;
  const STYLE = `
    /* Lab wraps an output at any letter, and the card's reports are prose. */
    body .jp-OutputArea-output pre { word-break: normal }
    .km-badge { padding: 0.15em 0.7em; border: 1px solid var(--jp-border-color1);
      border-radius: 1em; font-size: 0.8em; box-decoration-break: clone }
    body .jp-RenderedHTMLCommon .km-badge a:any-link { color: var(--jp-content-font-color2) }
    .cm-line.km-added { background: #009e7330 }
    .cm-line.km-removed { background: #d55e0030 }
    .cm-line.km-magic, .cm-line.km-magic span { color: var(--jp-mirror-editor-meta-color);
      font-weight: bold }`;

  /** Lab's shared modules, by name and then by version. @type {any} */
  let shared;

  /** @param {string} name */
  async function take(name) {
    return (await Object.values(shared[name])[0].get())();
  }

  /** @param {Record<string, string>} classes By the character that a line starts with. */
  async function markedLines(classes) {
    const { Decoration, EditorView } = await take("@codemirror/view");
    return EditorView.decorations.compute(["doc"], (/** @type {any} */ { doc }) => {
      const marks = [];
      for (let number = 1; number <= doc.lines; number++) {
        const { from, text } = doc.line(number);
        const name = /^\s*%%\w/.test(text) ? "km-magic" : classes[text[0]];
        if (name) marks.push(Decoration.line({ class: name }).range(from));
      }
      return Decoration.set(marks);
    });
  }

  /** Python, and then C++ under each line `%%kernel NAME`. @param {any} languages */
  async function hostLanguage(languages) {
    const { parseMixed } = await take("@lezer/common");
    const python = (await languages.getLanguage("text/x-python")).support;
    const { parser } = (await languages.getLanguage("text/x-c++src")).support.language;
    const wrap = parseMixed((/** @type {any} */ node, /** @type {any} */ input) => {
      if (!node.type.isTop) return null;
      const headings = [...input.read(0, input.length).matchAll(NEXT_FILE)];
      const overlay = headings.map((heading, at) => ({
        from: heading.index + heading[0].length,
        to: headings[at + 1]?.index ?? input.length,
      })).filter(({ from, to }) => from < to);
      return overlay.length ? { parser, overlay } : null;
    });
    return new python.constructor(python.language.configure({ wrap }), await markedLines({}));
  }

  /** @param {any} languages */
  async function changeLanguage(languages) {
    const diff = (await languages.getLanguage("text/x-diff")).support;
    const lines = await markedLines({ "+": "km-added", "-": "km-removed" });
    return new diff.constructor(diff.language, lines);
  }

  /** @param {{content: any}} panel A notebook's panel. */
  function watchNotebook({ content: notebook }) {
    const watched = new WeakSet();

    /** @param {any} cell A code cell's model. */
    function colour(cell) {
      const source = cell.sharedModel.getSource();
      const mime = CELLS.find(([start]) => start.test(source))?.[1];
      if (mime) cell.mimeType = mime;
      else if (CELLS.some(([, ours]) => ours === cell.mimeType)) {
        cell.mimeType = notebook.codeMimetype;
      }
      // The card's reports name a mistake by its line, and for a change by the original's.
      if (mime && mime !== CHANGE) {
        const widget = notebook.widgets.find((/** @type {any} */ w) => w.model === cell);
        if (!widget?.editorConfig.lineNumbers) {
          widget?.updateEditorConfig({ lineNumbers: true });
        }
      }
    }

    function watchNewCells() {
      for (const cell of notebook.model?.cells ?? []) {
        if (cell.type !== "code" || watched.has(cell)) continue;
        watched.add(cell);
        cell.contentChanged.connect(colour);
        // Lab resets every cell's language when the kernel starts. The editor must hear of that
        // change before it hears of ours.
        cell.mimeTypeChanged.connect(() => queueMicrotask(() => colour(cell)));
        colour(cell);
      }
    }

    notebook.model.cells.changed.connect(watchNewCells);
    watchNewCells();
  }

  /** @param {any} app @param {any} languages */
  function activate(app, languages) {
    languages.addLanguage({ name: "Host answer", mime: HOST, load: () => hostLanguage(languages) });
    languages.addLanguage({ name: "Change", mime: CHANGE, load: () => changeLanguage(languages) });
    app.docRegistry.addWidgetExtension("Notebook", { createNew: watchNotebook });
    document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
  }

  const lab = /** @type {any} */ (globalThis);
  (lab._JUPYTERLAB ??= {})["komorebi-cpp-cells"] = {
    /** @param {any} scope */
    init(scope) {
      shared = scope;
    },
    async get() {
      const requires = [(await take("@jupyterlab/codemirror")).IEditorLanguageRegistry];
      const plugin = { id: "komorebi-cpp-cells:plugin", autoStart: true, requires, activate };
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
