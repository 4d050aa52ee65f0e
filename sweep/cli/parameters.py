"""The command line's options, in groups that several commands share."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

import typer

from lstmsweep.search_spaces import ARCHITECTURES, DEFAULT_TRIALS, METRICS

Command = TypeVar("Command", bound=Callable[..., None])
Group: TypeAlias = dict[str, Any]

Name = Annotated[str, typer.Argument(help="The study's name.", show_default=False)]
Data = Annotated[
    str, typer.Argument(help="A file, or m3-yearly, m3-quarterly, m3-monthly or m3-other.", show_default=False)
]
Directory = Annotated[Path, typer.Option("--dir", help="The folder that holds the studies.")]
_JOBS_HELP = "Worker processes. Default and limit: one for each usable core, and for each GB of memory."
Jobs = Annotated[int | None, typer.Option(help=_JOBS_HELP)]


def _group(panel: str, **options: tuple[Any, str, str]) -> Group:
    return {
        name: Annotated[
            kind | None,
            typer.Option("--" + name.replace("_", "-"), metavar=metavar or None, help=text, rich_help_panel=panel),
        ]
        for name, (kind, metavar, text) in options.items()
    }


BUDGET = _group(
    "Budget",
    trials=(int, "N", f"The study's total. Default: {DEFAULT_TRIALS}, or the whole grid."),
    timeout=(float, "SECONDS", "End the search then, and go on with the trials there are."),
    jobs=(int, "N", _JOBS_HELP),
    dask=(str, "ADDRESS", "Run on this Dask cluster."),
    ahead=(int, "N", "How many trials TPE proposes before it sees their results. Default: 4."),
)
SPACE = _group(
    "Search space",
    architecture=(str, "LIST", f"Some of {','.join(ARCHITECTURES)}."),
    units=(str, "LIST", "LSTM sizes, such as 16,32,64."),
    window=(str, "LIST", "How many past values a network reads."),
    epochs=(str, "LIST", "An epoch is 50 batches. One training run scores every value."),
    space=(Path, "FILE.toml", "Lists and ranges, also of learning rate, batch size, dropout, depth, loss and scaling."),
    sampler=(str, "NAME", "tpe (the default), random or grid."),
    config=(Path, "FILE.json", "Score exactly the configs that `export` printed."),
    seed=(int, "N", "Default: 0."),
)
BLOCKS = _group(
    "Protocol",
    horizon=(int, "N", "How many steps ahead to forecast."),
    test=(str, "N|N%", "The length of the test block, at the end of each series."),
    validation=(str, "N|N%", "The length of the validation block, before the test block."),
    step=(int, "N", "The distance between origins in a block longer than the horizon."),
    ends=(str, "shared|own", "Count the blocks back from one date for all series, or from each series' own."),
)
PROTOCOL = _group(
    "Protocol",
    metric=(str, "NAME", f"One of {', '.join(METRICS)}. Default: smape where all values are positive."),
    scope=(str, "NAME", "Train one network on all series (global, the default), on each category, or on each series."),
    strategy=(str, "NAME", "direct (an output for each step, the default) or recursive (one output, fed back)."),
    baselines=(str, "LIST", "Add baselines to the default ones, such as ets,arima."),
    search_only=(bool, "", "Stop after the leaderboard, and leave the test block unseen."),
)
READING = _group(
    "Reading",
    id_column=(str, "NAME", "The column that names the series."),
    time_column=(str, "NAME", "The column of dates."),
    value_column=(str, "NAME", "The column to forecast."),
    category_column=(str, "NAME", "The column that groups the series."),
    regressors=(str, "LIST", "Columns whose values are known over the horizon."),
    past_regressors=(str, "LIST", "Columns that are known only up to the origin."),
    sheet=(str, "NAME", "The sheet of a workbook."),
    season=(int, "N", "Steps in a season. Default: from the dates."),
    date_order=(str, "dmy|mdy|ymd", "For dates that can be read in more than one way."),
    decimal=(str, "point|comma", "For numbers that can be read in more than one way."),
    missing=(list[str], "MARK", "Another mark for a missing value, such as -999. Repeatable."),
    absent=(str, "gap|zero", "What a date without a row means: a value that is unknown, or one of zero."),
    encoding=(str, "NAME", "The encoding of a text file."),
) | _group(
    "Keeping",
    category=(list[str], "LABEL", "Keep this category. Repeatable."),
    series=(list[str], "ID", "Keep this series. Repeatable."),
    exclude=(list[str], "ID", "Leave this series out. Repeatable."),
    start=(str, "DATE", "Keep values from this date or position on."),
    end=(str, "DATE", "Keep values up to this date or position."),
)


def taking(*groups: Group) -> Callable[[Command], Command]:
    """Show Typer these options in place of the command's `**options`."""

    def extend(command: Command) -> Command:
        own = [each for each in inspect.signature(command).parameters.values() if each.kind != each.VAR_KEYWORD]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for group in groups
            for name, annotation in group.items()
        ]
        command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        return command

    return extend
