"""How much is read. Each limit lies well above real use, and is checked before the memory is taken."""

MAX_FILE_BYTES = 2_000_000_000
MAX_SERIES = 2_000_000
MAX_STEPS = 200_000_000
"""Time steps in all series together, gaps included."""
MAX_STEPS_PER_VALUE = 100
"""Sparser data than this comes from a stray date, once it has more than `FEW_STEPS` steps."""
FEW_STEPS = 100_000
MAX_LABELS = 50
"""Different labels in one regressor."""

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
SHEET_CHARACTERS = 32_767
"""What Excel holds in a sheet, and in one of its cells."""
