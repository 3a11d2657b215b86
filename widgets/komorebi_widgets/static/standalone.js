/**
 * Runs in a view's HTML output. It draws the view over a stand-in for the model, which needs no
 * kernel, and joins the stand-in to the real model for as long as there is one.
 */
(async (key) => {
  // Not found from `document.currentScript`: VS Code runs a copy of the script somewhere else.
  const root = /** @type {HTMLElement} */ (document.querySelector(`[data-undrawn="${key}"]`));
  delete root.dataset.undrawn;
  /** @param {HTMLElement} holder */
  const unpack = (holder) => {
    const bytes = Uint8Array.from(atob(holder.dataset.packed ?? ""), (c) => c.charCodeAt(0));
    const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(text).json();
  };
  const { module, css, state } = await unpack(root);
  const saved = document.getElementById(root.dataset.output ?? "");
  if (saved) Object.assign(state, await unpack(saved));

  const changes = new EventTarget();
  /** @type {any} */
  let live;
  /** @param {Record<string, unknown>} values */
  const take = (values) => {
    const names = Object.keys(values).filter((name) => state[name] !== values[name]);
    Object.assign(state, values);
    for (const name of names) changes.dispatchEvent(new Event(`change:${name}`));
  };
  /** @type {import("./parts/frame.js").Model} */
  const model = {
    get: (name) => state[name],
    set: (name, value) => live ? live.set(name, value) : take({ [name]: value }),
    save_changes: () => live?.save_changes(),
    on: (event, listener) => changes.addEventListener(event, listener),
  };
  const names = Object.keys(state);
  const join = () => {
    const found = Reflect.get(globalThis, "komorebiModels")?.get(key);
    if (live || !found) return;
    live = found;
    const copy = () => {
      if (found.get("_alone")) live = undefined;
      else take(Object.fromEntries(names.map((name) => [name, found.get(name)])));
      take({ _alone: !live });
    };
    found.on("change", copy);
    copy();
  };
  state._alone = true;
  addEventListener("komorebi-model", join);
  join();

  const url = URL.createObjectURL(new Blob([module], { type: "text/javascript" }));
  const view = (await import(url)).default;
  URL.revokeObjectURL(url);
  root.replaceChildren(Object.assign(document.createElement("style"), { textContent: css }));
  view.render({ model, el: root });
})("the view's key");
