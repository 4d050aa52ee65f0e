"""The errors that the Python API raises."""

from lstmsweep.search_spaces import InputError, StudyError

__all__ = ["InputError", "StudyError"]
