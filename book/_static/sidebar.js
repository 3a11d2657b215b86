/** Scrolls the list of pages to the current one, also when a phone's menu opens. */
document.addEventListener("DOMContentLoaded", () => {
  // Not `scrollIntoView`, which moves the page too, and where the Tab key starts from.
  function showCurrent() {
    const current = document.querySelector(".bd-docs-nav .current > a.reference");
    const sidebar = current?.closest(".bd-sidebar-primary");
    if (!current || !sidebar) return;
    const { top, bottom } = current.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) sidebar.scrollTop += top - innerHeight / 2;
  }
  showCurrent();
  const menu = document.getElementById("pst-primary-sidebar-modal");
  if (menu) new MutationObserver(showCurrent).observe(menu, { attributeFilter: ["open"] });
});
