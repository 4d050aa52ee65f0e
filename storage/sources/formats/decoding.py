"""A file's bytes as text in UTF-8."""

from pathlib import Path

import charset_normalizer

from lstmsweep.search_spaces import InputError

from ..phrases import quoted
from ..records import Facts

_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""What spreadsheets save. A table has too few words to tell other code pages apart."""


def read_as_utf8(path: Path, encoding: str | None) -> tuple[bytes, Facts]:
    """A file's text, and its encoding where that is a guess other than UTF-8."""
    data = path.read_bytes()
    if not encoding and data.isascii() and b"\0" not in data:  # Most large files, which are spared several copies.
        return data, ()
    used = encoding or _guess(path, data)
    try:
        text = data.decode(used).removeprefix("\ufeff").encode()
    except LookupError:
        raise InputError(f"--encoding {quoted(used)} is not known. Use a name like cp1251 or shift_jis.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{path.name}: line {line} is not in the encoding {quoted(used)}. "
            "Name the file's own with --encoding, such as cp1252 or shift_jis, or save it as UTF-8."
        ) from None
    facts = (("encoding", f"{used.replace('_', '-')}; if names look wrong, give --encoding"),)
    return text, () if encoding or used == "utf_8" else facts


def _guess(path: Path, data: bytes) -> str:
    # The library also scores a sample by how much it reads like prose, which would take a short table's "£" for "Â£".
    # With a sample of one byte, it asks only which encodings can decode the file.
    found = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=_USUAL, preemptive_behaviour=False
    ).best()
    if found is None:
        raise InputError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. "
            "Name its encoding with --encoding, such as cp1251 or shift_jis, or save it as UTF-8."
        )
    return found.encoding
