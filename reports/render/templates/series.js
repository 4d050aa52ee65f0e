// The series view: one figure and one row of scores, filled with whichever series is picked.
const view = JSON.parse(document.getElementById("series-data").textContent);
const finder = document.querySelector(".series");
const [search, list, whole, heading, scoreCells] = ["[type=search]", "select", "[type=checkbox]", ".name", "dl"].map(
  (selector) => finder.querySelector(selector),
);
const everySeries = view.series.map(([id, category, start, actuals, past, recent, forecasts, scores]) => {
  return { id, category, start, actuals, past, recent, forecasts, scores };
});
const byId = new Map(everySeries.map((series) => [series.id, series]));
const MOST_LISTED = 2000;
let picked;

function fillFigure({ start, actuals, past, recent, forecasts }) {
  const first = whole.checked ? 0 : past - recent;
  const columns = new Map(view.columns.map((name, place) => [name, Array(past - first).fill(null).concat(forecasts[place])]));
  columns.set("actual", actuals.slice(first));
  const x = columns.get("actual").map((_, place) => view.dates[start + first + place]);
  for (const trace of specs.series.data) {
    const [low, high] = trace.meta.map((name) => columns.get(name));
    // A bar without a value would stand at zero, and stretch the axis to it.
    const known = (values) => values.filter((_, place) => low[place] !== null);
    const heights = high?.map((value, place) => value - low[place]);
    const bars = high && { x: known(x), base: known(low), y: known(heights), customdata: known(high) };
    Object.assign(trace, bars ?? { x, y: low });
  }
  draw(finder.querySelector("[data-figure]"), true);
}

function pick(series) {
  picked = series;
  list.value = series.id;
  const unscored = series.forecasts[0].length ? "" : ": not forecast, since it is too short or ends too early";
  heading.textContent = series.id + (series.category && ` (${series.category})`) + unscored;
  scoreCells?.querySelectorAll("dd").forEach((cell, place) => {
    cell.textContent = series.scores[place]?.toLocaleString("en", { minimumSignificantDigits: 4, maximumSignificantDigits: 4 }) ?? "-";
  });
  fillFigure(series);
}

// Lists the series that have the typed text in their id or category, and gives the one that fits it best.
function listMatches() {
  const typed = search.value.trim();
  const text = typed.toLowerCase();
  const matches = everySeries.filter(({ id, category }) => `${id}\n${category}`.toLowerCase().includes(text));
  const best = byId.get(typed) ?? matches.find(({ id }) => id.toLowerCase() === text) ?? (text ? matches[0] : picked);
  const listed = new Set(matches.slice(0, MOST_LISTED));
  if (best) listed.add(best);
  list.replaceChildren(...[...listed].map(({ id }) => new Option(id, id)));
  const more = matches.length > MOST_LISTED ? "; type to narrow the list" : "";
  finder.querySelector("output").textContent = matches.length
    ? `${matches.length.toLocaleString("en")} series${more}`
    : "No series on this page has that name.";
  return best;
}

function choose(series) {
  if (!series) return;
  pick(series);
  remember("series", series.id);
}

search.addEventListener("input", () => choose(listMatches()));
list.addEventListener("change", () => choose(byId.get(list.value)));
whole.addEventListener("change", () => fillFigure(picked));
document.addEventListener("click", ({ target }) => {
  if (!target.matches("a.to-series") || !byId.has(target.textContent)) return;
  search.value = "";
  picked = byId.get(target.textContent);
  choose(listMatches());
});

picked = byId.get(picks.get("series")) ?? byId.get(view.first);
pick(listMatches());
