"use strict";

const PAPER_WIDTH = 680; // The body's width in print.
const specs = JSON.parse(document.getElementById("specs").textContent);
const config = { displaylogo: false, modeBarButtons: [["toImage", "resetScale2d"]] };
// On a touch screen, a drag must scroll the page and not zoom a figure.
const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
const plots = [...document.querySelectorAll("[data-figure]")];
let printing = false;

function draw(plot) {
  const width = printing ? PAPER_WIDTH : plot.clientWidth;
  if (plot.closest("[hidden]") || !width || plot.layout?.width === width) return;
  const { data, layout } = structuredClone(specs[plot.dataset.figure]);
  Plotly.react(plot, data, { ...layout, width, dragmode }, config);
}

// A figure is drawn when it first has a size, so those behind a picker cost nothing until they are picked.
const sizes = new ResizeObserver((entries) => entries.forEach((entry) => draw(entry.target)));
plots.forEach((plot) => sizes.observe(plot));

for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    printing = event === "beforeprint";
    plots.forEach(draw);
  });
}

for (const picker of document.querySelectorAll(".picker")) {
  picker.querySelector("select").addEventListener("change", ({ target }) => {
    picker.querySelectorAll(".option").forEach((option, index) => (option.hidden = index !== target.selectedIndex));
  });
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const rows = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, value: Number(text.replaceAll(",", "")) };
  });
  const numeric = rows.every(({ value }) => !Number.isNaN(value));
  const order = (a, b) => (numeric ? a.value - b.value : a.text.localeCompare(b.text, "en", { numeric: true }));
  // Empty cells go last, whichever way the rest is sorted.
  rows.sort((a, b) => !a.text - !b.text || sign * order(a, b));
  body.append(...rows.map(({ row }) => row));
  for (const each of heading.parentElement.cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest("th");
  if (heading) sortBy(heading);
});
