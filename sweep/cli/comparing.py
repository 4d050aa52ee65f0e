"""The commands `compare` and `score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lstmsweep
from lstmsweep import reports, storage
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, one_of
from lstmsweep.storage import Reading

from .parameters import FORMATS, Data, Directory, Format, Name, example, taking

_STUDIES = Path(DEFAULT_DIRECTORY)

app = typer.Typer()


@app.command(epilog=example("compare sales planner.xlsx"))
@taking(Reading)
def compare(
    name: Name,
    others: Annotated[list[str], typer.Argument(metavar="OTHER...", help="Other studies, or files of forecasts.")],
    directory: Directory = _STUDIES,
    form: Format = "text",
    **options: Any,
) -> None:
    """Set a study beside other forecasts, on its test points."""
    form = one_of(FORMATS, form, "--format")
    _show(lstmsweep.compare(name, *others, dir=directory, **options), form)


@app.command(epilog=example("score forecasts.csv sales.csv"))
@taking(Reading)
def score(
    forecasts: Annotated[str, typer.Argument(help="A file of past forecasts.", show_default=False)],
    data: Data,
    metric: Annotated[str | None, typer.Option(metavar="NAME", help="Default: that of a study on DATA.")] = None,
    form: Format = "text",
    **options: Any,
) -> None:
    """Score a past forecast on the actuals that have come in since.

    The reading options are for DATA.
    """
    form = one_of(FORMATS, form, "--format")
    _show(lstmsweep.score(forecasts, data, metric=metric, **options), form)


def _show(standings: lstmsweep.Standings, form: str) -> None:
    if form == "csv":
        print(storage.csv_text(standings.scores), end="")
    else:
        reports.print_scorecard(standings.found, form)
