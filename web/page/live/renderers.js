/** How outputs are drawn: by JupyterLab's renderers and its widget manager. */
import * as base from "@jupyter-widgets/base";
import * as controls from "@jupyter-widgets/controls";
import {
  KernelWidgetManager,
  WIDGET_VIEW_MIMETYPE,
} from "@jupyter-widgets/jupyterlab-manager/lib/manager.js";
import * as output from "@jupyter-widgets/jupyterlab-manager/lib/output.js";
import { WidgetRenderer } from "@jupyter-widgets/jupyterlab-manager/lib/renderer.js";
import { Sanitizer } from "@jupyterlab/apputils";
import { RenderMimeRegistry, standardRendererFactories } from "@jupyterlab/rendermime";
import anywidget from "anywidget";
import packages from "../package.json" with { type: "json" };

/** ipywidgets leaves a slider's handles without a name for a screen reader. @param {any} View */
function withNamedHandles(View) {
  if (!View.prototype?.createSlider) return View;
  return class extends View {
    createSlider() {
      super.createSlider();
      for (const handle of this.$slider.querySelectorAll("[role=slider]")) {
        handle.ariaLabel = this.model.get("description") || "Slider";
      }
    }
  };
}

const CONTROLS = Object.fromEntries(
  Object.entries(controls).map(([name, value]) => [name, withNamedHandles(value)]),
);
/** @type {[string, string, any][]} */
const MODULES = [
  ["@jupyter-widgets/base", base.JUPYTER_WIDGETS_VERSION, base],
  ["@jupyter-widgets/controls", controls.JUPYTER_CONTROLS_VERSION, CONTROLS],
  ["@jupyter-widgets/output", output.OUTPUT_WIDGET_VERSION, output],
  ["anywidget", packages.dependencies.anywidget, anywidget(base)],
];

/** A kernel that has just started has no widgets to ask for. */
class FreshWidgetManager extends KernelWidgetManager {
  /** @override */
  _loadFromKernel() {
    return Promise.resolve();
  }
}

/** @param {import("@jupyterlab/services").Kernel.IKernelConnection} connection */
export function renderers(connection) {
  const sanitizer = new Sanitizer();
  sanitizer.setAutolink(false); // what a kernel prints stays plain text
  const rendermime = new RenderMimeRegistry({
    // Markdown and LaTeX need parsers that the page does not carry, so their plain text is shown.
    initialFactories: standardRendererFactories.filter(({ mimeTypes }) =>
      !["text/markdown", "text/latex"].includes(mimeTypes[0])
    ),
    sanitizer,
  });
  const widgets = new FreshWidgetManager(connection, rendermime);
  for (const [name, version, exports] of MODULES) widgets.register({ name, version, exports });
  rendermime.addFactory({
    safe: false,
    mimeTypes: [WIDGET_VIEW_MIMETYPE],
    createRenderer: (options) => new WidgetRenderer(options, widgets),
  }, 0);
  return { rendermime, widgets };
}
