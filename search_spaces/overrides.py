"""A user's own values for a space: comma lists, and the tables of a TOML file."""

from collections.abc import Mapping

from .config import Config, Value
from .errors import InputError, one_of
from .settings import SETTINGS, Numbers
from .space import Range, Space


def overridden(space: Space, overrides: Mapping[str, object]) -> Space:
    """`space` with each given setting replaced by one value, a list, a comma list or a `{low, high, log}` table."""
    named = {_key(key): given for key, given in overrides.items()}
    return Space(space.dimensions | {key: _dimension(key, given) for key, given in named.items()})


def parse_config(settings: Mapping[str, object], loss: str) -> Config:
    """One config, as `export` prints it. Architecture, units, window and epochs are required."""
    parsed = {_key(key): SETTINGS[_key(key)].parse(key, value) for key, value in settings.items()}
    if missing := [key for key in ("architecture", "units", "window", "epochs") if key not in parsed]:
        raise InputError(f"A config lacks {', '.join(missing)}.")
    return Config.of({"loss": loss} | parsed)


def _key(key: str) -> str:
    return one_of(SETTINGS, key.replace("-", "_"), "setting")


def _dimension(key: str, given: object) -> tuple[Value, ...] | Range:
    dimension = _range(key, given) if isinstance(given, Mapping) else _values(key, given)
    if key == "depth" and 1 in dimension:
        raise InputError('depth is the number of layers in "stacked", so it starts at 2. One layer is "single".')
    return dimension


def _values(key: str, given: object) -> tuple[Value, ...]:
    setting = SETTINGS[key]
    listed = given if isinstance(given, list | tuple | range) else str(given).split(",")
    values = {setting.parse(key, value) for value in listed if str(value).strip()}
    if not values:
        raise InputError(f"{key} needs at least one value.")
    # One order for one set of values, so that the way a list was typed changes no trial.
    return setting.in_order(values)


def _range(key: str, table: Mapping[str, object]) -> Range:
    setting = SETTINGS[key]
    if not isinstance(setting, Numbers):
        raise InputError(f"{key} takes a list, not a range. Choose from: {', '.join(setting.valid)}.")
    given = {one_of(("low", "high", "log"), name, f"key in the range of {key}"): value for name, value in table.items()}
    if not {"low", "high"} <= given.keys():
        raise InputError(f"The range of {key} needs both low and high.")
    low, high = setting.parse(key, given["low"]), setting.parse(key, given["high"])
    log = given.get("log", key == "learning_rate")
    if low > high:
        raise InputError(f"The range of {key} has low = {low} above high = {high}.")
    if not isinstance(log, bool):
        raise InputError(f"In the range of {key}, log must be true or false.")
    if log and low == 0:
        raise InputError(f"A log range of {key} cannot start at 0.")
    return Range(low, high, log)
