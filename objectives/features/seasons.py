"""The seasons that a network reads."""

_STEPS_IN_A_DAY = (24, 48, 96, 144, 288, 1440)
_SEASONS = {5: (5, 260), 7: (7, 364), 168: (24, 168), 364: (7, 364), 365: (7, 365)} | {
    day: (day, 7 * day) for day in _STEPS_IN_A_DAY
}


def seasons_of(season: int) -> tuple[int, ...]:
    """None, one or two, the shorter first: a day brings its week, and a week of days its year.

    The second is a guess from the length of the first. A network gives it weight only where it has foretold a series.
    """
    return _SEASONS.get(season, (season,) if season > 1 else ())


def short_season(season: int) -> int:
    return min(seasons_of(season), default=1)
