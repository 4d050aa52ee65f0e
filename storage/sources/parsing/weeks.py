"""The dates of numbered weeks. A file does not say how it numbers them, but its 53rd weeks tell."""

import numpy as np

from lstmsweep.objectives import Ints, offsets_of

_MONDAY, _SUNDAY = 4, 3
"""Such a day, counted from 1970-01-01."""


def week_starts(years: Ints, weeks: Ints) -> Ints:
    """The first day of each week, in days since 1970, by the first numbering that has all these weeks."""
    if weeks.min() == 0:  # As `strftime` counts: week 0 holds the days before the year's first Sunday.
        return _first_weeks(years, _SUNDAY, 7) + 7 * (weeks - 1)
    for weekday in (_MONDAY, _SUNDAY):  # ISO 8601, and the weeks of health reports.
        starts = _first_weeks(years, weekday, 4) + 7 * (weeks - 1)
        if (starts < _first_weeks(years + 1, weekday, 4)).all():
            return starts
    long_years = np.unique(years[weeks > 52])
    if weeks.max() > 53 or (np.diff(long_years) < 5).any():
        # As spreadsheets count: a week that spans New Year is cut in two, and both parts get its date.
        return _first_weeks(years, _SUNDAY, 1) + 7 * (weeks - 1)
    # A fiscal year has its 53rd week when it needs one, so count on from the first year.
    all_years = np.arange(years.min(), years.max() + 1)
    weeks_before = offsets_of(52 + np.isin(all_years, long_years))[years - years.min()]
    return np.asarray(_first_weeks(all_years[:1], _MONDAY, 4) + 7 * (weeks_before + weeks - 1))


def _first_weeks(years: Ints, weekday: int, january_day: int) -> Ints:
    """The start of the week that holds this day of January."""
    days = (years - 1970).astype("datetime64[Y]").astype("datetime64[D]").astype(np.int64) + january_day - 1
    return days - (days - weekday) % 7
