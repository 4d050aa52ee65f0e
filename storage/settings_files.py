"""The files behind `--space` and `--config`."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lstmsweep.search_spaces import InputError


def read_space_file(path: Path) -> dict[str, Any]:
    return dict(_parsed(path, tomllib.loads, "TOML"))


def read_config_file(path: Path) -> Any:
    return _parsed(path, json.loads, "JSON")


def _parsed(path: Path, parse: Callable[[str], Any], language: str) -> Any:
    try:
        return parse(path.expanduser().read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid {language}: {error}.") from error
