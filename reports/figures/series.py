"""Figures of single series: their forecasts, and where their blocks fall."""

from collections.abc import Iterator

from lstmsweep.objectives import RECOMMENDED
from lstmsweep.storage import Results

from ..tables.provenance import typical_split
from .drawing import COLOURS, INK, PAPER, Figure, Spec, axis, colour, layout, rows_axis, trace
from .series_data import Series, SeriesView

_BLOCK_COLOURS = {"training": "#d5dbe4", "validation": "#b3a3d6", "test": "#5d3f99", "cut off": "#f4f5f8"}
_BANDS = ("rgba(123,92,190,0.14)", "rgba(123,92,190,0.26)")
_NUMBER = ",.6~g"


def series_template(view: SeriesView) -> Figure:
    """The figure of any one series, without its numbers. Each trace's `meta` names the columns that it draws.

    An interval is a row of bars, so that it shows for a single step and is never drawn across a gap.
    """
    main, *others = (name for name in view.columns if not name.startswith(("lo-", "hi-")))
    lines, traces = {"actual": (INK, 1.3, "solid"), main: (COLOURS[RECOMMENDED], 2.5, "solid")}, list[Spec]()
    for name, (shade, width, dash) in (lines | {name: (colour(name), 1.5, "dot") for name in others}).items():
        style: Spec = {"line": {"color": shade, "width": width, "dash": dash}, "hovertemplate": f"%{{y:{_NUMBER}}}"}
        traces.append(trace(name, (), (), meta=[name], marker={"color": shade, "size": 2 * width}, **style))
    levels = sorted({name[3:] for name in view.columns if name.startswith("lo-")}, key=float, reverse=True)
    traces += [
        {
            "type": "bar",
            "name": f"{level}% interval",
            "meta": [f"lo-{level}", f"hi-{level}"],
            "marker": {"color": _BANDS[min(depth, 1)], "line": {"width": 0}},
            "hovertemplate": f"%{{base:{_NUMBER}}} to %{{customdata:{_NUMBER}}}",
        }
        for depth, level in enumerate(levels)
    ]
    # As categories, the steps are evenly spaced and keep their labels, whatever the calendar or the time zone.
    x = axis(type="category", nticks=7, tickangle=0, showgrid=False, ticks="outside", ticklabeloverflow="hide past div")
    shape = layout(x, axis(), 400, hovermode="x unified", barmode="overlay", bargap=0)
    return Figure("series", "", "", traces, shape, wide=True)


def series_figure(name: str, view: SeriesView, series: Series) -> Figure:
    """The template with one series' numbers in it. On the page, `series.js` puts them in."""
    template, first = series_template(view), series.past - series.recent
    padded = ([None] * series.recent + each for each in series.forecasts)
    columns = dict(zip(view.columns, padded, strict=True)) | {"actual": series.actuals[first:]}
    dates, traces = [view.dates[series.start + place] for place in range(first, len(series.actuals))], []
    for each in template.traces:
        low, high = columns[each["meta"][0]], columns[each["meta"][-1]]
        values: Spec = {"x": dates, "y": low}
        if each["type"] == "bar":
            bars = [
                (x, a, b - a, b) for x, a, b in zip(dates, low, high, strict=True) if a is not None and b is not None
            ]
            values = dict(zip(("x", "base", "y", "customdata"), zip(*bars, strict=True), strict=False))
        traces.append(each | values)
    return Figure(name, series.id, "", traces, template.layout, wide=True)


def split_figure(results: Results) -> Iterator[Figure]:
    # A study writes its summary before its panel, and may have been stopped in between.
    if not results.folder.panel_file.exists():
        return
    series, stretches = typical_split(results)
    training, validation, test = (each.length for each in stretches)
    stages = {"search": {"training": training, "validation": validation, "cut off": test}}
    if results.summary.selection and results.summary.selection.folds:
        place = results.panel.ids.tolist().index(series)
        for number, fold in enumerate(results.folds, 1):
            if place in fold.series:
                start, stop = int(fold.starts[place]), int(fold.panel.lengths[place])
                rest = training + validation + test - stop
                stages[f"fold {number}"] = {"training": start, "validation": stop - start, "cut off": rest}
    if results.summary.test:
        stages["final score"] = {"training": training + validation, "test": test}
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": block,
            "x": [lengths.get(block) for lengths in stages.values()],
            "y": list(range(len(stages))),
            "marker": {"color": shade, "line": {"color": PAPER, "width": 1}},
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
    shape = layout(x, rows_axis(list(stages)), height=60 + 36 * len(stages), barmode="stack")
    shape["uniformtext"] = {"minsize": 10, "mode": "hide"}
    shape["legend"]["traceorder"] = "normal"
    yield Figure("split", "The split, in values", caption, bars, shape, wide=True)
