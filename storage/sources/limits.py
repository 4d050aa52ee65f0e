"""How much is read. Each limit lies well above real use, and is checked before the memory is taken."""

from lstmsweep.search_spaces import InputError

MAX_FILE_BYTES = 2_000_000_000
MAX_SERIES = 2_000_000
MAX_STEPS = 200_000_000
"""Time steps in all series together, gaps included."""
MAX_STEPS_PER_VALUE = 100
"""Sparser data than this comes from a stray date, once it has more than `FEW_STEPS` steps."""
FEW_STEPS = 100_000
MAX_LABELS = 50
"""Different labels in one regressor."""
MAX_COLUMNS = 50_000
FEW_CELLS = 1_000_000
"""A sheet whose cells span more than this has a stray one, if it also passes one of the next two limits."""
MAX_CELLS_PER_CROSSING = 10
"""For each crossing of a row and a column that both hold something."""
MAX_CELLS_PER_VALUE = 1_000

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
SHEET_CHARACTERS = 32_767
"""What Excel holds in a sheet, and in one of its cells."""


def check_width(source: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{source} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Rearrange it as a long table, with a row for each series and time."
        )
