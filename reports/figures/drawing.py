"""What every figure shares. Figures are Plotly's JSON as plain dicts, which costs none of Plotly's import time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from lstmsweep.search_spaces import ARCHITECTURES, is_own_encoder

from ..wording.text import plotly_text

type Spec = dict[str, Any]

INK, MUTED, RULE, BASELINE = "#1c2430", "#5b6675", "#e4e8ee", "#98a2b0"
PAPER, PALE, STRONG = "#ffffff", "#f8f7fc", "#a28fd0"
# Okabe and Ito's colours, which colour-blind readers can tell apart. Symbols repeat them for print in grey.
ARCHITECTURE_COLOURS = dict(zip(ARCHITECTURES, cycle(("#0072b2", "#e69f00", "#009e73", "#d55e00"))))
COLOURS = ARCHITECTURE_COLOURS | {"recommended": "#4b2e83", "ensemble": "#cc79a7", "best_config": "#56b4e9"}
_OWN_ENCODER = "#a6761d"
DARK = {INK: "#e6e9ef", MUTED: "#a3adbb", RULE: "#2e3540", PAPER: "#14181f", PALE: "#1d1c2a", STRONG: "#65509e"}
DARK |= {COLOURS["recommended"]: "#b9a2f0", "#0072b2": "#3d9fdb"}
"""What the page draws in place of a colour, under a dark theme."""
_SYMBOLS = dict(zip(ARCHITECTURES, cycle(("circle", "square", "diamond", "triangle-up"))))
_FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif'


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    traces: Sequence[Spec]
    layout: Spec
    wide: bool = False
    """Whether it needs the page's whole width."""
    min_width: int = 0
    """In pixels. On a narrower screen it scrolls sideways."""

    @property
    def spec(self) -> Spec:
        return {"data": self.traces, "layout": self.layout}


def layout(x: Spec, y: Spec, height: int = 320, **others: Any) -> Spec:
    return {
        "height": height,
        # With no room for tick labels, a wrapping legend and the left margin would resize each other without end.
        "margin": {"l": 64, "r": 12, "t": 8, "b": 8},
        "font": {"family": _FONT, "size": 12, "color": MUTED},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "tracegroupgap": 0},
        "hoverlabel": {"namelength": -1, "bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": INK}},
        "modebar": {"bgcolor": PAPER, "color": MUTED, "activecolor": INK},
        "xaxis": x,
        "yaxis": y,
    } | others


def axis(title: str = "", /, **others: Any) -> Spec:
    common = {"automargin": True, "gridcolor": RULE, "zeroline": False, "zerolinecolor": INK, "ticks": ""}
    return {"title": {"text": title, "standoff": 8, "font": {"size": 12}}} | common | others


def labelled_axis(labels: Sequence[str]) -> Spec:
    """An axis with these labels at 0, 1, 2 and so on.

    If Plotly were given the labels as values, it would merge two equal ones, and read "2024" as a number.
    """
    ticks = {"tickvals": list(range(len(labels))), "ticktext": [plotly_text(label) for label in labels]}
    return axis(showgrid=False, fixedrange=True, tickfont={"color": INK}, ticklabelstandoff=6) | ticks


def rows_axis(labels: Sequence[str]) -> Spec:
    """The first label at the top."""
    return labelled_axis(labels) | {"range": [len(labels) - 0.5, -0.5]}


def colour(method: str) -> str:
    return COLOURS.get(method, _OWN_ENCODER if is_own_encoder(method) else BASELINE)


def trace(method: str, x: Iterable[Any], y: Iterable[Any], mode: str = "lines+markers", **others: Any) -> Spec:
    """A method's points, in the colour and symbol that it has everywhere."""
    return {
        "type": "scatter",
        "name": method,
        "x": list(x),
        "y": list(y),
        "mode": mode,
        "line": {"color": colour(method), "width": 2},
        "marker": {"color": colour(method), "symbol": _SYMBOLS.get(method, "circle"), "size": 7},
        "showlegend": True,
    } | others


def error_bars(margins: Iterable[float | None], shade: str) -> Spec:
    return {"type": "data", "array": list(margins), "color": shade, "thickness": 1.5, "width": 0}
