"""Our JSON files: typed, versioned, and replaced atomically."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from lstmsweep.search_spaces import InputError

from .atomic import write_text

Document = TypeVar("Document")


def write_document(path: Path, document: object, version: int) -> None:
    fields = TypeAdapter(type(document)).dump_python(document, mode="json")
    write_text(json.dumps({"format": version} | fields, indent=1, allow_nan=False) + "\n", path)


def read_document(path: Path, kind: type[Document], version: int) -> Document:
    try:
        fields = json.loads(path.read_bytes())
        found = int(fields.pop("format"))
        if found <= version:
            return TypeAdapter(kind).validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path} is damaged at {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged: it is not the JSON that lstmsweep writes.") from error
    raise InputError(f"{path} has format {found}, and this lstmsweep reads up to format {version}. Upgrade lstmsweep.")
