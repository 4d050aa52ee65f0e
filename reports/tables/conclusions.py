"""What mattered: a conclusion for each setting, or the reason why there is none."""

from lstmsweep.storage import Results

from ..wording.text import counted, joined, percent
from .effects import Effect, seed_noise, setting_effects
from .table import Table, facts_table

_LITTLE = 2
"""In percent. A setting whose intervals all lie within this is known to make little difference."""


def conclusions(results: Results) -> Table:
    effects = sorted(setting_effects(results), key=lambda each: not each.mattered)
    noise = seed_noise(results)
    note = (
        "The noise between seeds is known only once three finalists have been retrained."
        if noise is None
        else f"Another seed alone typically moves a score by {percent(noise)}."
    )
    facts = [(each.setting.replace("_", " "), _conclusion(each)) for each in effects]
    return facts_table("What each setting did, with the others held equal", facts, note)


def _conclusion(effect: Effect) -> str:
    if effect.entangled:
        partners = joined([name.replace("_", " ") for name in effect.entangled])
        return f"Cannot tell: it went together with {partners} in the search."
    if not effect.levels:
        return "Cannot tell: too few trials to set it apart from the other settings."
    best = min(effect.levels, key=lambda level: level.worse)
    others = [level for level in effect.levels if level is not best]
    worst = max([level for level in others if level.low > 0] or others, key=lambda level: level.worse)
    found = (
        f"{worst.label} ({counted(worst.networks, 'network')}) did {percent(worst.worse)} worse than "
        f"{best.label} ({best.networks:,})"
    )
    if effect.mattered:
        return f"It mattered: {found}."
    if (most := max(level.high for level in others)) < _LITTLE:
        return f"It made little difference: at most {percent(round(most, 2))}."
    return f"Cannot tell: {found}, which is within the noise."
