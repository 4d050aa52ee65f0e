"""Numbers, dates, frequencies and time zones."""

import numpy as np
import pandas as pd
import pytest


def numbers(*cells, separator=";"):
    return f"t{separator}y\n" + "".join(f'{t}{separator}"{cell}"\n' for t, cell in enumerate(cells, 1))


def dated(dates):
    return "date;y\n" + "".join(f"{date};{value}\n" for value, date in enumerate(dates))


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1.234,5", "7", "1.000"], ";", [1234.5, 7, 1000]),
        (["1,234.5", "1,000", "12,34,567"], ";", [1234.5, 1000, 1234567]),
        (["1\xa0234,5", "1'000", ",5"], "\t", [1234.5, 1000, 0.5]),
        (["1,234", "987"], ",", [1234, 987]),
        (["1,234", "987"], ";", [1.234, 987]),
        (["1.234", "987"], ",", [1.234, 987]),
        (["(5)", "5-", "−5", "$5", "5 %", "1E-9", "+2"], ",", [-5, -5, -5, 5, 5, 1e-9, 2]),
        (["125 b", "1.5 ep", ": c", "7(r)", "8*", "[x]", "9"], "\t", [125, 1.5, np.nan, 7, 8, np.nan, 9]),
        (["1", "NA", "n/a", "#N/A", "-", ".", " ", "NULL", "NaN", "2"], ",", [1, *[np.nan] * 8, 2]),
    ],
)
def test_numbers(read, cells, separator, expected):
    np.testing.assert_array_equal(read(numbers(*cells, separator=separator)).panel.values, expected)


@pytest.mark.parametrize(("cell", "separator"), [("1.234", ";"), ("1,234", "\t"), ("1.250", ","), ("1,250", ";")])
def test_an_unclear_mark_is_asked_for(read, refusal, cell, separator):
    text = numbers("987", cell, separator=separator)
    assert f'line 3, column "y", holds "{cell}"' in refusal(text)
    assert "--decimal" in refusal(text)
    readings = {read(text, decimal=mark).panel.values[1] for mark in ("point", "comma")}
    assert readings == {float(cell.replace(",", ".")), float(cell[0] + cell[2:])}


@pytest.mark.parametrize("cell", ["inf", "1e999", "#DIV/0!", "2,5", "1.2.3", "about 3", "3 k", "3 bn"])
def test_a_bad_number_names_its_line(refusal, cell):
    assert "line 4" in refusal(numbers("1.5", "2.5", cell, "3.5"))


def test_serial_numbers_under_ds_are_dates_where_they_step_like_a_calendar(series):
    assert list(series("ds,y\n45292,1\n45323,2\n45352,3\n")["y"]) == ["2024-01-01", "2024-02-01", "2024-03-01"]
    assert list(series("ds,y\n45292,1\n45293,2\n45294,3\n")["y"]) == [45292, 45293, 45294]


def test_own_marks_for_missing(series):
    assert series(numbers(1, -999, "?0.2", 4), missing=("-999", "?0.2")) == {"y": {1: 1, 2: None, 3: None, 4: 4}}


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (["12/01/2024", "13/01/2024"], ["2024-01-12", "2024-01-13"]),
        (["1/12/24", "1/13/24"], ["2024-01-12", "2024-01-13"]),
        (["Friday, 12th January 2024", "Jan 13, 2024"], ["2024-01-12", "2024-01-13"]),
        (["20240112", "20240113"], ["2024-01-12", "2024-01-13"]),
        (["45303", "45304"], ["2024-01-12", "2024-01-13"]),
        (["1705017600", "1705104000"], ["2024-01-12", "2024-01-13"]),
        (["Dec-49", "Jan-50"], ["1949-12-01", "1950-01-01"]),
        (["Dec-99", "Jan-00"], ["1999-12-01", "2000-01-01"]),
        (["1949.917", "1950.000"], ["1949-12-01", "1950-01-01"]),
        (["2023M12", "2024M01"], ["2023-12-01", "2024-01-01"]),
        (["1970 Q4", "Q1 1971"], ["1970-10-01", "1971-01-01"]),
        (["1650", "1651"], ["1650-01-01", "1651-01-01"]),
        (["2001/02", "2002/03"], ["2001-01-01", "2002-01-01"]),
        (["2020-W53", "2021-W01"], ["2020-12-28", "2021-01-04"]),
        (["1/13/2024 11:00 PM", "1/14/2024 12:00 AM"], ["2024-01-13T23:00:00", "2024-01-14T00:00:00"]),
        (["13.01.2024 23:00", "13.01.2024 24:00"], ["2024-01-13T23:00:00", "2024-01-14T00:00:00"]),
    ],
)
def test_dates(series, dates, expected):
    assert list(series(dated(dates))["y"]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Date;Time;y\n13/01/2024;23:00:00;1\n14/01/2024;00:00:00;2\n",
        "date,hour,y\n2024-01-13,23,1\n2024-01-13,24,2\n",
        "year,month,day,hour,y\n2024,1,13,23,1\n2024,1,14,0,2\n",
    ],
)
def test_a_time_in_several_columns(series, text):
    assert series(text) == {"y": {"2024-01-13T23:00:00": 1, "2024-01-14T00:00:00": 2}}


