"""Whether a panel is one of rare sales, which changes what suits it as a metric, a baseline and a recommendation."""

import numpy as np

from .panel import Panel


def is_intermittent(training: Panel) -> bool:
    """Whether over 30% of the values are zero."""
    return bool(np.sum(training.values == 0) > 0.3 * np.sum(~np.isnan(training.values)))
