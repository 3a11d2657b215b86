/** Gives each cell its column's heading, which book.css shows when a phone stacks the cells. */
document.addEventListener("DOMContentLoaded", () => {
  for (const table of document.querySelectorAll(".bd-article table.table")) {
    const headings = [...table.querySelectorAll("thead th")].map((cell) => cell.textContent);
    if (headings.length < 3) continue;
    for (const cell of table.querySelectorAll("td")) {
      if (cell.cellIndex) cell.dataset.heading = headings[cell.cellIndex] ?? "";
    }
  }
});
