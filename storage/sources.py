"""The one way in for series: a built-in name, a file or a data frame."""

from pathlib import Path

import pandas as pd

from .dataset import Dataset, Reading
from .m3 import read_m3


def read_data(source: str | Path | pd.DataFrame, reading: Reading) -> Dataset:
    return read_m3(str(source))
