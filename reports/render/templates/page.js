"use strict";

const PAPER_WIDTH = 680; // The body's width in print.
const NARROW = 520;
const [specs, darkColours] = ["specs", "dark"].map((id) => JSON.parse(document.getElementById(id).textContent));
const config = { displaylogo: false, modeBarButtons: [["toImage", "resetScale2d"]] };
// On a touch screen, a drag must scroll the page and not zoom a figure.
const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
const darkTheme = matchMedia("screen and (prefers-color-scheme: dark)");
const plots = [...document.querySelectorAll("[data-figure]")];
let printing = false;

// A copy of a figure in the theme's colours. Only what lies under a key that names a colour is changed, never a label.
function themed(value, isColour = false) {
  if (Array.isArray(value)) return value.map((each) => themed(each, isColour));
  if (value && typeof value === "object") {
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, themed(each, key.includes("color"))]));
  }
  return isColour && darkTheme.matches && !printing ? (darkColours[value] ?? value) : value;
}

function draw(plot, changed = false) {
  const width = printing ? PAPER_WIDTH : plot.clientWidth;
  if (!width || (plot.layout?.width === width && !changed)) return;
  const { data, layout } = themed(specs[plot.dataset.figure]);
  if (width < NARROW && layout.xaxis.nticks) layout.xaxis.nticks = 3;
  Plotly.newPlot(plot, data, { ...layout, width, dragmode }, config);
}

const redraw = () => plots.forEach((plot) => draw(plot, true));
const sizes = new ResizeObserver((entries) => entries.forEach((entry) => draw(entry.target)));
plots.forEach((plot) => sizes.observe(plot));
darkTheme.addEventListener("change", redraw);

for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    printing = event === "beforeprint";
    redraw();
  });
}

// What does not fit its frame says so.
const overflows = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const isWide = target.scrollWidth > target.clientWidth + 1;
    const isLong = target.matches(".long .scroll") && target.scrollHeight > target.clientHeight + 1;
    const textContent = `Scroll for more${isWide ? " →" : ""}${isLong ? " ↓" : ""}`;
    Object.assign(target.previousElementSibling, { textContent, hidden: !isWide && !isLong });
  }
});
document.querySelectorAll(".hint + *").forEach((frame) => overflows.observe(frame));

// What is picked is kept in the address, so that it survives Back and a reload, and can be sent to someone.
const picks = new URLSearchParams(location.search);

function remember(name, value) {
  if (name) picks.set(name, value);
  if (picks.size) history.replaceState(null, "", `?${picks}${location.hash}`);
}

addEventListener("popstate", () => remember());

for (const picker of document.querySelectorAll(".picker")) {
  const select = picker.querySelector("select");
  const options = picker.querySelectorAll(".option");
  const show = () => options.forEach((option, index) => (option.hidden = index !== select.selectedIndex));
  select.selectedIndex = Math.max(0, [...select.options].findIndex(({ value }) => value === picks.get(select.name)));
  show();
  select.addEventListener("change", () => {
    show();
    remember(select.name, select.value);
  });
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const rows = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent.replace(/^-$/, "");
    const value = Number(text.replaceAll(",", "").split(" ")[0]); // Of "1,200", "-0.5 to +0.1" or "12 periods".
    return { row, text, value, kind: !text ? 2 : Number.isNaN(value) ? 1 : 0 };
  });
  const order = (a, b) => (a.kind === 0 && a.value - b.value) || a.text.localeCompare(b.text, "en", { numeric: true });
  // Whichever way they are sorted, numbers come first, then texts such as the steps "1-4", then empty cells.
  rows.sort((a, b) => a.kind - b.kind || sign * order(a, b));
  body.append(...rows.map(({ row }) => row));
  for (const each of heading.parentElement.cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest("th");
  if (heading) sortBy(heading);
});
