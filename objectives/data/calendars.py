"""The regular grid of time that a panel's values lie on. A tick is one step of that grid."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .arrays import Flags, Ints, offsets_of
from .zones import is_skipped, offset_labels

Unit = Literal["position", "second", "business day", "month", "half month", "fiscal period"]

_HOUR, _DAY, _WEEK = 3_600, 86_400, 604_800
_YEAR_DAYS = 365.2425
# A Monday and a first of January, so `tick % season` counts from midnight, from Monday and from January.
_EPOCH = np.datetime64("0001-01-01")
_NAMED: dict[tuple[Unit, int], tuple[str, int]] = {
    ("month", 12): ("yearly", 1),
    ("month", 6): ("half-yearly", 2),
    ("month", 3): ("quarterly", 4),
    ("month", 1): ("monthly", 12),
    ("half month", 1): ("twice-monthly", 24),
    ("second", 4 * _WEEK): ("four-weekly", 13),
    ("second", 2 * _WEEK): ("fortnightly", 26),
    ("second", _WEEK): ("weekly", 52),
    ("second", _DAY): ("daily", 7),
    ("business day", 1): ("business-daily", 5),
    ("second", _HOUR): ("hourly", 24),
    ("second", 1_800): ("half-hourly", 48),
    ("second", 60): ("minutely", 1_440),
}
_SPANS: dict[Unit, dict[str, int]] = {
    "month": {"year": 12, "month": 1},
    "second": {"week": _WEEK, "day": _DAY, "hour": _HOUR, "minute": 60, "second": 1},
}


@dataclass(frozen=True)
class Calendar:
    """Tick `t` lies `t * step + phase` units after the epoch. A *stamp* is seconds since 1970, or a position."""

    name: str
    season: int
    unit: Unit = "position"
    step: int = 1
    phase: int = 0
    day: int = 1
    """The day of the month that labels a month. 31 stands for its last day."""
    days: tuple[int, ...] = ()
    """For half months, their two days of the month. For fiscal periods, the known dates, in days since 1970."""
    open_steps: tuple[int, ...] = ()
    """Where some are always closed, the steps of a week that are ticks, counted from Monday's first."""
    zone: str = ""
    """The time zone whose local clock the stamps show, where the data has one."""

    @classmethod
    def undated(cls, season: int = 1, name: str = "undated") -> Calendar:
        return cls(name, season)

    @classmethod
    def every(cls, step: int, unit: Unit, phase: int = 0, day: int = 1) -> Calendar:
        """The grid with this step, under its usual name and with its usual season."""
        return cls(*_name_and_season(step, unit), unit, step, phase % step, day)

    @classmethod
    def twice_monthly(cls, first_day: int, second_day: int) -> Calendar:
        return replace(cls.every(1, "half month"), days=(first_day, second_day))

    @classmethod
    def fiscal(cls, days: Ints) -> Calendar:
        """Periods of whole weeks, such as 4-4-5, with these dates. Before and after them, a year has 52 weeks."""
        season = _periods_per_year(days)
        # Number the periods by the time of year, so that files that start in different periods agree.
        first_tick = round(float(np.mean(days / _YEAR_DAYS * season - np.arange(len(days)))))
        name = "4-4-5" if season == 12 else "13-period"
        return cls(name, season, "fiscal period", phase=-first_tick, days=tuple(days.tolist()))

    @property
    def dated(self) -> bool:
        return self.unit != "position"

    @property
    def has_clock(self) -> bool:
        """Whether a tick has a time of day."""
        return self.unit == "second" and self.step % _DAY != 0

    @property
    def follows_changes(self) -> bool:
        """Whether a change of the clocks can skip or repeat whole steps."""
        return bool(self.zone) and self.step <= _HOUR

    @property
    def all_week(self) -> Calendar:
        """The same steps, with none closed."""
        if self.unit == "business day":
            return Calendar.every(_DAY, "second")
        return replace(Calendar.every(self.step, "second", self.phase), zone=self.zone) if self.open_steps else self

    @property
    def steps_per_week(self) -> int:
        """Open or closed. Zero unless a day is a whole number of steps, each of a minute or more."""
        week = self.all_week
        return _WEEK // week.step if week.unit == "second" and week.step >= 60 and _DAY % week.step == 0 else 0

    @property
    def open_places(self) -> Ints:
        """The steps of a week that are ticks."""
        return np.array(self.open_steps or range(5 if self.unit == "business day" else self.steps_per_week), np.int64)

    def open_on(self, places: Ints) -> Calendar:
        """With only these steps of the week. The season is a day's steps if all days are alike, or else a week's."""
        week = self.all_week
        if len(places) == week.steps_per_week:
            return week
        if not week.has_clock and places.tolist() == [0, 1, 2, 3, 4]:
            return Calendar.every(1, "business day")
        days, clocks = np.divmod(places, week.steps_per_week // 7)
        per_day = len(set(clocks))
        alike = per_day > 1 and per_day * len(set(days)) == len(places)
        return replace(week, season=per_day if alike else len(places), open_steps=tuple(places.tolist()))

    def is_closed(self, stamps: Ints) -> Flags:
        """Which stamps lie in a step of the week that is no tick."""
        if len(self.open_places) == self.steps_per_week:
            return np.zeros(stamps.shape, dtype=bool)
        return ~np.isin(self.all_week.locate(stamps)[0] % self.steps_per_week, self.open_places)

    def skips(self, ticks: Ints) -> Flags:
        """Which ticks lie in the hour that summer time skips."""
        if not self.follows_changes:
            return np.zeros(ticks.shape, dtype=bool)
        distinct, index = shared_ticks(ticks)
        return is_skipped(self.zone, self.stamps(distinct))[index]

    def same_frequency(self, other: Calendar) -> bool:
        """Whether a step is as long in both, whatever their seasons and the days that label their ticks."""
        if self.unit == other.unit == "fiscal period":
            return self.name == other.name
        return (self.unit, self.step) == (other.unit, other.step)

    def locate(self, stamps: Ints) -> tuple[Ints, Ints]:
        """The tick at or before each stamp, and how far past it the stamp lies: zero on the grid.

        Any day of a month is on the grid of months. Half months and fiscal periods take the nearest tick.
        """
        if self.days:
            return self._nearest(stamps), np.zeros_like(stamps)
        if self.open_steps:
            weeks, places = np.divmod(self.all_week.locate(stamps)[0], self.steps_per_week)
            ticks = weeks * len(self.open_steps) + np.searchsorted(self.open_steps, places, side="right") - 1
            return ticks, stamps - self.stamps(ticks)
        moments, past = stamps.astype("datetime64[s]"), 0
        if self.unit == "position":
            units = stamps - 1
        elif self.unit == "second":
            units = (moments - _EPOCH).astype(np.int64)
        elif self.unit == "month":
            units = (moments.astype("datetime64[M]") - _EPOCH.astype("datetime64[M]")).astype(np.int64)
        else:
            weeks, weekdays = np.divmod((moments - _EPOCH).astype(np.int64) // _DAY, 7)
            units, past = weeks * 5 + np.minimum(weekdays, 4), np.maximum(weekdays - 4, 0)
        ticks, rest = np.divmod(units - self.phase, self.step)
        return ticks, rest + past

    def first_from(self, stamps: Ints) -> Ints:
        """The first tick whose own stamp is not before each of these."""
        ticks = self.locate(stamps)[0]
        return np.asarray(ticks + (self.stamps(ticks) < stamps))

    def _nearest(self, stamps: Ints) -> Ints:
        if self.unit == "half month":
            guesses = 2 * Calendar.every(1, "month").locate(stamps)[0]
        else:
            guesses = np.round(stamps / _DAY / _YEAR_DAYS * _periods_per_year(self.days)).astype(np.int64)
        around = guesses[:, None] + np.arange(-2, 3)
        return np.asarray(guesses - 2 + np.abs(self.stamps(around) - stamps[:, None]).argmin(axis=1))

    def stamps(self, ticks: Ints) -> Ints:
        """The stamp of each tick."""
        if self.open_steps:
            weeks, places = np.divmod(ticks, len(self.open_steps))
            ticks = weeks * self.steps_per_week + self.open_places[places]
        units = ticks * self.step + self.phase
        if self.unit == "position":
            return units + 1
        if self.unit == "second":
            moments = _EPOCH + units.astype("timedelta64[s]")
        elif self.unit == "month":
            moments = _day_of_month(units, self.day)
        elif self.unit == "half month":
            moments = _day_of_month(units // 2, np.array(self.days)[units % 2])
        elif self.unit == "fiscal period":
            moments = _fiscal_dates(np.array(self.days), units)
        else:
            moments = _EPOCH + (units // 5 * 7 + units % 5).astype("timedelta64[D]")
        return np.asarray(moments, dtype="datetime64[s]").astype(np.int64)

    def labels(self, ticks: Ints, again: bool = False) -> NDArray[Any]:
        """The `ds` of each tick: an ISO date as text, or a 1-based position where the data has no dates.

        A time in a zone ends in its offset. `again` asks for the second pass of an hour that comes twice.
        """
        if not self.dated:
            return self.stamps(ticks)
        distinct, index = shared_ticks(ticks)
        stamps = self.stamps(distinct)
        moments = stamps.astype("datetime64[s]")
        texts = np.datetime_as_string(moments, unit="s" if self.has_clock else "D").astype(object)
        return np.asarray(texts + offset_labels(self.zone, stamps, again) if self.zone else texts)[index]

    def cycles(self, ticks: Ints) -> dict[int, Ints]:
        """Each tick's place (from 0) in the day, the week and the year, by the number of places in that cycle."""
        if not self.dated or (self.unit == "month" and self.step % 12 == 0):
            return {}
        if self.unit == "fiscal period":
            per_year = _periods_per_year(self.days)
            return {per_year: ticks % per_year}
        moments = self.stamps(ticks).astype("datetime64[s]")
        seconds, months = (moments - _EPOCH).astype(np.int64), moments.astype("datetime64[M]").astype(np.int64) % 12
        places = {}
        if self.has_clock:
            places[24] = seconds // _HOUR % 24
        if self.unit in ("second", "business day") and self.step % _WEEK:
            places[5 if self.unit == "business day" else 7] = seconds // _DAY % 7
        if self.unit == "month" and self.step % 3 == 0:
            places[4] = months // 3
        else:
            places[12] = months
        if self.open_steps:  # A day of 12 open hours is a cycle of 12 too, and says more than the month.
            places.pop(self.season, None)
        return places


def shared_ticks(ticks: Ints) -> tuple[Ints, Ints]:
    """A flat list of ticks, and each tick's index into it. Series share dates, so each need be worked out once."""
    if ticks.size and np.ptp(ticks) < ticks.size:
        return np.arange(ticks.min(), ticks.max() + 1), ticks - ticks.min()
    return ticks.ravel(), np.arange(ticks.size).reshape(ticks.shape)


def _day_of_month(months: Ints, day: int | Ints) -> NDArray[np.datetime64]:
    """That day of each month since the epoch, or the month's last day if it is shorter."""
    firsts = _EPOCH.astype("datetime64[M]") + months.astype("timedelta64[M]")
    last_days = (firsts + np.timedelta64(1, "M")) - np.timedelta64(1, "D")
    return np.asarray(np.minimum(firsts + np.asarray(day - 1).astype("timedelta64[D]"), last_days))


def _fiscal_dates(known: Ints, periods: Ints) -> NDArray[np.datetime64]:
    """The dates of periods, counted from the first known one."""
    quarter = offsets_of(np.array([np.diff(known)[place::3].min() for place in range(3)]))

    def planned(periods: Ints) -> Ints:
        return np.asarray(periods // 3 * quarter[-1] + quarter[periods % 3])

    nearest = np.clip(periods, 0, len(known) - 1)
    days = known[nearest] + planned(periods) - planned(nearest)
    if (long := np.flatnonzero(np.diff(known - planned(np.arange(len(known)))))).size:
        last, latest = len(known) - 1, int(long[-1]) + 1
        days += 7 * (_extra_weeks(known, latest, periods.clip(last)) - _extra_weeks(known, latest, np.array([last])))
    return np.asarray(days, dtype="datetime64[D]")


def _extra_weeks(known: Ints, latest: int, periods: Ints) -> Ints:
    """How many 53rd weeks lie between the period that the `latest` one delayed, and each later period.

    A year of 52 weeks ends a day or two earlier each time. It gets a 53rd where it would end earlier than any has.
    """
    per_year = _periods_per_year(known)
    years, ends = (periods - latest) // per_year, np.append(known[latest::-per_year], known[latest] - 371)
    years_before = np.append(np.arange(len(ends) - 1), 1)
    months = ends.astype("datetime64[D]").astype("datetime64[M]")
    days_of_month = (ends.astype("datetime64[D]") - months).astype(np.int64) + 1
    since_epoch = (months - _EPOCH.astype("datetime64[M]")).astype(np.int64)
    anniversaries = _day_of_month(since_epoch + 12 * (years[..., None] + years_before), days_of_month)
    earliest = anniversaries.astype("datetime64[D]").astype(np.int64).min(axis=-1)
    return np.asarray(-((known[latest] + 364 * years - earliest) // 7))


def _periods_per_year(days: Ints | tuple[int, ...]) -> int:
    return round(364 * (len(days) - 1) / int(days[-1] - days[0]))


def _name_and_season(step: int, unit: Unit) -> tuple[str, int]:
    if unit == "position":
        return "undated", 1
    if (unit, step) in _NAMED:
        return _NAMED[unit, step]
    span, size = next((span, size) for span, size in _SPANS[unit].items() if step % size == 0)
    cycle = 12 if unit == "month" else _DAY if step >= 60 else 60
    return f"{step // size}-{span}", cycle // step if cycle % step == 0 else 1
