"""What the networks of format 1 read. Their manifests list no inputs, and are given this layout."""

from lstmsweep.search_spaces import Scaling

from ..layout import GraphInput, Group, Layout

_MOST_VALUES_PER_STEP = 24
_STEPS_WITHOUT_SEASON = 4
_FEWEST_FEATURES = 16
"""Narrower steps are padded with zeros, so that short windows have one shape and share one compiled program."""


def format_1_layout(scaling: Scaling, window: int, season: int, steps: int) -> Layout:
    """The LSTM reads `sequence`, and its last state gives a weight to each of the `guides`."""
    channels, summaries, guides = ["values"], [], []
    if scaling.summaries:
        channels += ["changes"]
        summaries += ["drift", "pull", "volatility", "age", "relative_scale"]
        guides += ["drift_ahead", "way_to_mean"]
        if season > 1:
            channels += ["profile_behind"]
            guides += ["profiles_ahead", "season_ago"]
    sequence = (*channels, "regressors_behind", *summaries, "regressor_means_ahead", "calendar_behind")
    graph_inputs = (
        GraphInput("sequence", "per_patch", (Group(sequence, _FEWEST_FEATURES), Group(("category",)))),
        GraphInput("guides", "per_step", (Group((*guides, "regressors_ahead", "calendar_ahead"), 1),)),
    )
    patch = _patch(window, season)
    return Layout(window, patch, steps, scaling.transform, scaling.frame, graph_inputs, "scaled_values")


def _patch(window: int, season: int) -> int:
    """How many values one LSTM step reads: the largest whole part of a season that is shorter than the window.

    Of monthly data that is 12 in a window of 24, and 6 in a window of 12. Without such a part, a quarter of the window.
    """
    parts = [size for size in range(2, min(window, _MOST_VALUES_PER_STEP + 1)) if season % size == 0]
    return max(parts, default=min(-(-window // _STEPS_WITHOUT_SEASON), _MOST_VALUES_PER_STEP))
