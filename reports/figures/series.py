"""Figures of single series: their forecasts, and where their blocks fall."""

from collections.abc import Iterator

import numpy as np

from lstmsweep.storage import Results

from ..tables.provenance import typical_split
from .drawing import COLOURS, INK, Figure, Spec, axis, colour, layout, plain, rows_axis, trace
from .examples import Example

_MOST_MARKED_POINTS = 24
_BLOCK_COLOURS = {"training": "#d5dbe4", "validation": "#b3a3d6", "test": "#4b2e83", "cut off": "#f4f5f8"}


def example_figure(name: str, example: Example) -> Figure:
    bounds = {column: values for column, values in example.forecasts.items() if column.startswith(("lo-", "hi-"))}
    levels = sorted({column[3:] for column in bounds}, key=float, reverse=True)
    traces = [_band(example, level, depth) for depth, level in enumerate(levels)]
    ink = {"line": {"color": INK, "width": 1.2}, "marker": {"color": INK, "size": 3}}
    traces.append(trace("actual", example.dates, plain(example.actuals), "lines+markers", **ink))
    methods = [column for column in example.forecasts if column not in bounds]
    for method in methods:
        values, main = example.forecasts[method], method == methods[0]
        shade = COLOURS["recommended"] if main else colour(method)
        line = {"color": shade, "width": 2.5 if main else 1.5, "dash": "solid" if main else "dot"}
        # A forecast with a gap on both sides has no line, so it needs its marker.
        marked = np.isfinite(values).sum() <= _MOST_MARKED_POINTS or not np.isfinite(values[1:] + values[:-1]).any()
        mode = "lines+markers" if marked else "lines"
        traces.append(trace(method, example.dates, plain(values), mode, line=line, marker={"color": shade, "size": 5}))
    x = axis("" if isinstance(example.dates[0], str) else "position in the series")
    return Figure(name, example.label, "", traces, layout(x, axis(), 400, hovermode="x unified"), wide=True)


def split_figure(results: Results) -> Iterator[Figure]:
    # A study writes its summary before its panel, and may have been stopped in between.
    if not results.folder.panel_file.exists():
        return
    series, stretches = typical_split(results)
    training, validation, test = (each.length for each in stretches)
    stages = {"search": {"training": training, "validation": validation, "cut off": test}}
    if results.summary.test:
        stages["final score"] = {"training": training + validation, "test": test}
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": block,
            "x": [lengths.get(block) for lengths in stages.values()],
            "y": list(range(len(stages))),
            "marker": {"color": shade, "line": {"color": "#fff", "width": 1}},
            "texttemplate": f"{block}: %{{x:,}}",
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "hoverinfo": "x+name",
        }
        for block, shade in _BLOCK_COLOURS.items()
        if any(block in lengths for lengths in stages.values())
    ]
    spans = "; ".join(f"{each.block} {each.first} to {each.last}" for each in stretches if each.length)
    caption = f"For {series}{', a series of median length' if results.summary.data.series > 1 else ''}: {spans}."
    x = axis(visible=False, fixedrange=True)
    shape = layout(x, rows_axis(list(stages)), height=60 + 44 * len(stages), barmode="stack")
    shape["legend"]["traceorder"] = "normal"
    yield Figure("split", "The split, in values", caption, bars, shape, wide=True)


def _band(example: Example, level: str, depth: int) -> Spec:
    """One outline for each unbroken run of forecasts, so that no band is drawn across a gap."""
    low, high = example.forecasts[f"lo-{level}"], example.forecasts[f"hi-{level}"]
    known = np.flatnonzero(np.isfinite(low))
    runs = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    x = [each for run in runs for each in (*(example.dates[index] for index in (*run, *run[::-1])), None)]
    y = [each for run in runs for each in (*plain(high[run]), *plain(low[run[::-1]]), None)]
    shade = f"rgba(75,46,131,{min(0.1 * (depth + 1), 0.3):.1f})"
    # A run of one point has no area, so a thick outline stands for it.
    line = {"color": shade, "width": 12 if len(runs) == len(known) else 0}
    return trace(f"{level}% interval", x, y, "lines", fill="toself", fillcolor=shade, line=line, hoverinfo="skip")
