/** A view's tie to the kernel that made it. The model's `_alone` is true while there is none. */
import { html } from "./dom.js";

const KERNEL_GONE = ["restarting", "autorestarting", "terminating", "dead"];

/**
 * Offers the live model to the view's HTML outputs until its kernel goes. Returns what ends that.
 * @param {import("./frame.js").Model & {widget_manager?: any}} model
 */
export function announce(model) {
  const models = Reflect.get(globalThis, "komorebiModels") ?? new Map();
  Reflect.set(globalThis, "komorebiModels", models.set(model.get("_key"), model));
  dispatchEvent(new Event("komorebi-model"));

  const kernel = model.widget_manager?.kernel;
  const checkKernel = () => KERNEL_GONE.includes(kernel.status) && withdraw();
  const withdraw = () => {
    kernel?.statusChanged.disconnect(checkKernel);
    kernel?.disposed.disconnect(withdraw);
    models.delete(model.get("_key"));
    model.set("_alone", true);
  };
  model.on("comm_live_update", withdraw);
  // The widgets' manager notices a restart, but not a crash or a shutdown.
  kernel?.statusChanged.connect(checkKernel);
  kernel?.disposed.connect(withdraw);
  return withdraw;
}

/** It appears when a kernel that the view had is gone. @param {import("./frame.js").Model} model */
export function lostKernelNote(model) {
  const note = html("div", { class: "km-aside km-lost", role: "status" });
  note.hidden = true;
  model.on("change:_alone", () => {
    note.hidden = !model.get("_alone");
    note.textContent = note.hidden ? "" : "The kernel behind this view has stopped. " +
      "Another core, or anything else that the page does not hold, needs a kernel: run the cell.";
  });
  return note;
}
