"""Users' text, made safe to show."""

from collections.abc import Sequence

_MOST_NAMED = 5


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a name from a file cannot drive a terminal."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def some_of(names: Sequence[str]) -> str:
    rest = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + rest
