// A prebuilt JupyterLab extension that colours and numbers `%%kernel` and C++ `%%exercise` cells.
// It imports nothing, so it is written in the form that Lab's loader reads and needs no build.
(() => {
  const CPP = "text/x-c++src";
  const CPP_CELL = /^\s*%%(kernel\b|cta\b|exercise\b.*\.(c|cpp|h|hpp|ph)\b)/;

  /** @param {{content: any}} panel A notebook's panel. */
  function watchNotebook({ content: notebook }) {
    const watched = new WeakSet();

    /** @param {any} cell A code cell's model. */
    function colour(cell) {
      if (CPP_CELL.test(cell.sharedModel.getSource())) {
        cell.mimeType = CPP;
        // The card's reports name a mistake by its line.
        const widget = notebook.widgets.find((/** @type {any} */ w) => w.model === cell);
        if (!widget?.editorConfig.lineNumbers) {
          widget?.updateEditorConfig({ lineNumbers: true });
        }
      } else if (cell.mimeType === CPP) cell.mimeType = notebook.codeMimetype;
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

  const plugin = {
    id: "komorebi-cpp-cells:plugin",
    autoStart: true,
    /** @param {any} app */
    activate(app) {
      app.docRegistry.addWidgetExtension("Notebook", { createNew: watchNotebook });
      // Lab wraps an output at any letter, and the card's reports are prose.
      const textContent = "body .jp-OutputArea-output pre { word-break: normal }";
      document.head.append(Object.assign(document.createElement("style"), { textContent }));
    },
  };

  const lab = /** @type {any} */ (globalThis);
  (lab._JUPYTERLAB ??= {})["komorebi-cpp-cells"] = {
    init() {},
    get: () => Promise.resolve(() => ({ __esModule: true, default: plugin })),
  };
})();