def test_day_and_month_are_never_swapped_silently(read, refusal):
    one_year = dated(f"01/{month:02}/2023" for month in range(1, 13))
    assert 'line 3, column "date", holds "01/02/2023"' in refusal(one_year)
    assert read(one_year, date_order="dmy").panel.calendar.name == "monthly"
    assert read(one_year, date_order="mdy").panel.calendar.name == "daily"
    two_years = read(dated(pd.date_range("2023", periods=24, freq="MS").strftime("%d/%m/%Y")))
    assert two_years.panel.calendar.name == "monthly"
    assert dict(two_years.facts)["dates"].startswith("day first")
    assert "line 4" in refusal(dated(["13/01/2024", "14/01/2024", "01/15/2024"]))


@pytest.mark.parametrize(
    ("frequency", "name", "season"),
    [
        ("YE", "yearly", 1),
        ("5YS", "5-year", 1),
        ("QS-FEB", "quarterly", 4),
        ("QE", "quarterly", 4),
        ("ME", "monthly", 12),
        ("28D", "four-weekly", 13),
        ("W-WED", "weekly", 52),
        ("B", "business-daily", 5),
        ("D", "daily", 7),
        ("h", "hourly", 24),
        ("15min", "15-minute", 96),
        ("min", "minutely", 1440),
    ],
)
def test_frequencies_and_an_absent_date(read, frequency, name, season):
    dates = pd.date_range("1965-01-01", periods=30, freq=frequency)
    panel = read(dated(dates.delete(7))).panel
    assert (panel.calendar.name, panel.season) == (name, season)
    assert np.flatnonzero(np.isnan(panel.values)).tolist() == [7]
    assert list(pd.to_datetime(panel.calendar.labels(panel.ticks))) == list(dates)


def test_last_business_days_are_monthly_and_the_season_can_be_set(read):
    panel = read(dated(pd.date_range("2020", periods=30, freq="BME")), season=6).panel
    assert (panel.calendar.name, panel.season, len(panel.values)) == ("monthly", 6, 30)


def test_clock_changes(read, series):
    hours = pd.date_range("2023-10-29", periods=6, freq="h", tz="Europe/Berlin")
    zoned = series(dated(hours))["y"]
    assert (next(iter(zoned)), list(zoned.values())) == ("2023-10-29T00:00:00+02:00", [0, 1, 2, 4, 5])
    local = read(dated(hours.tz_localize(None)))
    assert local.panel.values.tolist() == [0, 1, 2.5, 4, 5]
    assert "2023-10-29" in dict(local.facts)["clock changes"]
    days = pd.date_range("2023-10-28", periods=3, tz="Europe/London")
    for spelling in (days, days.tz_convert("UTC")):
        assert list(series(dated(spelling))["y"]) == ["2023-10-28", "2023-10-29", "2023-10-30"]


def test_stray_times(refusal):
    weeks = list(pd.date_range("2024-01-01", periods=20, freq="W").date)
    assert "2024-01-10 (line 22) falls between the weekly steps" in refusal(dated([*weeks, "2024-01-10"]))
    minutes = list(pd.date_range("2024-01-01", periods=20, freq="min"))
    assert "to 9999-12-31 (line 22)" in refusal(dated([*minutes, "9999-12-31 00:00:00"]))
    assert 'line 3, column "date", holds "2023-02-30"' in refusal(dated(["2023-02-27", "2023-02-30", "2023-02-28"]))


def test_a_slower_series_is_named(read):
    months = pd.date_range("2020", periods=36, freq="MS")
    text = "date,a,b\n" + "".join(f"{day.date()},1,{2 if day.month % 3 == 1 else ''}\n" for day in months)
    assert dict(read(text).facts)["series with steps longer than monthly, read with gaps"] == '"b"'


@pytest.mark.parametrize(
    "spelling",
    [
        "{q}. Quartal {year}",
        "{q}e trimestre {year}",
        "{q}.º trimestre de {year}",
        "{roman} kwartał {year}",
        "{year} {q}e kwartaal",
        "{roman} trim. {year}",
        "Kvartal {q}, {year}",
        "{year} K{q}",
        "{q}-й кв. {year}",
        "{year}年第{q}季度",
    ],
)
def test_quarters_in_other_languages(series, spelling):
    cells = [spelling.format(year=2018 + n // 4, q=n % 4 + 1, roman=["I", "II", "III", "IV"][n % 4]) for n in range(9)]
    found = series("\n".join(["Zeit;Umsatz", *(f"{cell};{n}" for n, cell in enumerate(cells))]))
    assert found == {"Umsatz": {f"{2018 + n // 4}-{n % 4 * 3 + 1:02}-01": n for n in range(9)}}
