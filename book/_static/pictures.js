/** Lets a diagram or a plot scroll sideways, where fitting it in would make its labels too small. */
addEventListener("load", () => {
  // The smallest labels are 11 px as drawn.
  const SMALLEST_SCALE = 0.92;
  // So that a wide plot, whose labels are larger, still fits a laptop's column.
  const WIDEST = 690;
  const pictures = ".bd-article :is(section > p > img:only-child, .cell_output > img)";
  for (const picture of document.querySelectorAll(pictures)) {
    if (!(picture instanceof HTMLImageElement)) continue;
    const frame = Object.assign(document.createElement("span"), { className: "book-picture" });
    picture.style.minWidth = `${Math.min(picture.naturalWidth * SMALLEST_SCALE, WIDEST)}px`;
    picture.replaceWith(frame);
    frame.append(picture);
    new ResizeObserver(() => {
      if (frame.scrollWidth > frame.clientWidth) frame.tabIndex = 0;
      else frame.removeAttribute("tabindex");
    }).observe(frame);
  }
});
