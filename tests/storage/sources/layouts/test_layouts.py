"""Layouts, the roles of columns, and what stands around a table."""

import pytest

JAN, FEB, MAR = "2024-01-01", "2024-02-01", "2024-03-01"
TWO = {"a": {JAN: 1, FEB: 2, MAR: 3}, "b": {JAN: 4, FEB: None, MAR: 6}}
LONG = "a,2024-01,1\na,2024-02,2\na,2024-03,3\nb,2024-01,4\nb,2024-03,6\n"


@pytest.mark.parametrize(
    "text",
    [
        "unique_id,ds,y\n" + LONG,
        " Shop , MONTH , Turnover \n" + LONG,
        LONG,
        "Sales\n\nExported,2024-05-01\nRows,5\nstore,date,sales\n,,EUR\n" + LONG + "\nTotal,,16\nSource: our books\n",
        "sep=,\nWhere,When,What\nstore,date,sales\n" + LONG + ",,\n,,\n",
        "month,a,b\n2024-03,3,6\n2024-01,1,4\n\n2024-02,2,NA\n",
        ",month,a,b\n0,2024-01,1,4\n1,2024-02,2,\n2,2024-03,3,6\n",
        ",a,b\n2024-01,1,4\n2024-02,2\n2024-03,3,6\n",
        "month,a,b\n(date),(kg),(t)\n2024-01,1,4\n2024-02,2,\n2024-03,3,6\nTotal,6,10\n",
        "part,Jan-24,Feb-24,Mar-24,Total\na,1,2,3,6\nb,4,,6,10\n",
        "part,Jan-24,Feb-24,Mar-24\na,1,2,3\nb,4,,6\nTotal,5,2,9\n",
        "id,date,year,a,b\n1,2024-01,2024,1,4\n2,2024-02,2024,2,\n3,2024-03,2024,3,6\n",
        "id,ds,y\n" + LONG.replace("a,2024-02", "A,2024-02"),
        "part,202401,202402,202403\na,1,2,3\nb,4,,6\n",
        "region,year,Jan,Feb,Mar,Annual\na,2024,1,2,3,6\nb,2024,4,-,6,10\n",
        "region,year,month,rain\na,2024,1,1\na,2024,2,2\na,2024,3,3\nb,2024,Jan,4\nb,2024,March,6\n",
        'store, date, sales\n"a", "2024-01", "1"\n"a", "2024-02", "2"\na, 2024-03, 3\nb, 2024-01, 4\nb, 2024-03, 6\n',
    ],
)
def test_layouts_give_the_same_series(series, text):
    assert series(text) == TWO


@pytest.mark.parametrize(
    "text",
    [
        "V1,V2,V3,V4\na,7,8,9\nb,5,6\n",
        "name,1,2,3\na,7,8,9\nb,5,6,\n",
        "a,7,8,9\nb,5,6\n",
        "a,b\n7,5\n8,6\n9,\n",
        "id,y\na,7\nb,5\na,8\nb,6\na,9\n",
        "id,t,y\na,3,9\na,1,7\na,2,8\nb,1,5\nb,2,6\n",
    ],
)
def test_undated_layouts(read, series, text):
    assert series(text) == {"a": {1: 7, 2: 8, 3: 9}, "b": {1: 5, 2: 6}}
    assert read(text).own_ends


def test_an_empty_line_in_a_single_column_is_a_gap(series):
    assert series("y\n1,5\n\n3\n\n") == {"y": {1: 1.5, 2: None, 3: 3}}


def test_quarters_across_and_months_down(series):
    expected = {"2023-10-01": 4, "2024-01-01": 5}
    assert series("Year,Q1,Q2,Q3,Q4\n2023,,,,4\n2024,5,,,\n") == {"y": expected}
    assert series("Month,2023,2024\nJan,,3\nNov,1,\nDec,2,\n") == {"y": {"2023-11-01": 1, "2023-12-01": 2, JAN: 3}}


def test_numbers_as_names(series):
    assert list(series("date,2001,2002\n2024-01,1,2\n2024-02,3,4\n")) == ["2001", "2002"]
    assert list(series("store,date,sales\n1,2024-01,5\n1,2024-02,6\n2,2024-01,7\n")) == ["1", "2"]
    assert list(series("id,ds,y\n007,1,5\nNA,1,6\n7,1,7\n7,2,8\n")) == ["007", "7", "NA"]


