"""Named columns of cells, whatever format they came in."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstmsweep.objectives import Flags, Floats, Ints
from lstmsweep.search_spaces import InputError, matching

from ..formats.columns import as_text, converted
from ..options import Reading
from ..parsing.cell_kinds import Kind, commonest_kind
from ..parsing.labels import labels_of
from ..parsing.languages import in_english
from ..parsing.numbers import read_numbers
from ..phrases import listed, quoted
from ..records import Facts, Labels, Times

_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    headers: Sequence[str]
    """Empty for a column that has no name."""
    columns: Sequence[pa.ChunkedArray]
    """Text, or the numbers and timestamps of a typed source. An empty cell is null."""
    where: Callable[[int], str]
    """A row's place in the source, such as "line 14"."""
    separator: str | None = None
    """What separates the cells of a text file: empty where it has one column, None for other formats."""
    facts: Facts = ()
    typed: bool = False
    """Whether the source gives each column a type, as a frame does."""
    usual_order: str | None = None
    """The date order of an earlier file of this kind, for dates that fit several."""
    usual_decimal: str | None = None
    """Likewise, its decimal mark."""
    _labels: dict[int, Labels] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.columns[0])

    @cached_property
    def names(self) -> list[str]:
        return [header or f"column {number}" for number, header in enumerate(self.headers, 1)]

    @cached_property
    def keys(self) -> list[str]:
        """The headers in lower case, with one space between their words."""
        return [re.sub(r"[\W_]+", " ", header.casefold()).strip() for header in self.headers]

    @cached_property
    def kinds(self) -> list[Kind]:
        return [_column_kind(cells) for cells in self.columns]

    def error(self, text: str) -> InputError:
        return InputError(f"{self.source}: {text}")

    def place(self, row: int, columns: Collection[int]) -> str:
        """The start of a message about a cell."""
        return f"{self.source}: {self.where(row)}, column {self.listed(columns)},"

    def listed(self, columns: Collection[int]) -> str:
        return listed([self.names[column] for column in columns])

    def labels(self, column: int) -> Labels:
        if column not in self._labels:
            self._labels[column] = labels_of(self.columns[column], escaped=self.separator is not None)
        return self._labels[column]

    def numbers(self, column: int, reading: Reading) -> Floats:
        cells = self.columns[column]
        return read_numbers(
            cells, reading, self.separator, lambda row: self.place(row, [column]), self.usual_decimal
        ).values

    def sample(self, column: int) -> list[str]:
        """Some of a column's texts, for a quick look before all its labels are worked out."""
        return [text.strip().lower() for text in as_text(_sampled(self.columns[column])).to_pylist()]

    def with_key(self, columns: Iterable[int], keys: Collection[str]) -> list[int]:
        return [column for column in columns if self.keys[column] in keys]

    def different_rows(self, columns: Iterable[int], times: Times | None = None) -> int:
        """How many different rows these columns and the times make."""
        codes: list[Ints] = [self.labels(column).codes for column in columns] + ([times.ranks] if times else [])
        keys = {str(number): each for number, each in enumerate(codes)}
        return len(pa.table(keys).group_by(list(keys)).aggregate([]))

    def only(self, kept: Flags) -> Table:
        rows = np.flatnonzero(kept)
        columns = [cells.take(rows) for cells in self.columns]
        return replace(self, columns=columns, where=lambda row: self.where(int(rows[row])), _labels={})

    def joined(self, columns: Sequence[int], separator: str) -> pa.ChunkedArray:
        """The columns' texts side by side."""
        parts = [pc.utf8_trim_whitespace(as_text(self.columns[column])) for column in columns]
        return pc.binary_join_element_wise(*parts, separator)

    def find(self, name: str, option: str) -> int:
        """The column that an option names, in any letter case."""
        found = matching(self.names, name.strip())
        if not found:
            raise self.error(
                f"there is no column {quoted(name)} for {option}. The columns are {listed(self.names, 30)}."
            )
        if (count := sum(map(self.names.count, set(found)))) > 1:
            raise self.error(f"{count} columns are named {quoted(name)}. Rename all but one.")
        return self.names.index(found[0])

    def find_all(self, names: str | None, option: str) -> list[int]:
        """The columns that an option names: none, one, or several with commas between them."""
        if names is None:
            return []
        whole = matching(self.names, names.strip())
        return [self.find(name, option) for name in ([names] if whole else names.split(","))]


def _sampled(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    filled = cells.drop_null()
    if len(filled) <= _SAMPLE:
        return filled
    rows = np.linspace(0, len(filled) - 1, _SAMPLE).astype(np.int64)
    if filled.num_chunks == 1:
        return filled.take(rows)
    return pa.chunked_array([pa.array([filled[row] for row in rows.tolist()])])  # `take` would copy the whole column.


def _column_kind(cells: pa.ChunkedArray) -> Kind:
    """What most of a column's cells hold, judged on a sample from its whole length."""
    sample = _sampled(cells)
    if not len(sample):
        return "empty"
    if pa.types.is_timestamp(cells.type):
        return "date"
    return commonest_kind(in_english(sample.to_pylist())) if converted(sample, pa.float64()) is None else "number"
