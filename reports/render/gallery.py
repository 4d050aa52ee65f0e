"""The report's figures as Plotly objects, for Python callers."""

from typing import TYPE_CHECKING

from lstmsweep.storage import Results

from ..figures.outcomes import score_bars
from ..figures.series import series_figure
from ..figures.series_data import SeriesView
from ..wording.text import plotly_text
from .sections import study_sections

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_TITLE_HEIGHT = 70
_MOST_SERIES = 15


def plotly_figures(results: Results) -> dict[str, Figure]:
    from plotly.graph_objects import Figure

    sections = study_sections(results)
    found = [*score_bars(results), *(figure for section in sections for figure in section.figures)]
    for view in (part for section in sections for part in section.parts if isinstance(part, SeriesView)):
        shown = enumerate(view.series[:_MOST_SERIES], 1)  # One of median score, and then the worst.
        found += [series_figure(f"forecast_{place}", view, series) for place, series in shown]
    # On the page a heading names each figure. On its own, it carries that name itself.
    return {
        each.name: Figure(each.spec).update_layout(
            title={"text": plotly_text(each.title), "y": 1, "yanchor": "top", "pad": {"t": 12}},
            height=each.layout["height"] + _TITLE_HEIGHT,
            margin_t=_TITLE_HEIGHT,
            paper_bgcolor="white",
            template="none",
        )
        for each in found
    }
