"""Where the training, validation and test blocks fall."""

import math
import re
from dataclasses import dataclass

import numpy as np

from lstmsweep.search_spaces import InputError

from .arrays import Flags, Ints, ranges
from .blocks import Block
from .ends import block_spans, default_ends, end_lengths, has_ended
from .panel import Panel
from .protocol import StudyProtocol

MOST_POINTS = 50_000_000
"""The most forecast points that one block may hold."""
_FEWEST_VALUES = 2
_ENOUGH_ORIGINS = 100
_MOST_DEFAULT_ORIGINS = 500
_LARGEST_DEFAULT_SHARE = 0.2


@dataclass(frozen=True)
class Split:
    panel: Panel
    validation: Block
    """Its panel has the test block cut off, so whatever is handed this block cannot see a test value."""
    test: Block
    set_aside: dict[str, tuple[str, ...]]
    """The ids of series that are not scored in full, by the reason."""

    @property
    def leaks(self) -> bool:
        """Whether one series is trained on in a period that another is scored in."""
        return _overlaps_training(self.validation) or _overlaps_training(self.test)


def split_panel(panel: Panel, protocol: StudyProtocol) -> Split:
    validation_starts, test_starts, ends = _edges(panel, protocol)
    stopped = panel.lengths <= validation_starts
    test = _block("test", panel, protocol, test_starts, ends, stopped)
    validation = _block("validation", panel, protocol, validation_starts, test_starts, stopped)
    tested, validated = (np.isin(np.arange(len(panel)), each.series) for each in (test, validation))
    reasons: dict[str, Flags] = {
        "ended before the validation block, so used for training only": stopped,
        "too short or too empty to score": ~stopped & ~tested & ~validated,
        "too short or too empty to score on validation": tested & ~validated,
        "without a value in the test block": validated & ~tested,
        "longer than the rest, so cut at their last date": panel.lengths > ends,
    }
    return Split(
        panel, validation, test, {why: tuple(panel.ids[which]) for why, which in reasons.items() if which.any()}
    )


def earlier_validation(panel: Panel, protocol: StudyProtocol, shift: int) -> Block | None:
    """The validation block as it would have been `shift` steps earlier. None if no series can be scored there."""
    starts, stops, _ = (each - shift for each in _edges(panel, protocol))
    try:
        return _block("validation", panel, protocol, starts, stops, stopped=panel.lengths <= starts)
    except InputError:
        return None


def future_block(panel: Panel, protocol: StudyProtocol) -> Block:
    """One forecast past the end of each series.

    Under shared ends, one that is a little late has gaps up to the end that half of the series reach. One that has
    ended has no origin, and can still be trained on.
    """
    lengths, running = panel.lengths, np.ones(len(panel), dtype=bool)
    if protocol.ends != "own":
        running = ~has_ended(panel, protocol.horizon)
        present = np.quantile((panel.starts + lengths)[running], 0.5, method="lower")
        lengths = np.where(running, np.maximum(present - panel.starts, lengths), lengths).astype(np.int64)
    extended = panel.resized(lengths + protocol.horizon * running)
    return Block.after(extended, lengths, protocol.horizon).take(np.flatnonzero(running))


def default_block(panel: Panel, horizon: int) -> str:
    """A block's usual length: enough horizons for 100 origins in all, within a fifth of a typical series.

    With a horizon of 6 and series of 120 values, that is 6 for 100 series, 12 for 50 series, and 24 for one.
    """
    affordable = int(_LARGEST_DEFAULT_SHARE * np.median(block_spans(panel, default_ends(panel))) / horizon)
    return str(horizon * max(1, min(math.ceil(_ENOUGH_ORIGINS / len(panel)), affordable)))


def default_validation(panel: Panel, horizon: int, test: str) -> str:
    """The usual length, or that of a longer test block, within a third of what a typical series has before it."""
    usual, span = default_block(panel, horizon), np.median(block_spans(panel, default_ends(panel)), keepdims=True)
    tested = int(_size(test, span.astype(np.int64))[0])
    affordable = int(span[0] - tested) // 3
    if min(tested, affordable) <= int(usual):
        return usual
    return test if tested <= affordable else str(affordable)


