"""Figures of the search and of training. None of them holds a test score."""

from collections.abc import Iterator, Sequence

from lstmsweep.objectives import Entry
from lstmsweep.search_spaces import architectures_among
from lstmsweep.storage import Results

from ..tables.effects import seed_noise, setting_effects
from ..wording.terms import CONFIDENCE, largest_note, metric_label
from ..wording.text import counted, plotly_text, shortened
from .drawing import (
    INK,
    PALE,
    RULE,
    STRONG,
    Figure,
    Spec,
    axis,
    colour,
    error_bars,
    labelled_axis,
    layout,
    rows_axis,
    trace,
)
from .trials import Point, ceiling, costs, progress, shortfalls

_MOST_CATEGORIES = 20
_MOST_TICKS = 8
_DARKEST_AT_LEAST = 10
"""In percent. A scale that ended at the largest value would paint a difference of nothing as dark as a large one."""


def heat_map(results: Results) -> Iterator[Figure]:
    found = shortfalls(results, _MOST_CATEGORIES)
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
        "hovertemplate": "%{customdata}: %{z:.1f}% worse than the best<extra></extra>",
        "colorscale": [[0, PALE], [1, STRONG]],
        "zmin": 0,
        "zmax": max(_DARKEST_AT_LEAST, known[len(known) * 9 // 10]),
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    labels = shortened(found.categories)
    x, y = labelled_axis(labels) | {"side": "top"}, rows_axis(labels)
    caption = (
        f"A row is one category's best config. A cell says by how many percent its validation {metric_label(results)} "
        f"is worse than the best in the column's category.{largest_note(len(names) - 1, results.summary)}"
    )
    shape, width = layout(x, y, height=100 + 28 * len(names)), 7 * max(map(len, labels)) + 36 * len(names)
    title = "Each category's best config, tried in the others"
    yield Figure("heat_map", title, caption, [cells], shape, wide=True, min_width=width)


def effects_figure(results: Results) -> Iterator[Figure]:
    """Every setting on one scale, so that a small effect looks small."""
    rows = [(effect, level) for effect in setting_effects(results) for level in effect.levels]
    if not rows:
        return
    levels = [level for _, level in rows]
    bars = error_bars((each.high - each.worse for each in levels), INK)
    bars |= {"symmetric": False, "arrayminus": [each.worse - each.low for each in levels]}
    marker = {"color": INK, "size": 8, "symbol": ["circle" if each.low > 0 else "circle-open" for each in levels]}
    style = {"marker": marker, "error_x": bars, "showlegend": False, "hovertemplate": "%{x:.1f}% worse<extra></extra>"}
    points = trace("effect", (each.worse for each in levels), range(len(rows)), "markers", **style)
    shapes: list[Spec] = [
        {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": place - 0.5, "y1": place - 0.5}
        | {"line": {"color": RULE}}
        for place in range(1, len(rows))
        if rows[place][0] is not rows[place - 1][0]
    ]
    caption = (
        f"In brackets, the number of networks. Lines are {CONFIDENCE} intervals, which allow for the number of "
        "comparisons; a filled point is clearly worse than its setting's best value."
    )
    if noise := seed_noise(results):
        band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x0": -noise, "x1": noise, "layer": "below"}
        shapes.append(band | {"fillcolor": STRONG, "opacity": 0.3, "line": {"width": 0}})
        caption += " The band is the noise between seeds."
    labels = [f"{effect.setting.replace('_', ' ')} {level.label} ({level.networks:,})" for effect, level in rows]
    x = axis("% worse", zeroline=True, rangemode="tozero")
    shape = layout(x, rows_axis(labels), height=60 + 24 * len(rows), shapes=shapes)
    title = f"Validation {metric_label(results)} against each setting's best value"
    yield Figure("effects", title, caption, [points], shape, wide=True)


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
    for name in architectures_among(point.entry.config.network.architecture for point in drawn):
        own = [point for point in drawn if point.entry.config.network.architecture == name]
        hover = {"text": [_named(point.entry) for point in own], "hovertemplate": "%{text}: %{y:.4g}<extra></extra>"}
        traces.append(trace(name, (point.x for point in own), (point.score for point in own), "markers", **hover))
    left_out = len(points) - len(drawn)
    return traces, f" Not drawn: {counted(left_out, 'score')} above twice the median." if left_out else ""


def _score_axis(results: Results) -> Spec:
    return axis(f"validation {metric_label(results)}")


def _named(entry: Entry) -> str:
    return f"trial {entry.trial}: {entry.config}"
