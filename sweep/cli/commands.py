"""The command line: a thin shell on the Python API. It imports nothing heavy until a command needs it."""

import atexit
import gc
import io
import json
import shlex
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

import lstmsweep
from lstmsweep import reports
from lstmsweep.search_spaces import DEFAULT_DIRECTORY, InputError, StudyError, one_of
from lstmsweep.storage import Reading

from ..execution.interrupts import handle_interrupts
from ..options import BudgetOptions, RunOptions, SplitOptions
from . import comparing
from .parameters import FORMATS, Data, Directory, Format, Jobs, Name, PlainFlags, example, taking

app = typer.Typer(
    help="Find which LSTM should forecast your series, and whether it beats the simple methods.",
    cls=PlainFlags,
    epilog=example("run sales.csv --horizon 12"),
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_STUDIES = Path(DEFAULT_DIRECTORY)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"lstmsweep {version('lstmsweep')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command(epilog=example("run sales.csv --horizon 12", "run m3-yearly --trials 30"))
@taking(RunOptions)
def run(
    data: Annotated[
        str, typer.Argument(help="A file; m3-yearly, m3-quarterly, m3-monthly or m3-other; or m3 for all four.")
    ],
    directory: Directory = _STUDIES,
    **options: Any,
) -> None:
    """Search, select, test and report. The same command again resumes or extends the study."""
    with _resumable():
        suite = data.lower() == "m3"
        _show(lstmsweep.run_m3(dir=directory, **options) if suite else lstmsweep.run(data, dir=directory, **options))


@app.command(epilog=example("check sales.csv --horizon 12"))
@taking(SplitOptions)
def check(
    data: Data,
    out: Annotated[Path | None, typer.Option(help="Write the clean table here: .csv, .tsv, .parquet or .xlsx.")] = None,
    **options: Any,
) -> None:
    """Show how a file is read, and where its blocks would fall."""
    found = lstmsweep.check(data, **options)
    if out:
        found.write(out)
    reports.print_facts(found.facts)


@app.command(epilog=example("report sales --open", "report sales --series north", "report sales --format csv"))
def report(
    name: Name,
    directory: Directory = _STUDIES,
    form: Format = "text",
    show: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    series: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Show this series, in the page too. Repeatable.")
    ] = None,
) -> None:
    """Print a study's leaderboards, scores and answer, and rebuild its report."""
    form = one_of(FORMATS, form, "--format")
    study = lstmsweep.load_study(name, dir=directory)
    if isinstance(study, lstmsweep.Study):
        page = study.report(series or ())
        reports.print_study(study.results, form, reports.find_series(study.results, series or ()))
    elif series:
        raise InputError(f"A series is in one study. Name one of: {', '.join(study.studies)}.")
    else:
        page = study.report()
        reports.print_suite(study.folder, [each.results for each in study.studies.values()], study.scores, form)
    if show:
        webbrowser.open(page.absolute().as_uri())


@app.command(epilog=example("dashboard --port 8081"))
def dashboard(
    directory: Directory = _STUDIES,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
) -> None:
    """Serve Optuna's dashboard and every study's report, to this machine only."""
    from .dashboard import addresses, dashboard_server

    with dashboard_server(directory, port) as server:
        print(*addresses(directory, server.server_port), sep="\n", flush=True)
        server.serve_forever()


@app.command(epilog=example("export sales --model sales-model", "export sales --top 3 > configs.json"))
def export(
    name: Name,
    directory: Directory = _STUDIES,
    top: Annotated[int, typer.Option(help="How many configs of each leaderboard.")] = 5,
    category: Annotated[str | None, typer.Option(help="This category's configs, or with --model its best.")] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Train on all the data, and save a model here.")
    ] = None,
    trial: Annotated[int | None, typer.Option(help="With --model: this trial instead of `recommended`.")] = None,
    jobs: Jobs = None,
) -> None:
    """Print the best configs as JSON, or save a trained model."""
    study = lstmsweep.load_study(name, dir=directory)
    if model is None:
        if trial is not None:
            raise InputError("--trial says which model to save, so it needs --model DIR.")
        print(json.dumps(study.configs(top, category), indent=2))
    elif isinstance(study, lstmsweep.Studies):
        raise InputError(f"A model is of one frequency. Name one of: {', '.join(study.studies)}.")
    else:
        saved = study.export_model(model, trial=trial, category=category, jobs=jobs)
        forecast = shlex.join(["lstmsweep", "forecast", str(model), "DATA", "--out", "forecasts.csv"])
        print(reports.printable(f"Saved {saved.description} to {model}. Use it with: {forecast}"))


