"""Trials ranked on validation, overall and in each category."""

from collections.abc import Iterable

from lstmsweep.search_spaces import Config, Space

from ..data.panel import ALL
from .results import Entry, Trial


def leaderboards(trials: Iterable[Trial], space: Space) -> dict[str, list[Entry]]:
    """A leaderboard for "all" and then for each category, best first.

    In each category, a trial stands at the epochs value that is best there. One that failed, or lies outside the space,
    is not ranked.
    """
    boards: dict[str, dict[Config, Entry]] = {ALL: {}}
    for trial in trials:
        if trial.score is None or trial.config not in space:
            continue
        offered = {epochs: Config(trial.config.network, epochs) for epochs, scores in trial.curves.items() if scores}
        offered = {epochs: config for epochs, config in offered.items() if config in space}
        for category in trial.curves[trial.config.epochs]:
            score, epochs = min((trial.curves[epochs][category], epochs) for epochs in offered)
            boards.setdefault(category, {}).setdefault(offered[epochs], Entry(trial.number, offered[epochs], score))
    return {
        name: sorted(board.values(), key=lambda entry: (entry.score, entry.trial)) for name, board in boards.items()
    }
