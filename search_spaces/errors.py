"""The two errors that reach a user as a message instead of a traceback."""

from collections.abc import Collection, Iterable


class InputError(ValueError):
    """The data or an option is wrong. The message says what, where, and what to do."""


class StudyError(RuntimeError):
    """The input was fine, but the work could not be finished."""


def matching(names: Iterable[str], text: str) -> list[str]:
    """The name that is exactly `text`, or else every name that differs from it only in letter case."""
    folded = text.casefold()
    found = [name for name in names if name.casefold() == folded]
    return [text] if text in found else found


def one_of(valid: Collection[str], value: object, what: str) -> str:
    """The valid name that `value` spells, in any letter case."""
    if not (found := matching(valid, str(value).strip())):
        raise InputError(f'"{value}" is not a valid {what}. Choose from: {", ".join(valid)}.')
    return found[0]
