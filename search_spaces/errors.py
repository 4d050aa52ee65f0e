"""The two errors that reach a user as a message instead of a traceback."""

from collections.abc import Collection


class InputError(ValueError):
    """The data or an option is wrong. The message says what, where, and what to do."""


class StudyError(RuntimeError):
    """The input was fine, but the work could not be finished."""


def one_of(valid: Collection[str], value: object, what: str) -> str:
    """The valid name that `value` spells, in any letter case."""
    name = str(value).strip().lower()
    if name not in valid:
        raise InputError(f'"{value}" is not a valid {what}. Choose from: {", ".join(valid)}.')
    return name
