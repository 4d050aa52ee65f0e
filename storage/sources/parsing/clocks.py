"""Times of day that stand in a column or a header of their own, where people spell them more freely than in a date."""

import re
from collections.abc import Sequence

import numpy as np

from lstmsweep.objectives import Ints

LOOSE_CLOCK = re.compile(
    r"(?:(?:h|he|hr|hour)[ _]?)?(\d\d?)(?: ?[:h.,-] ?(\d\d)(?:[:m.-](\d\d)s?)?)?"
    r" ?(?:([ap])\.?m\.?|[a-z]{1,5})?( ?(-|–|to) ?\d.*)?"
)
"""Such as 18h00, 18.00.00, 6 PM, 18 Uhr, H18 and 18:00-19:00."""


def clock_seconds(texts: Sequence[str]) -> Ints | None:
    """The seconds since midnight of each text, if all can be times of day."""
    matches = [LOOSE_CLOCK.fullmatch(text.lower()) for text in texts]
    if all(re.fullmatch("[0-9]{1,4}", text) for text in texts):
        seconds = _numbered_times(np.array([int(text) for text in texts]))
    else:
        seconds = np.array([_seconds(match) if match else -1 for match in matches])
        if all(match and not match[2] for match in matches):
            seconds = _numbered_times(seconds // 3600)
    return seconds if seconds.min() >= 0 and seconds.max() <= 24 * 3600 else None


def _numbered_times(numbers: Ints) -> Ints:
    """Seconds since midnight, from hours, from digits like 1830, or from the day's numbered half or quarter hours."""
    if numbers.min() == 1 and numbers.max() in (24, 48, 96):  # Number 1 is the one that begins at midnight.
        return np.asarray((numbers - 1) * (24 * 3600 // numbers.max()))
    if numbers.max() <= 24:
        return numbers * 3600
    return np.where((numbers % 100 < 60) & (numbers.max() >= 100), numbers // 100 * 3600 + numbers % 100 * 60, -1)


def _seconds(match: re.Match[str]) -> int:
    hour, minute, second = (int(digits or 0) for digits in match.groups()[:3])
    if match[4]:
        hour = hour % 12 + 12 * (match[4] == "p")
    return hour * 3600 + minute * 60 + second if max(minute, second) < 60 else -1
