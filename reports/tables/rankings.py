"""Configs ranked on validation, as tables."""

from lstmsweep.objectives import ALL, BEST_CONFIG, Entry, Selection
from lstmsweep.storage import Results

from ..wording.terms import categories_by_size, largest_note, metric_label
from .table import Row, Table

_ALWAYS_SHOWN = ("architecture", "units", "window", "epochs")
_FINALISTS = (
    "The top of a search is partly luck, so the finalists were retrained with fresh seeds and scored on each fold. The "
    "best is the simplest within one standard error of the lowest score; a tied one cannot be told from it."
)
_FINALISTS_WITHOUT_FOLDS = (
    "The top of a search is partly luck, so the finalists were retrained with fresh seeds. The best had the lowest "
    "mean score; a tied one cannot be told from it."
)
_PRINTED_ROWS, _FEWEST_PRINTED = 3000, 10


def every_leaderboard(results: Results) -> list[Table]:
    """Overall, and then in each category. They are whole, unless together they would have thousands of rows."""
    names = (ALL, *categories_by_size(results.summary))
    return [leaderboard(results, max(_FEWEST_PRINTED, _PRINTED_ROWS // len(names)), name) for name in names]


def leaderboard(results: Results, top: int, category: str = ALL) -> Table:
    """The `top` rows of `leaderboard.csv`. Overall, the finalists follow wherever they rank."""
    selection, board = results.summary.selection, results.leaderboards.get(category, [])
    finalists = {each.config: each for each in selection.finalists} if selection and category == ALL else {}
    rows: list[Row] = []
    marked, has_folds = None, bool(selection and selection.folds)
    retrained = "over the folds" if has_folds else "with fresh seeds"
    for rank, entry in enumerate(board if finalists else board[:top], 1):
        finalist = finalists.get(entry.config)
        if rank > top and not finalist:
            continue
        standing: Row = {}
        is_best = selection is not None and entry.config == selection.best.config
        if finalist:
            word = "best" if is_best else finalist.against_best.standing
            standing = {retrained: finalist.mean, "finalist": word}
        elif selection and category != ALL and rank == 1:
            standing = {"against best": _winner_standing(selection, category)}
        marked = len(rows) if is_best else marked
        blank: Row = dict.fromkeys([retrained, "finalist"])
        rows.append(_row(results, rank, entry) | blank | standing | _settings(results, entry))
    note = (_FINALISTS if has_folds else _FINALISTS_WITHOUT_FOLDS) if finalists else ""
    if len(rows) < len(board):
        note += f" leaderboard.csv has all {len(board):,}."
    where = "overall" if category == ALL else f"in {category}"
    return Table(f"Top configs {where}, by validation {metric_label(results)}", rows, note.strip(), marked)


def category_leaders(results: Results, top: int, most: int) -> Table:
    """The `top` configs of each of the `most` largest categories."""
    summary, boards = results.summary, results.leaderboards
    names = [name for name in categories_by_size(summary) if name in boards][:most]
    rows: list[Row] = []
    for name in names:
        for rank, entry in enumerate(boards[name][:top], 1):
            row: Row = {"category": name, "series": summary.data.categories[name], **_row(results, rank, entry)}
            against = _winner_standing(summary.selection, name) if rank == 1 and summary.selection else None
            rows.append(row | {"rank": rank if top > 1 else None, "against best": against} | _settings(results, entry))
    note = "A winner counts as better than best_config only if it is so when retrained, by more than noise."
    note = (note if summary.selection else "") + largest_note(len(names), summary)
    return Table(f"Top configs per category, by validation {metric_label(results)}", rows, note.strip())


def winners(results: Results, top: int, most_categories: int) -> Table:
    """In one short table: the `top` configs overall, `best_config` wherever it ranks, and each category's best."""
    summary, boards = results.summary, results.leaderboards
    best = summary.selection.best.config if summary.selection else None
    names = [name for name in categories_by_size(summary) if name in boards]
    overall = [(ALL, rank, each) for rank, each in enumerate(boards[ALL], 1) if rank <= top or each.config == best]
    rows: list[Row] = [
        {
            "category": name if names else None,
            "rank": rank,
            "trial": entry.trial,
            **{key: entry.config.settings[key] for key in _ALWAYS_SHOWN},
            metric_label(results): entry.score,
            "": BEST_CONFIG if name == ALL and entry.config == best else None,
        }
        for name, rank, entry in [*overall, *((name, 1, boards[name][0]) for name in names[:most_categories])]
    ]
    shown = min(most_categories, len(names))
    title = "top configs on validation"
    title += f", with {shown} of {len(names):,} categories" if shown < len(names) else ""
    return Table(title, rows, marked=next((place for place, row in enumerate(rows) if row[""]), None))


def _row(results: Results, rank: int, entry: Entry) -> Row:
    """The score comes before the settings, so that a narrow screen shows it."""
    return {"rank": rank, "trial": entry.trial, f"validation {metric_label(results)}": entry.score}


def _settings(results: Results, entry: Entry) -> Row:
    values = results.summary.plan.space.values
    # As text, a rate keeps the digits it was given with; the page still sorts it as a number.
    return {
        key.replace("_", " "): f"{value:g}" if isinstance(value, float) else value
        for key, value in entry.config.settings.items()
        if key in _ALWAYS_SHOWN or len(values[key]) > 1
    }


def _winner_standing(selection: Selection, category: str) -> str | None:
    if not (winner := selection.category_winners.get(category)):
        return None
    if winner.config == selection.best.config:
        return "the same"
    return winner.against_best.standing if winner.against_best else "not retrained"
