"""Figures of the test block. A study that has not been tested has none."""

from collections.abc import Iterator, Mapping, Sequence

from lstmsweep.objectives import ALL, Comparison, Contrast
from lstmsweep.search_spaces import METRICS, point_metric
from lstmsweep.storage import Results

from ..tables.scoreboards import contrasts, side_by_side
from ..wording.meanings import explained
from ..wording.terms import CHOICES, CONFIDENCE, categories_by_size, effect, largest_note, metric_label
from ..wording.text import number, shortened
from .breakdowns import breakdown
from .drawing import INK, RULE, Figure, Spec, axis, colour, error_bars, layout, rows_axis, trace

_MOST_CATEGORIES = 12
_MOST_MARKED_STEPS = 24
_DODGE = 0.22
"""How far apart the architectures sit within one row or step, so that their intervals do not hide each other."""


def score_bars(results: Results) -> Iterator[Figure]:
    if not (test := results.summary.test):
        return
    names = [*CHOICES, *results.summary.plan.baselines]
    scores = {name: test.scores[name][ALL] for name in names if ALL in test.scores.get(name, {})}
    names = sorted(scores, key=scores.__getitem__)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [scores[name] for name in names],
        "y": list(range(len(names))),
        "text": [number(scores[name]) for name in names],
        "textposition": "outside",
        "textfont": {"color": INK},
        "marker": {"color": [colour(name) for name in names]},
        "hoverinfo": "skip",
    }
    x = axis(visible=False, fixedrange=True, range=[0, 1.2 * max(scores.values(), default=0) or 1])
    shape = layout(x, rows_axis(names), height=20 + 27 * len(names), bargap=0.35)
    metric = explained((), [results.summary.protocol.metric])
    caption = f"{metric} Lower is better. The ensemble is the LSTM, and baselines are grey."
    yield Figure("scores", f"Test {metric_label(results)}", caption, [bars], shape)


def comparison_figure(results: Results) -> Iterator[Figure]:
    if test := results.summary.test:
        named = {f"{each.first} − {each.second}": each for each in contrasts(test)}
        yield forest("comparisons", "The fixed comparisons", named, metric_label(results))


def forest(name: str, title: str, named: Mapping[str, Contrast], metric: str) -> Figure:
    comparisons = [each.comparison for each in named.values()]
    points = trace(
        "difference",
        (each.difference for each in comparisons),
        range(len(named)),
        "markers",
        marker={"color": INK, "size": 9},
        error_x=error_bars((each.margin for each in comparisons), INK),
        text=[effect(each) for each in comparisons],
        hoverinfo="text",
        showlegend=False,
    )
    x = axis(f"difference in test {metric}", zeroline=True, rangemode="tozero")
    caption = f"Left of zero favours the first method. A {CONFIDENCE} interval that crosses zero is a tie."
    shape = layout(x, rows_axis(list(named)), height=70 + 38 * len(named))
    return Figure(name, title, caption, [points], shape, wide=True)


def breakdown_figures(results: Results) -> Iterator[Figure]:
    summary, label = results.summary, metric_label(results)
    names, horizon = categories_by_size(summary)[:_MOST_CATEGORIES], summary.protocol.horizon
    if not summary.selection or not summary.test or not (names or horizon > 1):
        return
    baseline, steps = summary.selection.best_baseline, range(1, horizon + 1)
    compared = steps[:: -(-horizon // _MOST_MARKED_STEPS)]
    found = breakdown(results, baseline, names, compared)
    compared_label = METRICS[point_metric(summary.protocol.metric)].label
    difference = axis(f"test {compared_label} minus that of {baseline}", zeroline=True, rangemode="tozero")
    caption = (
        f"Below zero beats {baseline}. Lines are {CONFIDENCE} intervals, each on its own and "
        "without the noise between seeds: they describe, and only the fixed comparisons judge."
    )
    if names:
        traces = _dodged(found.by_category, dict(enumerate(names)), sideways=True)
        rows = rows_axis(shortened(names))
        rows["minor"] = {"tick0": 0.5, "dtick": 1, "showgrid": True, "gridcolor": RULE}
        shape, note = layout(difference, rows, height=100 + 40 * len(names)), largest_note(len(names), summary)
        yield Figure("by_category", f"Against {baseline}, by category", caption + note, traces, shape, wide=True)
    if horizon > 1:
        few = horizon <= _MOST_MARKED_STEPS
        x, mode = axis("step", **({"dtick": 1 + horizon // 13} if few else {})), "lines+markers" if few else "lines"
        lines = [trace(name, steps, summary.test.by_step[name], mode) for name in side_by_side(summary)]
        shape = layout(x, axis(f"test {label}"), 360)
        yield Figure("by_step", f"Test {label} by step", "How the error changes along the horizon.", lines, shape)
        traces = _dodged(found.by_step, {step: step for step in compared}, sideways=False)
        yield Figure("gap_by_step", f"Against {baseline}, by step", caption, traces, layout(x, difference, 360))


def _dodged[Key: (str, int)](
    found: Mapping[str, Mapping[Key, Comparison]], places: Mapping[int, Key], sideways: bool
) -> Sequence[Spec]:
    traces = []
    for index, (name, each) in enumerate(found.items()):
        shown = {
            place + _DODGE * (index - (len(found) - 1) / 2): each[key] for place, key in places.items() if key in each
        }
        differences = [gap.difference for gap in shown.values()]
        x, y, along = (differences, list(shown), "x") if sideways else (list(shown), differences, "y")
        bars = {f"error_{along}": error_bars((gap.margin for gap in shown.values()), colour(name))}
        traces.append(trace(name, x, y, "markers", hoverinfo=f"{along}+name", **bars))
    return traces
