"""What a config is, which values may be tried, and the defaults that fit a panel's shape."""

from .config import ARCHITECTURES, Config, Network, Value, derived_seed
from .defaults import DEFAULT_DIRECTORY, DEFAULT_TRIALS, default_space
from .errors import InputError, StudyError, one_of
from .metrics import METRICS, REPORTED_METRICS, Metric
from .overrides import overridden, parse_config
from .settings import SETTINGS, Names, Numbers
from .space import Range, Space, in_turns

__all__ = [
    "ARCHITECTURES",
    "DEFAULT_DIRECTORY",
    "DEFAULT_TRIALS",
    "METRICS",
    "REPORTED_METRICS",
    "SETTINGS",
    "Config",
    "InputError",
    "Metric",
    "Names",
    "Network",
    "Numbers",
    "Range",
    "Space",
    "StudyError",
    "Value",
    "default_space",
    "derived_seed",
    "in_turns",
    "one_of",
    "overridden",
    "parse_config",
]
