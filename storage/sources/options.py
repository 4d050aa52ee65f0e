"""The options that say how to read a source, and which part of it to keep. `--help` imports this, so it stays light."""

from dataclasses import dataclass

from lstmsweep.search_spaces import Numbers, Options, choice, comma_list, option, repeated

MAX_SEASON = 100_000
"""Above a day of seconds, and a year of quarter-hours."""
STEPS = ("hour", "day", "week", "month", "quarter", "year")


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    id_column: str | None = option("Reading", "NAME", "The column that names the series, or none.")
    time_column: str | None = option("Reading", "NAME", "The column of dates.")
    value_column: str | None = option("Reading", "NAME", "The column to forecast.")
    category_column: str | None = option("Reading", "NAME", "The column that groups the series.")
    regressors: tuple[str, ...] = option(
        "Reading", "LIST", "Columns whose values are known over the horizon.", comma_list
    )
    past_regressors: tuple[str, ...] = option(
        "Reading", "LIST", "Columns that are known only up to the origin.", comma_list
    )
    sheet: str | None = option("Reading", "NAME", "The sheet of a workbook.")
    season: int | None = option(
        "Reading", "N", "Steps in a season, or 1 for none. Default: from the dates.", Numbers(1, MAX_SEASON).parse
    )
    date_order: str | None = option("Reading", "dmy|mdy|ymd", "For dates that can be read in more than one way.")
    decimal: str | None = option("Reading", "point|comma", "For numbers that can be read in more than one way.")
    missing: tuple[str, ...] = option(
        "Reading", "MARK", "Another mark for a missing value, such as -999. Repeatable.", repeated
    )
    absent: str | None = option(
        "Reading", "gap|zero", "What a date without a row means: an unknown value, or zero.", choice(("gap", "zero"))
    )
    every: str | None = option("Reading", "STEP", f"Gather the rows into steps: {', '.join(STEPS)}.", choice(STEPS))
    combine: str | None = option(
        "Reading", "sum|mean|last", "How the rows of one step make its value.", choice(("sum", "mean", "last"))
    )
    holidays: str | None = option("Reading", "CODE", "Add the public holidays of a country or region: US, DE-BY.")
    timezone: str | None = option("Reading", "NAME", "The local clock, such as Europe/Berlin. Default: the data's.")
    encoding: str | None = option("Reading", "NAME", "The encoding of a text file.")

    category: tuple[str, ...] = option("Keeping", "LABEL", "Keep this category. Repeatable.", repeated)
    series: tuple[str, ...] = option("Keeping", "ID", "Keep this series. Repeatable.", repeated)
    exclude: tuple[str, ...] = option("Keeping", "ID", "Leave this series out. Repeatable.", repeated)
    start: str | None = option("Keeping", "DATE", "Keep values from this date or position on.")
    end: str | None = option("Keeping", "DATE", "Keep values up to this date or position.")
    ignore: tuple[str, ...] = option("Keeping", "FROM..TO", "Treat these dates as gaps. Repeatable.", repeated)

    @property
    def keeps_part(self) -> bool:
        return bool(self.category or self.series or self.exclude or self.start or self.end)
