"""Users' text made safe to show, and numbers made easy to read."""

import math
import re
from collections.abc import Mapping, Sequence

_MOST_NAMED = 5
_LONGEST_LABEL = 22
_MOST_DECIMALS = 6
_LARGEST_IN_FULL = 1e15
# An underscore inside a word means nothing to Markdown, and `best_config` reads better without a backslash.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])")


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a name from a file cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(text))


def plotly_text(text: str) -> str:
    """Plotly reads some HTML in labels and hovers, and in a notebook TeX between dollar signs."""
    return printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("$", "&#36;")


def some_of(names: Sequence[str]) -> str:
    rest = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + rest


def set_aside_lines(set_aside: Mapping[str, Sequence[str]]) -> list[str]:
    """For each reason why series are not scored in full, how many there are, and the first few."""
    return [f"{len(ids):,} series {reason}: {some_of(ids)}" for reason, ids in set_aside.items()]


def shortened(labels: Sequence[str]) -> list[str]:
    """For an axis, where a long name would push the figure out of its frame. No two become the same."""

    def cut(label: str) -> str:
        if len(label) <= _LONGEST_LABEL:
            return label
        shared = max((_shared_start(label, other) for other in labels if other != label), default=0)
        if shared < _LONGEST_LABEL - 9:
            return f"{label[: _LONGEST_LABEL - 9]}…{label[-8:]}"
        # Keep the place where it parts from the name that is most like it.
        start = min(shared - 6, len(label) - 14)
        return f"{label[:6]}…{label[start : start + 14]}{'…' if start + 14 < len(label) else ''}"

    cuts = [cut(label) for label in labels]
    return [f"{each} ({place})" if cuts.count(each) > 1 else each for place, each in enumerate(cuts, 1)]


def _shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(first), len(second)))


def natural(name: str) -> list[tuple[int, str]]:
    """A key that sorts "shop 2" before "shop 10"."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(part.lstrip("0")), part.lstrip("0")) if place % 2 else (0, part) for place, part in enumerate(parts)]


def joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(value: float) -> str:
    return f"{value:,.0f}%" if value >= 9.95 else f"{value:.1f}%" if value >= 0.05 or not value else f"{value:.1g}%"


def number(value: float | None, like: float | None = None) -> str:
    """Three or four significant digits, or as many decimals as `like` would get, so that neighbours line up."""
    if value is None or not math.isfinite(value):
        return "-"
    size = abs(like or value) or 1.0
    decimals = next((count for count, least in enumerate((1000, 100, 2, 0.1)) if size >= least), None)
    if decimals is None:
        decimals = 2 - math.floor(math.log10(size))
    if decimals > _MOST_DECIMALS or abs(value) >= _LARGEST_IN_FULL:
        return f"{value:.3g}"
    return f"{value:z,.{decimals}f}"
