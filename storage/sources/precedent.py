"""How a model's data was read, which is how its next file is read wherever no option says otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from lstmsweep.objectives import Calendar

from .options import Reading

COLUMN_OPTIONS = ("id_column", "time_column", "value_column", "category_column")
"""Remembered for a file that has those columns."""
_TIE_BREAKERS = ("sheet", "date_order", "decimal")
"""Remembered for a file that can be read in more than one way."""
_MEANINGS = ("missing", "absent", "every", "combine", "encoding", "timezone", "holidays", "ignore")
"""Remembered for every file."""


@dataclass(frozen=True)
class Precedent:
    calendar: Calendar
    reading: Mapping[str, Any]
    """What `remembered` gave. A study of format 1 stored nothing."""

    @property
    def is_format_1(self) -> bool:
        """Whether the data was read with its times in UTC, and with closed days as gaps."""
        return not self.reading

    def completed(self, given: Reading) -> Reading:
        """The given options, and the remembered ones that hold for every file."""
        kept = {name: self.reading[name] for name in _MEANINGS if name in self.reading and not getattr(given, name)}
        return replace(given, **kept)


def remembered(given: Reading, found: Mapping[str, Any]) -> dict[str, Any]:
    """The options that a source was read with, and what was `found` without one, as JSON's values."""
    options = {name: getattr(given, name) for name in (*COLUMN_OPTIONS, *_TIE_BREAKERS, *_MEANINGS)}
    stated = {name: list(value) if isinstance(value, tuple) else value for name, value in options.items() if value}
    return {"layout": "series"} | {name: value for name, value in found.items() if value} | stated
