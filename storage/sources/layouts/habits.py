"""What a table shows of how such files are written, and how that is applied to the next one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lstmsweep.search_spaces import InputError

from ..options import Reading
from ..phrases import quoted
from ..precedent import COLUMN_OPTIONS
from .recognition import Layout
from .table import Table


def habits_of(layout: Layout, category: list[int], unused: list[int], decimal: str | None) -> dict[str, Any]:
    """What a shorter file of the same kind might leave in doubt."""
    table = layout.table

    def names(columns: list[int]) -> str:
        return ",".join(table.names[column] for column in columns)

    single = len(layout.values) == 1
    return {
        "layout": layout.name,
        "id_column": names(layout.id_columns),
        "time_column": None if layout.single_id else names(layout.time_columns),
        # A lone series may be joined by other columns of series.
        "value_column": names(layout.values) if single and (layout.id_columns or unused) else None,
        "category_column": names(category),
        "unused_columns": [table.names[column] for column in unused] if single else None,
        "date_order": layout.times.order,
        "decimal": decimal,
        "separator": table.separator,
    }


def with_habits(table: Table, reading: Reading, habits: Mapping[str, Any]) -> tuple[Table, Reading]:
    """The table with its tie-breakers, and the options with those remembered columns that it has to spare."""
    if not habits:
        return table, reading
    stated = [getattr(reading, option) for option in COLUMN_OPTIONS]
    taken = {
        each for names in (*stated, *reading.regressors, *reading.past_regressors) for each in _found(table, names)
    }
    columns: dict[str, Any] = {}
    for option in COLUMN_OPTIONS:
        names = habits.get(option)
        found = _found(table, names)
        no_ids = option == "id_column" and names == "none" and "unique id" not in table.keys
        if getattr(reading, option) is None and (no_ids or (found and taken.isdisjoint(found))):
            columns[option] = names
    # Another separator means another program, which may have another decimal mark.
    decimal = habits.get("decimal") if habits.get("separator") == (table.separator or None) else None
    return replace(table, usual_order=habits.get("date_order"), usual_decimal=decimal), replace(reading, **columns)


def refuse_stand_in(layout: Layout, reading: Reading, habits: Mapping[str, Any]) -> None:
    """Where the model's column of values is missing, one that stood beside it must not be forecast in its place."""
    names = [layout.table.names[column] for column in layout.values]
    if not reading.value_column and set(names) <= set(habits.get("unused_columns", ())):
        raise layout.table.error(
            f"there is no column {quoted(habits['value_column'])}, which the model was trained on. "
            "Name the one to forecast with --value-column."
        )


def _found(table: Table, names: str | None) -> list[int]:
    try:
        return table.find_all(names, "")
    except InputError:
        return []