@app.command(epilog=example("forecast sales-model sales.csv --out forecasts.csv"))
@taking(Reading)
def forecast(
    model: Annotated[Path, typer.Argument(help="A folder that `export --model` saved.", show_default=False)],
    data: Data,
    out: Annotated[Path, typer.Option(help="The file to write: .csv, .tsv, .parquet or .xlsx.", show_default=False)],
    level: Annotated[str, typer.Option(metavar="LIST", help="Levels of the prediction intervals.")] = "80,95",
    refit: Annotated[bool, typer.Option("--refit", help="First train the same choice on DATA.")] = False,
    future: Annotated[Path | None, typer.Option(help="The regressors' values over the horizon.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Draw the forecasts here.")] = None,
    chronos_folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the weights of Chronos-2 are, if the model uses it.")
    ] = None,
    jobs: Jobs = None,
    **options: Any,
) -> None:
    """Forecast past the end of DATA with a saved model."""
    table = lstmsweep.load_model(model).forecast(
        data,
        level=level,
        refit=refit,
        future=future,
        out=out,
        plot=plot,
        chronos_folder=chronos_folder,
        jobs=jobs,
        **options,
    )
    print(reports.printable(f"Wrote {len(table):,} forecasts of {table['unique_id'].nunique():,} series to {out}."))


@app.command("list", epilog=example("list --dir studies"))
def list_(directory: Directory = _STUDIES) -> None:
    """Show each study's data, state, trials and scores."""
    from ..api.studies import stored_results

    reports.print_list(*stored_results(directory))


@app.command(epilog=example("resume sales --trials 30"))
@taking(BudgetOptions)
def resume(name: Name, directory: Directory = _STUDIES, **options: Any) -> None:
    """Go on with a study's stored settings and data."""
    with _resumable():
        _show(lstmsweep.resume(name, dir=directory, **options))


@app.command(epilog=example("delete sales --yes"))
def delete(
    name: Name,
    directory: Directory = _STUDIES,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Remove a study. Files that you put in its folder are left."""
    from ..api.studies import folders_named

    paths = ", ".join(str(folder.path) for folder in folders_named(name, directory))
    if not yes:
        typer.confirm(reports.printable(f"Delete {paths}, with every trial?"), abort=True, err=True)
    left = [str(path) for path in lstmsweep.delete_study(name, dir=directory)]
    kept = f" These files are not lstmsweep's, and were left: {reports.some_of(left)}." if left else ""
    print(reports.printable(f"Deleted the study in {paths}.{kept}"))


app.add_typer(comparing.app)


def main() -> None:
    # Nearly all objects belong to imported modules. Searching them for garbage took a quarter of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    handle_interrupts()
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the output's encoding lacks is spelt out.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="lstmsweep")
    except InputError as error:
        _fail(str(error), 2)
    except StudyError as error:
        _fail(str(error), 1)
    except OSError as error:
        _fail(f"{error.filename or 'Cannot write'}: {error.strerror or error}. Nothing that was stored is lost.", 1)
    except MemoryError:
        _fail("This machine ran out of memory. Nothing that was stored is lost.", 1)


def _fail(message: str, status: int) -> NoReturn:
    print("Error:", *map(reports.printable, message.splitlines()), file=sys.stderr)
    sys.exit(status)


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        again = reports.printable(shlex.join(["lstmsweep", *sys.argv[1:]]))
        print(f"\nInterrupted. Every finished trial is kept. To go on, run: {again}", file=sys.stderr)
        raise typer.Exit(130) from None


def _show(study: lstmsweep.Study | lstmsweep.Studies) -> None:
    if isinstance(study, lstmsweep.Study):
        reports.print_summary(study.results)
    else:
        reports.print_suite_summary(study.folder, [each.results for each in study.studies.values()], study.scores)
