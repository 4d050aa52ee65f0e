from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Dataset, Reading, read_data


@pytest.fixture
def read(tmp_path: Path) -> Callable[..., Dataset]:
    """Save a text as a file, and read it with the given options."""

    def read(text: str | bytes, name: str = "sales.csv", **options: Any) -> Dataset:
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_data(path, Reading(**options))

    return read


@pytest.fixture
def series(read: Callable[..., Dataset]) -> Callable[..., dict[str, dict[Any, float | None]]]:
    """A text's series as `{id: {ds: y}}`, with None for a gap."""

    def series(text: str | bytes, **options: Any) -> dict[str, dict[Any, float | None]]:
        panel = read(text, **options).panel
        found: dict[str, dict[Any, float | None]] = {}
        for owner, label, value in zip(panel.owners, panel.calendar.labels(panel.ticks), panel.values, strict=True):
            found.setdefault(panel.ids[owner], {})[label] = value if value == value else None
        return found

    return series


@pytest.fixture
def refusal(read: Callable[..., Dataset]) -> Callable[..., str]:
    """The message with which a text is refused."""

    def refusal(text: str | bytes, **options: Any) -> str:
        with pytest.raises(InputError) as caught:
            read(text, **options)
        return str(caught.value)

    return refusal