def block_length(given: object, option: str) -> str:
    """A block's length as the protocol stores it, so that "012" equals "12", and "20.0 %" equals "20%"."""
    match = re.fullmatch(r"(\d{1,9})|(\d{1,2}(?:\.\d+)?) *%", str(given).strip())
    if not match or float(match[1] or match[2]) == 0:
        raise InputError(f'{option} takes a count such as 12 or a percentage such as 20%, not "{given}".')
    return str(int(match[1])) if match[1] else f"{float(match[2]):g}%"


def _edges(panel: Panel, protocol: StudyProtocol) -> tuple[Ints, Ints, Ints]:
    """In each series, where the validation block starts, where the test block starts, and where that ends."""
    ends, spans = end_lengths(panel, protocol.ends), block_spans(panel, protocol.ends)
    test_starts = ends - _size(protocol.test, spans)
    return test_starts - _size(protocol.validation, spans), test_starts, ends


def _block(name: str, panel: Panel, protocol: StudyProtocol, starts: Ints, stops: Ints, stopped: Flags) -> Block:
    """A series that has `stopped` is not extended with gaps up to the block."""
    cut = panel.resized(np.where(stopped, panel.lengths, stops.clip(0)))
    return _rolling(name, cut, starts.clip(0, cut.lengths), protocol)


def _overlaps_training(block: Block) -> bool:
    panel, trained, scored = block.panel, block.starts > 0, np.unique(block.series)
    cutoffs, ends = panel.starts + block.starts, panel.starts + panel.lengths
    begun = np.searchsorted(np.sort(panel.starts[trained]), ends[scored])
    over = np.searchsorted(np.sort(cutoffs[trained]), cutoffs[scored], side="right")
    return bool((begun > over).any())


def _size(length: str, spans: Ints) -> Ints:
    if length.endswith("%"):
        return np.ceil(spans * float(length[:-1]) / 100).astype(np.int64)
    return np.full(len(spans), int(length))


def _rolling(name: str, panel: Panel, starts: Ints, protocol: StudyProtocol) -> Block:
    """The origins of every series that has a history before the block and a value in it."""
    horizon, seen = protocol.horizon, np.concatenate([[0], np.cumsum(~np.isnan(panel.values))])
    first, inside, last = panel.offsets[:-1], panel.offsets[:-1] + starts, panel.offsets[1:]
    scored = np.flatnonzero((seen[inside] - seen[first] >= _FEWEST_VALUES) & (seen[last] > seen[inside]))
    if not len(scored):
        raise InputError(
            f"No series is long enough to score on the {name} block: a test block of {protocol.test} and a validation "
            f"block of {protocol.validation} must leave {_FEWEST_VALUES} values to train on. Lower --horizon, --test "
            "or --validation."
        )
    beyond = (panel.lengths - starts - horizon)[scored].clip(0)
    step = protocol.step or _default_step(int(beyond.max()), len(scored), horizon)
    # The last origin is the first whose horizon reaches the block's end, unless it would lie past that end.
    counts = np.minimum(-(-beyond // step), (beyond + horizon - 1) // step) + 1
    if counts.sum() * horizon > MOST_POINTS:
        raise InputError(
            f"The {name} block would hold {counts.sum() * horizon:,} forecast points; the limit is {MOST_POINTS:,}. "
            "Raise --step or shorten the block."
        )
    series = np.repeat(scored, counts)
    block = Block(panel, starts, series, starts[series] + step * ranges(np.zeros_like(counts), counts), horizon)
    return block.take(np.flatnonzero(~np.isnan(block.actuals).all(axis=1)))


def _default_step(beyond: int, series: int, horizon: int) -> int:
    """The distance between origins: one horizon, unless that gives under 100 origins in all, or over 500 in a series.

    `beyond` is how much longer than the horizon the block is.
    """
    wanted = math.ceil(_ENOUGH_ORIGINS / series)
    step = horizon if wanted == 1 else min(horizon, max(1, beyond // (wanted - 1)))
    return max(step, math.ceil(beyond / (_MOST_DEFAULT_ORIGINS - 1)))
