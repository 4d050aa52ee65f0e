"""Finds what a plan takes from outside lstmsweep: the weights of Chronos-2, and the user's own encoders."""

from collections.abc import Mapping
from dataclasses import replace

from lstmsweep.objectives import CHRONOS, ChronosWeights, Externals
from lstmsweep.search_spaces import EncoderConfig, InputError, is_own_encoder, overridden
from lstmsweep.storage import Plan, Results

from ..execution.processes import in_a_worker
from ..options import RunOptions

_MOST_ENCODER_CONFIGS = 1000


def with_externals(plan: Plan, options: RunOptions, earlier: Plan | None) -> Plan:
    """A study keeps what it took before, for the sake of its stored trials and whatever is new on the hub."""
    kept = earlier.externals if earlier else Externals()
    chronos = _chronos(kept.chronos, options.chronos_folder) if CHRONOS in plan.baselines else kept.chronos
    return replace(plan, externals=Externals(chronos, kept.encoders | _encoders(plan, options)))


def refuse_changed(stored: Results, new: Externals) -> None:
    """Raise if stored scores came from other weights, or from another encoder of the same name."""
    summary, old = stored.summary, stored.summary.requested.plan.externals
    scored = {
        *(trial.config.network.architecture for trial in stored.trials),
        *(summary.test.scores if summary.test else ()),
    }
    changed = [key.split()[0] for key, encoder in old.encoders.items() if new.encoders.get(key, encoder) != encoder]
    if old.chronos and new.chronos and old.chronos.sha256 != new.chronos.sha256:
        changed.append(CHRONOS)
    if name := next((name for name in changed if name in scored), None):
        raise InputError(
            f'{name} has changed since the study "{summary.name}" scored it. Give this run a name of its own with '
            "--name, or go on with it as it was with `lstmsweep resume`."
        )


def _chronos(kept: ChronosWeights | None, folder: str | None) -> ChronosWeights:
    if kept and not folder:
        return kept.at(None)
    found = ChronosWeights.find(folder)
    return replace(found, revision=kept.revision) if kept and kept.sha256 == found.sha256 else found


def _encoders(plan: Plan, options: RunOptions) -> dict[str, str]:
    names = list(filter(is_own_encoder, plan.space.values["architecture"]))
    if not names:
        return {}
    # Only the command or the call itself can have a module imported. A file may have come from anyone.
    spoken = dict(options.space) if isinstance(options.space, Mapping) else {}
    spoken |= {"architecture": options.architecture} if options.architecture else {}
    named = overridden(replace(plan.space, dimensions={"architecture": ()}), spoken).values["architecture"]
    if unnamed := [name for name in names if name not in named]:
        raise InputError(
            f"{options.config or options.space} names {unnamed[0]}, and a file cannot have a module imported. If you "
            "trust that module, name it with --architecture too."
        )
    configs = EncoderConfig.all_of(plan.space)
    if len(configs) > _MOST_ENCODER_CONFIGS:
        raise InputError(
            f"Your own encoders have {len(configs):,} combinations of units, window and dropout; the limit is "
            f"{_MOST_ENCODER_CONFIGS:,}. Give lists for some of the ranges."
        )
    return in_a_worker(_described, configs)


def _described(configs: list[EncoderConfig]) -> dict[str, str]:
    from lstmsweep.objectives import described_encoders  # It imports Keras, which only a worker may.

    return described_encoders(configs)
