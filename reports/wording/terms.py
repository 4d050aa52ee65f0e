"""The words that every part of a report uses for the same thing."""

from lstmsweep.objectives import ALL, BEST_CONFIG, ENSEMBLE, ERROR_RATE, RECOMMENDED, Comparison, Selection
from lstmsweep.search_spaces import ARCHITECTURES, METRICS, architectures_among
from lstmsweep.storage import Results, Summary

from .text import counted, natural, number

CONFIDENCE = f"{1 - ERROR_RATE:.0%}"
OVERALL = "overall"
CHOICES = (RECOMMENDED, ENSEMBLE, BEST_CONFIG)


def metric_label(results: Results) -> str:
    return METRICS[results.summary.protocol.metric].label


def description(results: Results) -> str:
    summary = results.summary
    return (
        f"{summary.data.series:,} {summary.data.calendar.name} series, horizon {summary.protocol.horizon}, "
        f"{counted(len(results.counted), 'trial')} ranked by {metric_label(results)}"
    )


def categories_by_size(summary: Summary) -> list[str]:
    """Largest first, so that a list cut short keeps most of the series. Empty where one category is all there is."""
    sizes = summary.data.categories
    names = [name for name in sizes if name != ALL] if len(sizes) > 1 else []
    return sorted(names, key=lambda name: (-sizes[name], natural(name)))


def largest_note(shown: int, summary: Summary) -> str:
    total = len(categories_by_size(summary))
    return f" These are the {shown:,} largest of {total:,} categories." if shown < total else ""


def ensemble_name(selection: Selection) -> str:
    """What to call the ensemble: "LSTM" or "GRU" if all its members are, and otherwise "network"."""
    names = {member.config.network.architecture for member in selection.members}
    layers = {ARCHITECTURES[name].layer if name in ARCHITECTURES else "network" for name in names}
    return layers.pop() if len(layers) == 1 else "network"


def architectures_tested(summary: Summary) -> list[str]:
    return architectures_among(summary.test.scores if summary.test else ())


def difference(comparison: Comparison) -> str:
    return _signed(comparison.difference, comparison)


def interval(comparison: Comparison) -> str | None:
    if comparison.margin is None:
        return None
    ends = (comparison.difference - comparison.margin, comparison.difference + comparison.margin)
    return " to ".join(_signed(end, comparison) for end in ends)


def evidence(comparison: Comparison) -> str:
    if comparison.unit == "periods":
        return counted(comparison.units, "period")
    series = counted(comparison.units, "series", "series")
    return f"{series} and {comparison.periods} periods" if comparison.periods > 1 else series


def effect(comparison: Comparison) -> str:
    """A difference with its interval, such as "difference -0.5, 95% interval -0.8 to -0.2 over 30 series"."""
    if comparison.margin is None:
        return f"difference {difference(comparison)}, with no interval from only {evidence(comparison)}"
    return (
        f"difference {difference(comparison)}, {CONFIDENCE} interval {interval(comparison)} over {evidence(comparison)}"
    )


def _signed(value: float, comparison: Comparison) -> str:
    # It is shown with one digit fewer than a score of its size would be.
    like = 10 * (abs(comparison.difference) + (comparison.margin or 0))
    return ("+" if value > 0 else "") + number(value, like)
