"""What a config is, which values may be tried, and the defaults that fit a panel's shape."""

from .config import ARCHITECTURES, Config, Network, Value, architectures_among, derived_seed, is_own_encoder, is_stacked
from .defaults import DEFAULT_DIRECTORY, DEFAULT_TRIALS, default_space, usual_windows
from .encoders import EncoderConfig
from .errors import InputError, StudyError, matching, one_of
from .metrics import METRICS, REPORTED_METRICS, Metric, point_metric
from .options import Option, Options, as_given, choice, comma_list, flag, option, repeated, switch
from .overrides import overridden, parse_config
from .scalings import SCALINGS, Scaling
from .scopes import SCOPES, Scope
from .settings import SETTINGS, Names, Numbers
from .space import Range, Space, in_turns

__all__ = [
    "ARCHITECTURES",
    "DEFAULT_DIRECTORY",
    "DEFAULT_TRIALS",
    "METRICS",
    "REPORTED_METRICS",
    "SCALINGS",
    "SCOPES",
    "SETTINGS",
    "Config",
    "EncoderConfig",
    "InputError",
    "Metric",
    "Names",
    "Network",
    "Numbers",
    "Option",
    "Options",
    "Range",
    "Scaling",
    "Scope",
    "Space",
    "StudyError",
    "Value",
    "architectures_among",
    "as_given",
    "choice",
    "comma_list",
    "default_space",
    "derived_seed",
    "flag",
    "in_turns",
    "is_own_encoder",
    "is_stacked",
    "matching",
    "one_of",
    "option",
    "overridden",
    "parse_config",
    "point_metric",
    "repeated",
    "switch",
    "usual_windows",
]
