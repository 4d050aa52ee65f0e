"""The seasons that a network reads."""

from ..data.calendars import Calendar

_STEPS_IN_A_DAY = (24, 48, 96, 144, 288, 1440)
_SEASONS = {5: (5, 260), 7: (7, 364), 168: (24, 168), 364: (7, 364), 365: (7, 365)} | {
    day: (day, 7 * day) for day in _STEPS_IN_A_DAY
}


def seasons_of(calendar: Calendar) -> tuple[int, ...]:
    """None, one or two, the shorter first: a day brings its week, and a week of days its year.

    Unless some steps are closed, the second is a guess from the length of the first. A network gives it weight only
    where it has foretold a series.
    """
    season, week = calendar.season, len(calendar.open_steps)
    if week and not calendar.has_clock and season == week:
        return season, 52 * season
    if 1 < season < week and week % season == 0:
        return season, week
    if season in _SEASONS and not week:
        return _SEASONS[season]
    return (season,) if season > 1 else ()


def short_season(calendar: Calendar) -> int:
    return min(seasons_of(calendar), default=1)
