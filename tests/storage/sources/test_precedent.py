"""A model's next file is read as its first was."""

import json

import pandas as pd
import pytest

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Precedent, Reading, read_data

DAYS = pd.date_range("2023-01-02", periods=140)


@pytest.fixture
def after(read, tmp_path):
    """Read a first text with options, and give the panel of a second one that is read by that precedent."""

    def after(first, second, **options):
        known = read(first, **options)
        precedent = Precedent(known.panel.calendar, json.loads(json.dumps(known.reading)))
        (tmp_path / "next.csv").write_text(second)
        return read_data(tmp_path / "next.csv", precedent.completed(Reading()), precedent).panel

    return after


def text(header, line, days=DAYS):
    return "\n".join([header, *(line.format(day=day, n=n) for n, day in enumerate(days))])


def test_columns_and_marks_for_missing_are_remembered(after):
    first = text("shop,item,date,units,cost", "7,a,{day:%F},{n},2.5")
    second = first.replace(",5,2.5", ",-999,2.5")
    panel = after(first, second, id_column="shop,item", value_column="units", missing=("-999",))
    assert (panel.ids.tolist(), pd.Series(panel.values[4:7]).fillna(0).tolist()) == (["7/a"], [4, 0, 6])


def test_what_the_first_file_settled_decides_a_shorter_one(after):
    first, second = text("date;y", "{day:%d/%m/%Y};{n},5"), text("date;y", "{day:%d/%m/%Y};1.25{n}", DAYS[:3])
    panel = after(first, second)
    assert panel.calendar.labels(panel.ticks).tolist() == ["2023-01-02", "2023-01-03", "2023-01-04"]
    assert panel.values.tolist() == [1250, 1251, 1252]


def test_a_file_that_is_plainly_written_otherwise_is_read_as_it_is(after):
    first = text("shop;day;units;cost", "a;{day:%d/%m/%Y};{n},5;1")
    panel = after(first, text("unique_id,ds,y", "a,{day:%m/%d/%Y},{n}.5"), value_column="units", date_order="dmy")
    assert (panel.ids.tolist(), panel.values[:2].tolist(), len(panel.values)) == (["a"], [0.5, 1.5], len(DAYS))


def test_another_column_does_not_stand_in_for_the_one_that_was_trained_on(after):
    with pytest.raises(InputError, match='no column "units"'):
        after(text("date,units,cost", "{day:%F},{n},3"), text("date,cost", "{day:%F},3"), value_column="units")


def test_a_short_file_takes_the_models_opening_days_and_a_new_one_is_refused(after):
    open_days = DAYS[DAYS.dayofweek < 6]
    first = text("date,y", "{day:%F},{n}", open_days)
    assert after(first, text("date,y", "{day:%F},{n}", open_days[:4])).season == 6
    with pytest.raises(InputError, match="was closed"):
        after(first, text("date,y", "{day:%F},{n}"))
