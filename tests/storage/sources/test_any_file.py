"""The same series, in any layout and any spelling, give the same clean table."""

import csv
import io
import random

import openpyxl
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from lstmsweep.storage import Reading, panel_frame, read_data

IDS = ["007", "NA", "north", "Zürich", "a, b", "x;y", "12", "New York"]
# Every range passes the 12th of a month or spans two years, so day and month can be told apart.
DATE_FORMATS = {
    "YS": ["%Y", "%Y-%m-%d"],
    "QS": ["%Y-%m-%d", "%Y Q{quarter}", "Q{quarter}-%Y", "%d.%m.%Y"],
    "MS": ["%Y-%m", "%b-%y", "%B %Y", "%d/%m/%Y", "%m/%d/%Y"],
    "W-SUN": ["%Y-%m-%d", "%d %b %Y"],
    "B": ["%Y/%m/%d", "%m/%d/%y"],
    "D": ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y%m%d"],
    "h": ["%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%Y-%m-%dT%H:%MZ"],
}
MARKS = [("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ",")]


@st.composite
def tables(draw):
    """A frequency, and a frame with a column for each series. The first is whole; others have gaps and own ends."""
    frequency = draw(st.sampled_from(list(DATE_FORMATS)))
    dates = pd.date_range(f"{draw(st.integers(1985, 2020))}-03-14", periods=draw(st.integers(16, 26)), freq=frequency)
    ids = draw(st.lists(st.sampled_from(IDS), min_size=2, max_size=4, unique=True))
    chance = random.Random(draw(st.integers(0, 1000)))
    columns = {
        name: [None if index and chance.random() < 0.2 else chance.randint(-(10**5), 10**8) / 100 for _ in dates]
        for index, name in enumerate(ids)
    }
    return frequency, pd.DataFrame(columns, index=dates, dtype=float)


def laid_out(wide, layout, date, number):
    if layout == "long":
        rows = [[name, date(day), number(value)] for name in wide for day, value in wide[name].items()]
        return ["Store", "Date", "Sales"], rows
    if layout == "columns":
        return ["Date", *wide], [[date(day), *map(number, row)] for day, row in wide.iterrows()]
    if layout == "rows":
        return ["Store", *map(date, wide.index)], [[name, *map(number, wide[name])] for name in wide]
    years = [[pd.Timestamp(year, month, 1) for month in range(1, 13)] for year in wide.index.year.unique()]
    rows = [[name, days[0].year, *(number(wide[name].get(day)) for day in days)] for name in wide for days in years]
    return ["Store", "Year", *(f"{day:%b}" for day in years[0])], rows


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(table=tables(), data=st.data())
def test_every_layout_and_spelling_gives_the_same_table(tmp_path_factory, table, data):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    frequency, wide = table
    suffix, date_format = one_of(".csv", ".csv", ".csv", ".xlsx", ".parquet"), one_of(*DATE_FORMATS[frequency])
    (thousands, decimal), missing = one_of(*MARKS), one_of("", "NA", "#N/A", "-")

    def number(value):
        return missing if pd.isna(value) else f"{value:,.2f}".translate({ord(","): thousands, ord("."): decimal})

    layout = one_of("long", "columns", "rows", *["years"] * (frequency == "MS"))
    header, rows = laid_out(wide, layout, lambda day: day.strftime(date_format.format(quarter=day.quarter)), number)
    random.Random(one_of(*range(10))).shuffle(rows)
    header[0] = one_of(str, str.upper, " {} ".format)(header[0])
    page = [*one_of([], [["Sales report"], []]), header, *rows, *one_of([], [[], ["Source: our books"]])]

    path = tmp_path_factory.getbasetemp() / f"spelling{suffix}"
    if suffix == ".parquet":
        pd.DataFrame(rows, columns=header).to_parquet(path)
    elif suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in page:
            book.active.append(row)
        book.save(path)
    else:
        text, quoting = io.StringIO(), one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
        csv.writer(text, delimiter=one_of(*",;\t"), lineterminator=one_of("\n", "\r\n"), quoting=quoting).writerows(
            page
        )
        path.write_bytes(text.getvalue().encode(one_of("utf-8", "utf-8-sig", "utf-16", "cp1252")))

    clean = panel_frame(read_data(path, Reading()).panel)
    found = [(name, pd.Timestamp(day), repr(value)) for name, _, day, value in clean.itertuples(index=False)]
    spans = {name: wide[name].loc[wide[name].first_valid_index() : wide[name].last_valid_index()] for name in wide}
    assert found == [(name, day, repr(value)) for name in sorted(spans) for day, value in spans[name].items()]
