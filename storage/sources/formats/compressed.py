"""Compressed files: `.gz`, `.bz2`, `.xz`, and a `.zip` with one table."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from lstmsweep.search_spaces import InputError

from ..limits import MAX_FILE_BYTES
from ..phrases import listed, quoted
from .suffixes import COMPRESSED, OTHER_FORMATS

_OPENERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (BadZipFile, gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError, RuntimeError)
_CHUNK_BYTES = 1 << 22
_NOTES = ("readme", "license", "licence", "metadata")


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The path itself, or a temporary copy of the file that it holds in compressed form."""
    if path.suffix.lower() not in COMPRESSED:
        yield path
        return
    with TemporaryDirectory(prefix="lstmsweep-") as folder:
        try:
            with ExitStack() as stack:
                name, packed = _opened(path, stack)
                _copy(path, packed, Path(folder, name))
        except _DAMAGE as error:
            raise InputError(f"{path.name} cannot be unpacked: {quoted(error)}. Unpack it yourself.") from None
        yield Path(folder, name)


def _opened(path: Path, stack: ExitStack) -> tuple[str, IO[bytes]]:
    """A name for the file inside, whose ending tells its format, and its bytes."""
    if path.suffix.lower() != ".zip":
        return path.stem, stack.enter_context(_OPENERS[path.suffix.lower()](path))
    archive = stack.enter_context(ZipFile(path))
    files = [member for member in archive.infolist() if not member.is_dir()]
    tables = [member for member in files if _may_be_table(member)]
    if len(tables) != 1:
        found = listed([member.filename for member in tables or files]) or "no files"
        raise InputError(f"{path.name} must hold one table, and has {found}. Unpack it, and name the file to read.")
    _check_size(path, tables[0].file_size)
    suffix = PurePosixPath(tables[0].filename).suffix
    name = path.stem.removesuffix(suffix) + (suffix if suffix[1:].isalnum() else "")
    return name, stack.enter_context(archive.open(tables[0]))


def _may_be_table(member: ZipInfo) -> bool:
    name = PurePosixPath(member.filename.lower())
    is_note = name.suffix == ".md" or any(word in name.stem for word in _NOTES)
    return not name.name.startswith(".") and not is_note and name.suffix not in OTHER_FORMATS


def _copy(path: Path, packed: IO[bytes], target: Path) -> None:
    with target.open("wb") as file:
        while chunk := packed.read(_CHUNK_BYTES):
            _check_size(path, file.tell() + len(chunk))
            file.write(chunk)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path.name} unpacks to more than the limit of {MAX_FILE_BYTES:,} bytes. Save a part of it.")
