"""Files of format 1 have no checksum, so an edit is caught only where it leaves values that make no sense."""

import math
from collections.abc import Iterable

from lstmsweep.objectives import (
    ENDS,
    STRATEGIES,
    Calendar,
    Calibration,
    Member,
    PooledIntervals,
    StudyProtocol,
    block_length,
)
from lstmsweep.search_spaces import METRICS, SCOPES, InputError, parse_config

_CALIBRATED_LEVELS = 103


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def check_protocol(
    protocol: StudyProtocol, calendar: Calendar, calibration: Calibration | PooledIntervals | None
) -> None:
    known = protocol.ends in ENDS and protocol.metric in METRICS
    require(known and protocol.scope in SCOPES and protocol.strategy in STRATEGIES, "the protocol has an unknown name")
    require(min(protocol.horizon, calendar.season, calendar.step) > 0, "the horizon, season or step is not positive")
    try:
        block_length(protocol.test, "test")
        block_length(protocol.validation, "validation")
    except InputError as error:
        raise ValueError(str(error).rstrip(".")) from error
    require(not isinstance(calibration, Calibration), "its intervals are of a later format")
    if isinstance(calibration, PooledIntervals):
        sizes = len(calibration.growth), len(calibration.quantiles)
        require(sizes == (protocol.horizon, _CALIBRATED_LEVELS), "the intervals do not match the horizon")
        widths = (*calibration.growth, *calibration.quantiles)
        require(all(0 <= each < math.inf for each in widths), "an interval has no width that can be used")


def check_members(members: Iterable[Member]) -> None:
    for member in members:
        try:
            parse_config(member.config.settings, member.config.network.loss)
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from error
