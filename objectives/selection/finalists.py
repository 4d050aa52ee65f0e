"""Which configs are retrained on the folds, and which of them is `best_config`."""

from collections.abc import Mapping, Sequence
from itertools import islice

from lstmsweep.search_spaces import Config, Network, in_turns

from ..scoring.comparisons import Pair, compare
from ..scoring.forecast import Forecast
from ..scoring.metrics import score
from ..scoring.points import Points
from .results import Entry, Member

FINALISTS = 5
SEEDS = 3


def shortlist(board: Sequence[Entry]) -> list[Entry]:
    """The best entry of each of the best networks.

    It alternates between the best `window` and the best `log` networks, since they err in different ways.
    """
    firsts: dict[Network, Entry] = {}
    for entry in board:
        firsts.setdefault(entry.config.network, entry)
    by_scaling: dict[str, list[Entry]] = {}
    for network, entry in firsts.items():
        by_scaling.setdefault(network.scaling, []).append(entry)
    return list(islice(in_turns(by_scaling.values()), FINALISTS))


def fresh_members(config: Config, study_seed: int) -> tuple[Member, ...]:
    """The config under seeds that the search has not used, so that its luck there does not follow it."""
    return tuple(Member(config, config.network.seed(study_seed, replicate)) for replicate in range(1, SEEDS + 1))


def ranked(metric: str, folds: Points, forecasts: Mapping[Entry, Forecast], sizes: Mapping[int, int]) -> list[Entry]:
    """The finalists by their score over the folds, except that `best_config` comes first.

    That is the simplest of those within one standard error of the best: the one with the fewest parameters, which
    `sizes` gives by trial, and then the fewest epochs.
    """
    by_score = sorted(forecasts, key=lambda entry: score(metric, folds, forecasts[entry]))

    def is_close(entry: Entry) -> bool:
        behind = compare(metric, Pair(folds, forecasts[entry], forecasts[by_score[0]]))
        return behind.difference <= (behind.standard_error or 0)

    best = min(filter(is_close, by_score), key=lambda entry: (sizes[entry.trial], entry.config.epochs))
    return [best, *(entry for entry in by_score if entry != best)]
