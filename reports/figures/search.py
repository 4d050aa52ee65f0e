"""Figures of the search and of training. None of them holds a test score."""

from collections.abc import Iterator, Sequence

from lstmsweep.objectives import Entry
from lstmsweep.search_spaces import ARCHITECTURES
from lstmsweep.storage import Results

from ..wording.terms import largest_note, metric_label
from ..wording.text import counted, plotly_text, shortened
from .drawing import INK, Figure, Spec, axis, colour, labelled_axis, layout, rows_axis, trace
from .effects import Point, ceiling, costs, progress, setting_effect, shortfalls

_TOP = 10
_MOST_CATEGORIES = 20
_MOST_TICKS = 8
_DARKEST_AT_LEAST = 10
"""In percent. A scale that ended at the largest value would paint a difference of nothing as dark as a large one."""


def heat_map(results: Results) -> Iterator[Figure]:
    found = shortfalls(results, _TOP, _MOST_CATEGORIES)
    if not found.categories:
        return
    names = [plotly_text(name) for name in found.categories]
    known = sorted(each for row in found.percents for each in row if each is not None)
    cells = {
        "type": "heatmap",
        "z": found.percents,
        "customdata": [[f"{_named(entry)}<br>{name}" for name in names] for entry in found.entries],
        "texttemplate": "%{z:.1f}",
        "textfont": {"size": 11, "color": INK},
        "hovertemplate": "%{customdata}: %{z:.1f}% above the best<extra></extra>",
        "colorscale": [[0, "#f8f7fc"], [1, "#a28fd0"]],
        "zmin": 0,
        "zmax": max(_DARKEST_AT_LEAST, known[len(known) * 9 // 10]),
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    x = labelled_axis([shortened(name) for name in found.categories]) | {"side": "top"}
    y = rows_axis([_named(entry) for entry in found.entries])
    caption = f"Percent above each category's best validation {metric_label(results)}. Paler is better."
    caption += largest_note(len(names) - 1, results.summary)
    shape = layout(x, y, height=(40 if len(names) <= _MOST_TICKS else 110) + 28 * len(found.entries))
    yield Figure("heat_map", "The top configs in each category", caption, [cells], shape, wide=True)


def setting_figures(results: Results) -> Iterator[Figure]:
    for setting in ("units", "window", "epochs"):
        effect = setting_effect(results, setting)
        values = sorted({value for scores in effect.values() for value in scores})
        if len(values) > 1:
            traces = [trace(name, effect[name], effect[name].values()) for name in ARCHITECTURES if name in effect]
            x = axis(setting, type="log", **({"tickvals": values} if len(values) <= _MOST_TICKS else {}))
            caption = "The median over the networks tried, whose other settings differ too."
            yield Figure(setting, f"The effect of {setting}", caption, traces, layout(x, _score_axis(results), 300))


def progress_figures(results: Results) -> Iterator[Figure]:
    points, best = progress(results)
    if len(points) < 2:
        return
    steps = trace(
        "best so far", (point.x for point in points), best, "lines", line={"color": INK, "shape": "hv", "width": 1}
    )
    traces, note = _scatter(points)
    shape = layout(axis("trial", **({"dtick": 1} if len(points) <= _MOST_TICKS else {})), _score_axis(results), 300)
    caption = f"The line is the best score so far.{note}"
    yield Figure("progress", "Search progress", caption, [steps | {"showlegend": False}, *traces], shape)
    if points := costs(results):
        traces, note = _scatter(points)
        shape = layout(axis("training seconds", rangemode="tozero"), _score_axis(results), 300)
        caption = f"A point is one network, timed over its longest run, without compiling.{note}"
        yield Figure("cost", "Accuracy against training cost", caption, traces, shape)


def loss_curves(results: Results) -> Iterator[Figure]:
    selection, traces = results.summary.selection, []
    for name, each in (selection.learning_curves if selection else {}).items():
        dotted = {"color": colour(name), "width": 2, "dash": "dot"}
        for block, scores in (("validation", each.validation), ("training", each.training)):
            style = {"line": dotted, "showlegend": False} if block == "training" else {}
            hover = f"{block}, epoch %{{x}}: %{{y:.4g}}"
            traces.append(trace(name, each.epochs, scores, "lines", legendgroup=name, hovertemplate=hover, **style))
    if traces:
        shape = layout(axis("epochs"), axis(metric_label(results)), 300)
        caption = "Solid is validation and dotted is training, at the winner's other settings."
        yield Figure("loss_curves", "Loss curves", caption, traces, shape)


def _scatter(points: Sequence[Point]) -> tuple[list[Spec], str]:
    """A trace for each architecture, and a sentence on any points left out."""
    highest = ceiling(point.score for point in points)
    drawn, traces = [point for point in points if point.score <= highest], []
    for name in ARCHITECTURES:
        if own := [point for point in drawn if point.entry.config.network.architecture == name]:
            hover = {
                "text": [_named(point.entry) for point in own],
                "hovertemplate": "%{text}: %{y:.4g}<extra></extra>",
            }
            traces.append(trace(name, (point.x for point in own), (point.score for point in own), "markers", **hover))
    left_out = len(points) - len(drawn)
    return traces, f" Not drawn: {counted(left_out, 'score')} above twice the median." if left_out else ""


def _score_axis(results: Results) -> Spec:
    return axis(f"validation {metric_label(results)}")


def _named(entry: Entry) -> str:
    return f"trial {entry.trial}: {entry.config}"
