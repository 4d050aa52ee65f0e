"""A part of the time is never an id or a value, and a column of labels is no id."""

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date

from lstmsweep.storage import Reading, panel_frame, read_data

MONTHS = pd.date_range("2018-01-01", periods=36, freq="MS")
HOURS = pd.date_range("2023-05-13", periods=72, freq="h")
DAYS = pd.date_range("2023-01-01", periods=90)


def value(row):
    return 100.5 + row * 37 % 23


def rows(header, spell, dates):
    return header + "\n" * bool(header) + "".join(f"{spell(date)};{value(row)}\n" for row, date in enumerate(dates))


def assert_one_series(found, dates):
    [values] = found.values()
    assert list(values.values()) == [value(row) for row in range(len(dates))]
    assert list(pd.to_datetime(list(values))) == list(dates)


@pytest.mark.parametrize("locale", ["de", "de_AT", "fr", "es", "pt", "it", "nl", "pl", "hr", "fi", "tr", "ru"])
@pytest.mark.parametrize(
    ("header", "pattern"), [("Zeit;x", "LLLL y"), ("", "MMM-yy"), ("a;b;c", "y;LLLL"), ("", "long")]
)
def test_month_names_in_other_languages(series, locale, header, pattern):
    assert_one_series(series(rows(header, lambda date: format_date(date, pattern, locale), MONTHS)), MONTHS)


def test_foreign_months_across_and_down(series):
    names = ["Jan", "Feb", "Mrz", "Apr", "Mai", "Jun", "Jul", "Aug", "Sep", "Okt", "Nov", "Dez"]
    grid = np.array([value(row) for row in range(36)]).reshape(3, 12)
    by_year = pd.DataFrame(grid, pd.Index([2018, 2019, 2020], name="Jahr"), names)
    assert_one_series(series(by_year.to_csv()), MONTHS)
    assert_one_series(series(by_year.T.to_csv(index_label="Monat")), MONTHS)
    across = pd.DataFrame([grid.ravel()], ["a"], [f"{names[date.month - 1]} {date:%y}" for date in MONTHS])
    assert_one_series(series(across.to_csv(index_label="Artikel")), MONTHS)


@pytest.mark.parametrize(
    ("header", "pattern", "dates"),
    [
        *(
            ("Date;Uhr;x", f"%d/%m/%Y;{clock}", HOURS)
            for clock in ("%Hh%M", "%H.%M.%S", "%H.%M", "%H%M", "%I %p", "%Hh", "%H-%M")
        ),
        ("Date;When;x", "%Y-%m-%d;%H:00-%H:59", HOURS),
        ("Datum;Stunde;x", "%Y-%m-%d;%H", HOURS),
        ("Date;x", "%d/%m/%Y %Hh%M", HOURS),
        ("Date;x", "%d.%m.%Y %H.%M.%S", HOURS),
        ("yr;mo;dy;hr;x", "%Y;%m;%d;%H", HOURS),
        ("", "%Y;%m", MONTHS),
        ("", "%Y;%m;%d", DAYS),
        ("", "%B;%Y", MONTHS),
        (";;Index", "%Y;%b", MONTHS),
        ("Jahr;Monat;Wert", "%Y;%m", MONTHS),
        ("Fiscal Year;Period;x", "%Y;M%m", MONTHS),
        ("Date;Jahr;Mon;x", "%Y-%m-%d;%Y;%m", MONTHS),
        ("Date;dow;name;x", "%Y-%m-%d;%w;%A", DAYS),
        ("", "%Y%m", MONTHS),
        ("year;month;x", "%Y.0;%m.0", MONTHS),
        ("", "%d;%m;%Y", DAYS),
        ("Tag;x", "%Y%m%d", DAYS),
        ("Tag;x", "Mo., %d.%m.%Y", DAYS),
        ("year;doy;x", "%Y;%j", DAYS),
        ("When;x", "FY%Y P%m", MONTHS),
    ],
)
def test_parts_of_the_time(series, header, pattern, dates):
    assert_one_series(series(rows(header, lambda date: date.strftime(pattern), dates)), dates)


@pytest.mark.parametrize("header", ["Date;Hour;x", "Date;Hour Ending;x", "Date;HE;x", "Date;Period;x"])
def test_hours_numbered_from_1(series, header):
    assert_one_series(series(rows(header, lambda time: f"{time.date()};{time.hour + 1}", HOURS)), HOURS)


@pytest.mark.parametrize("headers", [[f"H{hour + 1}" for hour in range(24)], [f"{hour:02}:00" for hour in range(24)]])
def test_hours_across(series, headers):
    grid = np.reshape([value(row) for row in range(72)], (3, 24))
    assert_one_series(series(pd.DataFrame(grid, HOURS[::24], headers).to_csv(index_label="Date")), HOURS)


def test_a_year_that_is_written_once(series):
    assert_one_series(series(rows(";;x", lambda date: f"{date:%Y;%b}"[4 * (date.month > 1) :], MONTHS)), MONTHS)