def test_competition_sheet_states_horizon_season_and_category(read):
    data = read("Series,N,NF,Category,Starting Quarter,1,2,3\nN 1,3,8,MICRO  ,1,5,6,7\nN 2,2,8,MACRO,3,8,9\n")
    assert (data.horizon, data.panel.season, list(data.panel.categories)) == (8, 4, ["MICRO", "MACRO"])
    assert data.panel.values.tolist() == [5, 6, 7, 8, 9]


def test_two_names_need_an_option(read, refusal):
    text = '"Source","Bank",\n\n"Name","Code","1960","1961",\n'
    text += '"Aruba","ABW","1","2",\n"Nil","INX","","",\n"Chad","TCD","3","4",\n'
    assert '"Name", "Code" could each name the series. Choose one with --id-column' in refusal(text)
    data = read(text, id_column="name")
    assert list(data.panel.ids) == ["Aruba", "Chad"]
    assert dict(data.facts)["series with no values"] == '"Nil"'


def test_several_columns_make_one_id(series, refusal):
    text = "store,item,date,y\n" + "".join(f"{s},{i},2024-0{m},{m}\n" for s in "ab" for i in "xy" for m in (1, 2))
    assert '--id-column "store,item"' in refusal(text)
    assert list(series(text, id_column="store,item")) == ["a/x", "a/y", "b/x", "b/y"]


def test_unused_columns_are_named(read):
    data = read("id,ds,y,price,note\na,1,5,2,\na,2,6,3,\n")
    assert dict(data.facts)["columns not used"] == '"price", "note"'
    assert dict(data.facts)["could be --regressors"] == '"price"'
    assert data.panel.regressors == ()


def test_categories(read):
    assert list(read("id,ds,y\n" + LONG).panel.categories) == ["all", "all"]
    text = "id,category,ds,y\na,all,1,5\nb,food,1,6\nc,,1,7\nc,,2,8\n"
    assert list(read(text).panel.categories) == ["all (category)", "food", "(none)"]


def test_names_are_clean_text(read):
    assert list(read("id,ds,y\nNew\xa0York,1,1\nNew York,2,2\n").panel.ids) == ["New York"]
    data = read('id,ds,y\nZu\u0308rich,1,1\n Zürich ,2,2\nzürich,1,3\n"a\x1b[31m\nb",1,4\n')
    assert list(data.panel.ids) == ["Zürich", "a [31m b", "zürich"]
    assert dict(data.facts)["ids that differ only in spelling, kept apart"] == '"Zürich", "zürich"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "It is empty"),
        ("id,ds,y\n", "no rows of numbers"),
        ("id,ds,y\n" + LONG + "\nb,2024-03,7\n", 'series "b" has two values for 2024-03-01 (line 6 and line 8)'),
        ('Title\nid,ds,y\n"a\nb",1,1\nc,1,2\nc,2,oops\nc,3,4\n', 'line 6, column "y", holds "oops"'),
        ("ds,y\n2024-01,?1\n2024-02,2\n2024-03,3\n", 'line 2, column "y", holds "?1"'),
        ("ds,y\n2024-01,1\n2024-02,2\n2024-03,x\n", 'line 4, column "y", holds "x"'),
        ("id,ds,y\n" + LONG + "b,2024-04,1,234\n", "line 7 has more cells than the header's 3"),
        ("id,ds,y\n" + LONG + '"b,2024-04,1\nb,2024-05,2\n', "a quote opens on line 7"),
        ("id,ds,y\n" + LONG + ",2024-04,1\n", "line 7 has no id"),
        ("id,ds,y\n" + LONG + "b,,1\n", 'line 7, column "ds", has no date'),
        ("id,ds,p,q\na,1,1,2\na,2,3,4\n", "--value-column"),
        ("id,from,to,y\na,2024-01,2024-02,1\na,2024-02,2024-03,2\n", "--time-column"),
        ("id,category,ds,y\na,x,1,1\na,z,2,1\n", "Give each series one category"),
        ("year,Oct,Nov,Dec,Jan\n2023,1,2,3,4\n2024,5,6,7,8\n", "into the next year"),
        ("date,a,a\n2024-01,1,2\n2024-02,3,4\n", 'series "a" has two values'),
        ("y\n1\n2\n?3\n", 'line 4, column "y", holds "?3"'),
        ("date,y\nJan 1,1\nJan 2,2\n", 'holds "Jan 1", which is not a date'),
        ("shop,kind,ds,y\na,x,1,1\nb,x,1,1\nc,z,1,1\na,x,2,1\na,x,2,2\n", "(line 5 and line 6)"),
        ("ds,y\n2024-01,NA\n2024-02,NA\n", "no values"),
    ],
)
def test_refusals_name_the_cause(refusal, text, message):
    assert message in refusal(text)
