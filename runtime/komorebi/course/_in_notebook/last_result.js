// Runs in the output that follows an ipywidget's in JupyterLab. It shows its note when the widget
// has lost its kernel, and stands in for a widget that cannot be drawn at all.
((id) => {
  const root = /** @type {HTMLElement} */ (document.querySelector(`[data-waiting="${id}"]`));
  delete root.dataset.waiting;
  const above = root.closest(".jp-OutputArea-child")?.previousElementSibling;
  if (!above) return;

  const observer = new MutationObserver(look);
  function look() {
    if (!root.isConnected) return observer.disconnect();
    if (above?.querySelector(".jupyter-widgets-disconnected")) root.hidden = false;
    // In place of a widget that it cannot find, the manager writes one line of text.
    const failed = above?.querySelector(".jp-OutputArea-output.jupyter-widgets:not(:has(*))");
    if (!failed) return;
    observer.disconnect();
    failed.replaceChildren();
    // Unlike `innerHTML`, this runs the scripts of the views in it.
    root.append(document.createRange().createContextualFragment(root.dataset.result ?? ""));
    root.hidden = false;
  }
  observer.observe(above, { subtree: true, attributeFilter: ["class"] });
  look();
})("the output's id");
