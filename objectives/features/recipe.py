"""Which named inputs a network reads if it is trained now."""

from lstmsweep.search_spaces import METRICS, SCALINGS, Network, usual_windows

from ..data.calendars import Calendar
from .encoding import Encoding
from .layout import GraphInput, Group, Layout
from .seasons import seasons_of, short_season

_Names = tuple[list[str], list[str], list[str], list[str]]

_PATCHES = 4
_MOST_VALUES_PER_PATCH = 48


def recipe_layout(network: Network, encoding: Encoding, calendar: Calendar, horizon: int, steps: int) -> Layout:
    """The LSTM reads `sequence`. With the `summaries` and each step's `cues`, the decoder weighs its `guides`."""
    scaling = SCALINGS[network.scaling]
    channels, summaries, guides, cues = _guided(encoding, calendar) if scaling.summaries else _plain(encoding)
    # Shorter windows are padded with zeros, so that all the usual ones have one shape and share a compiled program.
    longest = usual_windows(horizon, short_season(calendar))[-1]
    width = (len(channels) + len(encoding.past)) * _patch(longest) + 1
    if encoding.past:
        channels += ["past_regressors"]
    if encoding.columns:
        summaries += ["regressor_means"]
    graph_inputs = (
        GraphInput("sequence", "squashed_patches", (Group((*channels, "share_seen"), width),)),
        GraphInput("summaries", "squashed_row", (Group((*summaries, "is_own", "own_category")),)),
        GraphInput("guides", "signed_steps", (Group(tuple(guides), 1),)),
        GraphInput("cues", "plain_steps", (Group((*cues, "own_calendar")),)),
    )
    return Layout(
        window=network.window,
        patch=_patch(network.window),
        steps=steps,
        transform=scaling.transform,
        frame=scaling.frame,
        graph_inputs=graph_inputs,
        output="quantiles",
        point="mean" if METRICS[network.loss].power == 2 else "median",
    )


def _patch(window: int) -> int:
    """How many values one LSTM step reads. It is several times as fast as one value a step, and no less accurate."""
    return min(-(-window // _PATCHES), _MOST_VALUES_PER_PATCH)


def _guided(encoding: Encoding, calendar: Calendar) -> _Names:
    channels = ["adjusted_values", "adjusted_changes"]
    summaries = ["robust_drift", "pulls", "calm", "capped_age", "unrest", "roughness", "zeros", "track_records"]
    guides = ["other_levels", "median_level", "ways_to_means", "long_drift", "recent_drift"]
    cues = ["lead"]
    if seasons_of(calendar):
        channels += ["values_from_level"]
        summaries += ["short_record"]
        guides += ["main_profile", "other_profiles", "proportional_profile", "smooth_profile"]
        guides += ["short_season_ago", "season_level"]
        cues += ["seasonal_lead"]
    if len(seasons_of(calendar)) == 1:
        guides += ["fitted_line"]
    if len(seasons_of(calendar)) > 1:
        summaries += ["long_record"]
        guides += ["long_paths", "long_normals", "latest_anomalies", "analogues"]
    if encoding.shared_season:
        guides += ["shared_path"]
    if encoding.columns and encoding.pooled:
        guides += ["growth"]
    if encoding.known:
        guides += ["effects", "recent_effect"]
    if encoding.known and encoding.pooled:
        guides += ["regressor_surprises"]
        cues += ["known_regressors"]
    return channels, summaries, guides, cues


def _plain(encoding: Encoding) -> _Names:
    """The LSTM of the papers: the values and the regressors, and no guide."""
    return ["values_from_level"], [], [], ["lead", "known_regressors"] if encoding.known else ["lead"]
