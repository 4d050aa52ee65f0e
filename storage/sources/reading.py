"""The one way in for series: a built-in name, a file or a data frame.

The readers are imported where they are needed, so that M3 loads neither pandas nor Arrow.
"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lstmsweep.search_spaces import InputError

from .dataset import Dataset
from .m3 import M3_NAMES, read_m3
from .options import Reading
from .precedent import Precedent, remembered
from .public_holidays import with_holidays

if TYPE_CHECKING:
    import pandas as pd


def read_data(source: str | Path | pd.DataFrame, reading: Reading, precedent: Precedent | None = None) -> Dataset:
    """The part of `source` that `reading` keeps, as a panel. Anything wrong with either is an `InputError`.

    Data for a saved model is read by its `precedent`, where the source leaves a choice.
    """
    name = str(source).strip().lower() if isinstance(source, str | Path) else ""
    if name in M3_NAMES:
        dataset = _read_built_in(name, reading)
    elif name.startswith("m3") and not Path(name).suffix and not Path(str(source)).exists():
        raise InputError(f'There is no data set or file "{source}". The built-in ones are {", ".join(M3_NAMES)}.')
    else:
        import pyarrow

        from .files import read_source

        dataset = read_source(source, reading, precedent)
        pyarrow.default_memory_pool().release_unused()  # Otherwise several times the file stays held for the study.
    panel, facts = dataset.panel, dataset.facts
    if reading.holidays:
        panel = with_holidays(panel, reading.holidays)
        facts += (("holidays", f"those of {reading.holidays.upper()}, and the steps before and after them"),)
    if reading.season is not None:
        panel = replace(panel, calendar=replace(panel.calendar, season=reading.season))
    return replace(dataset, panel=panel, facts=facts, reading=remembered(reading, dataset.reading))


def _read_built_in(name: str, reading: Reading) -> Dataset:
    if reading.regressors or reading.past_regressors:
        raise InputError(f"{name} has no regressors. Leave out --regressors and --past-regressors.")
    dataset = read_m3(name)
    if not (reading.keeps_part or reading.ignore or reading.every or reading.absent == "zero"):
        return dataset
    from .assembly.panels import assemble
    from .records import records_of

    return assemble(name, records_of(dataset), reading)
