"""Which configs are retrained on the folds, and which of them is `best_config`."""

from collections.abc import Mapping, Sequence

from lstmsweep.search_spaces import Config, Network, in_turns

from ..scoring.comparisons import Pair, compare
from ..scoring.forecast import Forecast
from ..scoring.metrics import score
from ..scoring.points import Points
from .results import Entry, Member

FINALISTS = 3
SEEDS = 3
_SEEDS_OF_RUNNERS_UP = 2
_CLOSE = 0.03


def shortlist(board: Sequence[Entry]) -> list[Entry]:
    """The best entry of each of the best networks.

    Among those that are close to the best, it alternates between the `window` and the `log` networks, since the two
    err in different ways. A scaling that does not suit the data gets no such place.
    """
    firsts: dict[Network, Entry] = {}
    for entry in board:
        firsts.setdefault(entry.config.network, entry)
    close: dict[str, list[Entry]] = {}
    for network, entry in firsts.items():
        if entry.score <= board[0].score * (1 + _CLOSE):
            close.setdefault(network.scaling, []).append(entry)
    return list(dict.fromkeys([*in_turns(close.values()), *firsts.values()]))[:FINALISTS]


def fresh_members(config: Config, study_seed: int) -> tuple[Member, ...]:
    """The config under seeds that the search has not used, so that its luck there does not follow it."""
    return tuple(Member(config, config.network.seed(study_seed, replicate)) for replicate in range(1, SEEDS + 1))


def ensemble_members(finalists: Sequence[Sequence[Member]]) -> tuple[Member, ...]:
    """Given the members of each finalist, the best first. A third seed of the others would cost more than it gains."""
    best, *others = finalists
    return (*best, *(member for members in others for member in members[:_SEEDS_OF_RUNNERS_UP]))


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
