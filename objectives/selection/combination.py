"""What to recommend: a fixed blend, unless validation speaks clearly for something else."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..baselines.catalogue import BASELINES
from ..data.arrays import Floats
from ..data.blocks import Block
from ..data.sparsity import is_intermittent
from ..scoring.comparisons import compare
from ..scoring.metrics import score

_PERIOD_NOISE = 0.03
"""All series are scored in one period, so a paired interval misses how a lead varies between periods. A lead must
clear the interval by this share of the score as well."""
_LEAST_VOLUME = 0.5
"""On intermittent data, the share of the actual total that a baseline must forecast to be recommended."""


def recommendation(
    metric: str, validation: Block, forecasts: Mapping[str, Floats], baselines: Sequence[str]
) -> tuple[str, dict[str, float]]:
    """The choice's name, and each method's weight in it. One block is too noisy to fit the weights on."""
    baselines = _fit_to_plan_on(validation, forecasts, baselines)
    # `best_config` does not stand: it was picked for its score on this block, so a lead there proves nothing.
    scores = {name: score(metric, validation, forecasts[name]) for name in ("ensemble", *baselines)}

    def clearly_beats(name: str, other: Floats, rivals: int) -> bool:
        lead = compare(metric, validation, [forecasts[name]], [other], tests=rivals)
        return lead.margin is not None and lead.difference + lead.margin < -_PERIOD_NOISE * scores[name]

    best = min(baselines, key=scores.__getitem__)
    strong = [name for name in baselines if BASELINES[name].fitted]
    if best not in strong:
        strong.append(best)
    strong = [name for name in strong if not clearly_beats(best, forecasts[name], 1)] or [best]
    weights = {"ensemble": 0.5} | dict.fromkeys(strong, 0.5 / len(strong))

    challenger = min(scores, key=scores.__getitem__)
    if clearly_beats(challenger, blended(forecasts, weights), len(scores)):
        return challenger, {challenger: 1.0}
    return "blend", weights


def _fit_to_plan_on(validation: Block, forecasts: Mapping[str, Floats], baselines: Sequence[str]) -> list[str]:
    """Where most values are zero, a forecast of next to nothing scores well, and would halve the blend's total."""
    names = [name for name in baselines if not BASELINES[name].yardstick]
    if not is_intermittent(validation.training):
        return names
    scored = ~np.isnan(validation.actuals)
    volumes = {name: np.abs(forecasts[name][scored]).sum() for name in names}
    # After a surge that no baseline foresaw, the one that came closest sets the bar.
    reachable = min(np.abs(validation.actuals[scored]).sum(), max(volumes.values()))
    return [name for name in names if volumes[name] >= _LEAST_VOLUME * reachable]


def blended(forecasts: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    return np.asarray(sum(weight * forecasts[name] for name, weight in weights.items()))
