"""Our JSON files: typed, versioned, sealed with a checksum, and replaced atomically."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from lstmsweep.search_spaces import InputError

from .atomic import write_text

type Fields = dict[str, Any]

FORMAT = 2
"""The version of the files of studies and models. Format 1 had no checksums."""
_UNSEALED = ("format", "recipe", "checksum")
"""Version numbers are judged by their own rules, whose messages say more than a failed checksum would."""


def write_document(path: Path, document: object) -> None:
    write_text(json.dumps({"format": FORMAT} | sealed(document), indent=1, allow_nan=False) + "\n", path)


def read_fields(path: Path) -> Fields:
    """A document's JSON, with its "format". It is refused if it is newer than this release, or has been changed."""
    with blaming(path):
        fields: Fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise InputError(
                f"{path} has format {fields['format']}, and this lstmsweep reads up to format {FORMAT}. "
                "Upgrade lstmsweep."
            )
        return fields if fields["format"] == 1 and "checksum" not in fields else verified(fields)


def has_keys(path: Path, *keys: str) -> bool:
    """Whether `path` is a JSON object with all these keys. That tells our files from others of the same name."""
    try:
        fields = json.loads(path.read_bytes())
    except OSError, ValueError, RecursionError:
        return False
    return isinstance(fields, dict) and set(keys) <= fields.keys()


def sealed(document: object) -> Fields:
    """A dataclass as JSON's values, with their checksum."""
    fields: Fields = _adapter(type(document)).dump_python(document, mode="json")
    return fields | {"checksum": _checksum(fields)}


def verified(fields: Fields) -> Fields:
    if fields["checksum"] != _checksum(fields):
        raise ValueError("its checksum does not match")
    return fields


def parsed[Document](fields: Fields, kind: type[Document]) -> Document:
    document: Document = _adapter(kind).validate_python(fields)
    return document


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turn any failure to make sense of this file's contents into an error that names the file."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is damaged or was edited: {_cause(error)}. Restore it from a copy.") from error


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"at {'.'.join(map(str, first['loc']))}, {first['msg']}"
    return str(error) if type(error) is ValueError else "it is not the JSON that lstmsweep writes"


def _checksum(fields: Fields) -> str:
    """Of the values, so that other line endings or indentation change nothing."""
    values = {key: value for key, value in fields.items() if key not in _UNSEALED}
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
