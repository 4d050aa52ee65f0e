"""`--holidays`: public holidays and the steps around them, as known regressors that follow from the dates."""

from collections import Counter
from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Calendar, Ints, Panel, Regressor, shared_ticks
from lstmsweep.search_spaces import InputError

HOLIDAY_REGRESSORS = ("public_holiday", "before_public_holiday", "after_public_holiday")
_DAY = 86_400
_MOST_DAYS_PER_YEAR = 40
"""A name that comes more often is no holiday: Sweden's list has every Sunday."""


def with_holidays(panel: Panel, code: str) -> Panel:
    """The panel with the holidays in, just after and just before each step. A step within a day takes its day's."""
    if not panel.calendar.dated:
        raise InputError("--holidays needs dates, and this data has none. Give --time-column, or leave it out.")
    if taken := [each.name for each in panel.regressors if each.name in HOLIDAY_REGRESSORS]:
        raise InputError(f'--holidays adds a regressor "{taken[0]}", and the data has one. Rename that column.')
    ticks, index = shared_ticks(panel.ticks)
    spans = _spans(panel.calendar, ticks)
    days = _holidays(code, int(spans[2][0].min()), int(spans[1][1].max()))
    counts = [np.searchsorted(days, stop) - np.searchsorted(days, start) for start, stop in spans]
    if panel.calendar.steps_per_week:
        counts = [each.clip(max=1) for each in counts]
    added = (
        Regressor(name, True, each.astype(np.float64)[index])
        for name, each in zip(HOLIDAY_REGRESSORS, counts, strict=True)
    )
    return replace(panel, regressors=(*panel.regressors, *added))


def _spans(calendar: Calendar, ticks: Ints) -> list[tuple[Ints, Ints]]:
    """The days, from the first to just past the last, of each step, of what follows it, and of what precedes it."""
    if calendar.steps_per_week or calendar.has_clock:
        days = calendar.stamps(ticks) // _DAY
        daily = Calendar.every(_DAY, "second")
        if calendar.steps_per_week:  # A holiday next to a closed Sunday is felt on the nearest open day.
            daily = daily.open_on(np.unique(calendar.open_places // (calendar.steps_per_week // 7)))
        own = daily.locate(days * _DAY)[0]
        earlier, later = (daily.stamps(own + shift) // _DAY for shift in (-1, 1))
        return [(days, days + 1), (days + 1, later + 1), (earlier, days)]
    if calendar.unit == "month":  # A quarter that is dated by its last day started two months before.
        calendar = replace(calendar, day=1, phase=calendar.phase - (calendar.step - 1) * (calendar.day == 31))
    earlier, start, stop, later = (calendar.stamps(ticks + shift) // _DAY for shift in (-1, 0, 1, 2))
    return [(start, stop), (stop, later), (earlier, start)]


def _holidays(code: str, first_day: int, last_day: int) -> Ints:
    """The holidays of the years that hold these days, in order, as days since 1970."""
    import holidays

    country, _, region = code.strip().upper().replace("_", "-").partition("-")
    countries = holidays.list_supported_countries()
    if country not in countries:
        raise InputError(f'--holidays is "{code}", which names no known country. Write it like US, GB or DE-BY.')
    regions = {name.upper(): name for name in countries[country]}
    if region and region not in regions:
        choices = f"Its regions are {', '.join(regions.values())}" if regions else f"Give {country} alone"
        raise InputError(f'--holidays is "{code}", but {country} has no region "{region}". {choices}.')
    first, last = (np.array([first_day, last_day], "datetime64[D]").astype("datetime64[Y]").astype(int) + 1970).tolist()
    found = holidays.country_holidays(country, regions.get(region), years=range(max(first, 1), min(last, 9998) + 1))
    if not found:
        raise InputError(f"No public holidays of {code} are known from {first} to {last}. Leave out --holidays.")
    counts = Counter((day.year, name) for day, name in found.items())
    days = [day for day, name in found.items() if counts[day.year, name] <= _MOST_DAYS_PER_YEAR]
    return np.sort(np.array(days, "datetime64[D]").astype(np.int64))
