"""Replace a file in one step, so that a reader or a crash never meets half of it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which takes its place if the block ends without an error."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def intended_name(name: str) -> str:
    """The name that a temporary file of `replacing` was to get. Any other name is returned as it is."""
    match = re.fullmatch(r"\.(.+)\.\d+\.part", name)
    return match[1] if match else name


def write_text(text: str, path: Path) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