def test_a_row_of_totals_below_a_split_time(series):
    text = rows("shop;year;month;x", lambda date: f"a;{date:%Y;%B}", MONTHS) + "Total;;;4000\n"
    assert_one_series(series(text), MONTHS)


def test_serial_numbers_under_any_header_that_ends_in_date(series):
    assert_one_series(series(rows("Order Date;x", str, range(44927, 44927 + 90))), DAYS)


def test_what_stays_in_doubt_is_refused(series, refusal):
    text = rows("", lambda date: f"{date.year};{date.month}", MONTHS)
    assert '--time-column "column 1,column 2" or with --id-column "column 2"' in refusal(text)
    assert_one_series(series(text, time_column="column 1,column 2"), MONTHS)
    assert len(series(text, id_column="column 2")) == 12
    assert "--time-column" in refusal(rows("Date;Z;y", lambda time: f"{time.date()};{time.hour + 1}", HOURS))
    text = rows("When;x", lambda date: f"Season {date.month} of {date.year}", MONTHS)
    assert "--season" in refusal(text)
    assert len(series(text, season=12)["x"]) == 36


@pytest.mark.parametrize(
    ("counts", "first"),
    [({2013: 52, 2014: 53, 2015: 52}, "2012-12-30"), ({2016: 52, 2017: 53, 2018: 52}, "2016-01-04")],
)
@pytest.mark.parametrize(
    ("header", "pattern"), [("YEAR;WEEK;x", "{};{}"), ("t0;x", "{}-W{:02}"), ("yearweek;x", "{}-{:02}")]
)
def test_week_53_outside_iso(series, counts, first, header, pattern):
    weeks = [pattern.format(year, week + 1) for year, count in counts.items() for week in range(count)]
    assert_one_series(series(rows(header, str, weeks)), pd.date_range(first, periods=157, freq="7D"))


def test_thirteen_periods(read):
    panel = read(rows("year;period;x", str, [f"{2018 + row // 13};{row % 13 + 1}" for row in range(52)])).panel
    assert (panel.season, len(panel.values)) == (13, 52)


@pytest.mark.parametrize("head", ["Period;Rate\n", "", "Title;Rate\nCDID;MGSX\nImportant notes;\n"])
def test_the_finest_periods_are_taken(series, head):
    longer = "".join(f"{year};7\n" for year in range(2015, 2021)) + "".join(f"2018 Q{q};8\n" for q in range(1, 5))
    assert_one_series(series(head + longer + rows("", lambda date: f"{date:%Y %b}", MONTHS)), MONTHS)


def test_a_years_own_figure_among_its_months(series):
    text = rows("year;period;value", lambda date: f"{date:%Y;M%m}", MONTHS) + "2018;M13;5\n2019;M13;6\n"
    assert_one_series(series(text), MONTHS)


@pytest.mark.parametrize(
    ("header", "pattern"), [("Month;x", "{}-{:%m}"), ("a;x", "{}-{:%b}"), ("year;month;x", "{};{:%m}")]
)
def test_years_counted_from_1(read, header, pattern):
    panel = read(rows(header, lambda date: pattern.format(date.year - 2017, date), MONTHS)).panel
    assert (panel.calendar.name, panel.season) == ("monthly", 12)
    assert list(panel.values) == [value(row) for row in range(36)]


@pytest.mark.parametrize("digits", [0, 1])
@pytest.mark.parametrize("dates", [{"date": DAYS}, {}])
def test_a_column_called_t(dates, digits):
    readings = np.random.default_rng(0).normal(15, 4, (2, 90)).round(digits)
    frame = pd.DataFrame(dates | {"T": readings[0], "RH": readings[1]})
    assert list(read_data(frame, Reading()).panel.ids) == ["RH", "T"]
    assert list(read_data(frame.assign(T=range(90)), Reading()).panel.ids) == ["RH"]


@pytest.mark.parametrize(
    ("name", "dates"), [("event_name", {"date": DAYS}), ("weather", {"date": DAYS}), ("weather", {})]
)
def test_labels_are_no_ids(name, dates):
    labels = np.random.default_rng(0).choice(["sun", "rain", "fog"], 90)
    frame = pd.DataFrame(dates | {name: labels, "y": [value(row) for row in range(90)]})
    copies = frame[:9].assign(**{name: "mist"}) if dates else frame[:0]
    for each in (frame, pd.concat([frame, copies])):
        assert list(panel_frame(read_data(each, Reading()).panel).y) == list(frame.y)


def test_a_total_beside_its_parts(series):
    text = "date,north,south,Total\n2024-01,1,2,3\n2024-02,4,,4\n2024-03,2,5,{}\n"
    assert list(series(text.format(7))) == ["north", "south"]
    assert list(series(text.format(7), series="total")) == ["Total"]
    assert list(series(text.format(70))) == ["Total", "north", "south"]
