"""The report's figures as Plotly objects, for Python callers."""

from typing import TYPE_CHECKING

from lstmsweep.storage import Results

from ..figures.outcomes import score_bars
from ..wording.text import plotly_text
from .sections import study_sections

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_TITLE_HEIGHT = 70


def plotly_figures(results: Results) -> dict[str, "Figure"]:
    from plotly.graph_objects import Figure

    found = [*score_bars(results), *(figure for section in study_sections(results) for figure in section.figures)]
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
