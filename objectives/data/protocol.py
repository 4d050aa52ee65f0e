"""How a study trains and scores. Two scores can be compared only if they share these rules."""

from dataclasses import dataclass

RECIPE = 2
"""The version of the training recipe. Raise it with any change that moves a score, so that no study mixes two."""

PROBABILITIES = (0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975)
"""The quantiles that a network gives. Any other is interpolated. Saved models rely on them."""

STRATEGIES = ("direct", "recursive")
ENDS = ("shared", "shared-by-most", "own")


@dataclass(frozen=True)
class StudyProtocol:
    horizon: int
    test: str
    """The block's length: a count such as "12", or a percentage such as "20%"."""
    validation: str
    step: int | None = None
    """The distance between origins. None lets each block choose."""
    ends: str = "own"
    metric: str = "smape"
    scope: str = "global"
    strategy: str = "direct"
    seed: int = 0

    @property
    def outputs(self) -> int:
        """How many steps a network forecasts at once."""
        return self.horizon if self.strategy == "direct" else 1
