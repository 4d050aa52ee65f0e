"""The two errors that reach a user as a message instead of a traceback."""


class InputError(ValueError):
    """The data or an option is wrong. The message says what, where, and what to do."""


class StudyError(RuntimeError):
    """The input was fine, but the work could not be finished."""
