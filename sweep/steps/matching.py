"""Put the rows of a file of forecasts onto the points of a block, by id and time."""

import numpy as np
import pandas as pd

from lstmsweep.objectives import Floats, Ints, Points
from lstmsweep.search_spaces import InputError
from lstmsweep.storage import ForecastRows

_ACTUALS_TOLERANCE = 1e-4
"""Relative. Some libraries keep their actuals in 32 bits."""


def matched_rows(points: Points, file: ForecastRows) -> Ints:
    """The file's row for each point, as (origins, horizon), or -1.

    A file with cutoffs must match in those too, since a forecast from a later one knows more. Without them, each time
    is matched to one origin: that of the horizons that follow each other from the file's first time in the block.
    """
    cells = np.flatnonzero(~np.isnan(points.actuals))
    rows, steps = np.divmod(cells, len(points.steps))
    cutoffs = points.panel.starts[points.owners[rows]] + points.origins[rows] - 1
    ours = pd.DataFrame({"series": points.owners[rows], "tick": cutoffs + steps + 1, "cutoff": cutoffs, "cell": cells})
    theirs = pd.DataFrame({"series": file.series, "tick": file.ticks, "row": np.arange(len(file.series))})
    if file.cutoffs is not None:
        theirs["cutoff"] = file.cutoffs
    refuse_repeats(file, points)
    both = ours.merge(theirs)
    if file.cutoffs is None:
        first_ticks = both.groupby("series")["tick"].transform("min")
        both["out of step"] = (both["cutoff"] + 1 - first_ticks) % len(points.steps) != 0
        both = both.sort_values(["out of step", "cutoff"]).drop_duplicates("row")
    found = np.full(points.actuals.size, -1)
    found[both["cell"].to_numpy()] = both["row"].to_numpy()
    return found.reshape(points.actuals.shape)


def placed(values: Floats, rows: Ints) -> Floats:
    """A column of the file in the shape of the points, with NaN where it has no row."""
    return np.asarray(np.append(values, np.nan)[rows])


def refuse_repeats(file: ForecastRows, points: Points) -> None:
    keys = [file.series, file.ticks, *([] if file.cutoffs is None else [file.cutoffs])]
    if (repeated := pd.MultiIndex.from_arrays(keys).duplicated()).any():
        raise InputError(
            f"{file.source} has two forecasts of {_point_name(points, file, int(repeated.argmax()))}. Keep one, or "
            "add a column named cutoff that says when each was made."
        )


def refuse_other_actuals(points: Points, file: ForecastRows, rows: Ints) -> None:
    if file.actuals is None:
        return
    theirs = placed(file.actuals, rows)
    differs = ~np.isnan(theirs) & ~np.isclose(theirs, points.actuals, rtol=_ACTUALS_TOLERANCE, atol=0)
    if differs.any():
        raise InputError(
            f"The actuals of {file.source} differ at {differs.sum():,} of {np.sum(rows >= 0):,} points. For "
            f"{_point_name(points, file, rows[differs][0])} it has {theirs[differs][0]:g}, and the data has "
            f"{points.actuals[differs][0]:g}. Forecast the same data, or remove the file's column of actuals."
        )


def _point_name(points: Points, file: ForecastRows, row: int) -> str:
    panel = points.panel
    return f'"{panel.ids[file.series[row]]}" at {panel.calendar.labels(file.ticks[[row]])[0]}'
