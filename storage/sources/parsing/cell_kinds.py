"""What a cell holds: nothing, a number, a date, a time of day or a name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from .periods import ORDERS, parse_period

Kind = Literal["empty", "number", "date", "clock", "text"]

NO_LABEL = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null"})
NO_NUMBER = NO_LABEL | {"n.a.", "n.a", "#na", "#nv", "-nan", "none", "nil", "missing", "nd", "\\n", "?", ":"}
NO_NUMBER |= {"-", "--", "---", "–", "—", ".", "..", "...", "…"}

CURRENCY = "[$€£¥₹%]"
ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
ZONE_HOURS |= {"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "aest": 10, "aedt": 11}
"""Abbreviations and their hours ahead of UTC. Those with several usual meanings, such as CST and IST, are left out."""
CLOCK = (
    r"(?P<hour>[01]?\d|2[0-4])[:h](?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d)(?P<fraction>[.,]\d+)?)? ?(?P<half>[ap]m)? ?"
    rf"(?P<zone>{'|'.join(ZONE_HOURS)}|[+-]\d\d:?(?:\d\d)?)?"
)
MOMENT = rf"^(?P<day>.*?)(?:(?:,? +|t|_){CLOCK})?$"
DOTTED_CLOCK = r"(\d{4}.*\d[ t]|\d[./-]\d+[./-]\d+[ t])(\d\d?)\.(\d\d)(\.00)?$", r"\1\2:\3"
"""Respells a time such as 18.00.00 after a date. By itself, it could be a date too."""
STATUS_FLAG = r"(?:(\d)[epr]| +[bcdefinprsuz]{1,3}| *[(\[][a-z]{1,3}[)\]]| *\*+)$", r"\1"
"""Removes a statistics office's flag, such as p for provisional. The k and m of large numbers are no flags."""

_NUMBER = re.compile(r"[-+−(]* ?(\d+|\d{1,3}([.,'’ ]\d{2,3})*[.,'’ ]\d{3}|(?=[.,]\d))([.,]\d*)?(e[-+]?\d+)? ?[-)]?")


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    unflagged = re.sub(*STATUS_FLAG, text) if len(text) < 60 else text
    if unflagged in NO_NUMBER:
        return "empty"
    if _NUMBER.fullmatch(re.sub(CURRENCY, "", unflagged).strip()):
        return "number"
    if re.fullmatch(CLOCK, text):
        return "clock"
    moment = re.match(MOMENT, re.sub(*DOTTED_CLOCK, text)) if len(text) < 60 and re.search(r"\d\d", text) else None
    return "date" if moment and any(parse_period(moment["day"], order) for order in ORDERS) else "text"


def commonest_kind(cells: Sequence[str]) -> Kind:
    """The kind of a column. A tie goes against text, so that a bad cell is reported instead of hiding its column."""
    kinds = [kind_of(cell) for cell in cells]
    filled: tuple[Kind, ...] = ("date", "number", "clock", "text")
    commonest = max(filled, key=kinds.count)
    return commonest if commonest in kinds else "empty"
