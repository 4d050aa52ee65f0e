"""What a config is, which values may be tried, and the defaults that fit a panel's shape."""

from .errors import InputError, StudyError

__all__ = ["InputError", "StudyError"]
