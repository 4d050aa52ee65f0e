"""Another file's rows, matched to the series and the steps of a panel."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lstmsweep.objectives import Calendar, Flags, Ints, Panel, Texts

from ..records import Records
from .local_clock import on_clock_of


def series_of(names: Texts, panel: Panel) -> Ints:
    """Each id's series in the panel, in any letter case, or -1."""
    places = pd.Index(panel.ids).get_indexer(pd.Index(names))
    if (places >= 0).all():
        return places
    spelt = set(places.tolist())
    folded = {name.casefold(): place for place, name in enumerate(panel.ids) if place not in spelt}
    return np.array(
        [place if place >= 0 else folded.get(name.casefold(), -1) for name, place in zip(names, places, strict=True)]
    )


def on_calendar(records: Records, calendar: Calendar) -> tuple[Records, Flags]:
    """The records on the calendar's clock, and which are in its steps: not closed, nor in an hour's second pass."""
    times, again = on_clock_of(calendar, records.times)
    return replace(records, times=times), ~again & ~calendar.is_closed(times.stamps)[times.codes]
