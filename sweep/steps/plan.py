"""From options to a plan: the space, the sampler, the budget and the baselines."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from lstmsweep.objectives import (
    BASELINES,
    CHRONOS,
    DEFAULT_FOLDS,
    Panel,
    StudyProtocol,
    default_baselines,
    short_season,
)
from lstmsweep.search_spaces import (
    DEFAULT_TRIALS,
    SCOPES,
    Config,
    InputError,
    Space,
    default_space,
    flag,
    is_own_encoder,
    one_of,
    overridden,
)
from lstmsweep.storage import Plan, read_space_file

from ..options import MOST_TRIALS, BudgetOptions, RunOptions
from .own_sampler import made_sampler

_SPACE_OPTIONS = ("architecture", "units", "window", "epochs")
_DEFAULT_AHEAD = 4
"""How many trials TPE proposes before it sees their results. It changes the proposals, so it must not follow the cores.

With more, few of the default trials would be informed by any result.
"""


def new_plan(training: Panel, protocol: StudyProtocol, options: RunOptions, configs: list[Config]) -> Plan:
    """The plan with its default budget. `training` has the validation and test blocks cut off."""
    if configs:
        # With a user's own encoder in the file, --architecture is how they allow its module to be imported.
        own = any(is_own_encoder(config.network.architecture) for config in configs)
        clashing = [key for key in (*_SPACE_OPTIONS, "space", "sampler") if not (own and key == "architecture")]
        if clash := next((key for key in clashing if getattr(options, key)), None):
            raise InputError(f"--config lists exactly the configs to score, so it cannot go with {flag(clash)}.")
        space, sampler = Space.exactly(configs), "grid"
    else:
        given = options.sampler or "tpe"
        sampler = given if isinstance(given, str) else type(made_sampler(given, protocol.seed)).__name__
        space = _space(training, protocol, options, grid=sampler == "grid")
    if sampler == "grid" and space.config_count > MOST_TRIALS and not options.trials:
        raise InputError(
            f"The grid has {space.config_count:,} configs; the limit is {MOST_TRIALS:,}. Use --sampler tpe."
        )
    added = {one_of(BASELINES, name, "baseline") for name in options.baselines}
    if options.chronos_folder and CHRONOS not in added:
        raise InputError("--chronos-folder says where the weights of chronos are, so it needs --baselines chronos.")
    chosen = added.union(default_baselines(training))
    return Plan(
        space=space,
        sampler=sampler,
        trials=space.config_count if sampler == "grid" else DEFAULT_TRIALS,
        ahead=_DEFAULT_AHEAD,
        baselines=tuple(name for name in BASELINES if name in chosen),
        search_only=options.search_only,
        folds=options.folds or DEFAULT_FOLDS,
        timeout=options.timeout,
        own_sampler=options.sampler if callable(options.sampler) else None,
    )


def budgeted(plan: Plan, earlier: Plan | None, options: BudgetOptions) -> Plan:
    """The plan under the budget options. The same search goes on with the total and `ahead` that it had."""
    same_search = earlier and (earlier.space, earlier.sampler) == (plan.space, plan.sampler)
    trials = options.trials or (earlier.trials if earlier and same_search else plan.trials)
    ahead = options.ahead or (earlier or plan).ahead
    return replace(plan, trials=trials, ahead=ahead)


def _space(training: Panel, protocol: StudyProtocol, options: RunOptions, grid: bool) -> Space:
    trained = training.lengths > 0
    networks = len(
        set(map(SCOPES[protocol.scope].key, training.ids[trained], training.categories[trained], strict=True))
    )
    defaults = default_space(
        horizon=protocol.horizon,
        season=short_season(training.calendar),
        length=int(np.median(training.lengths[trained])),
        values=int(np.sum(~np.isnan(training.values))) // networks,
        positive=not np.any(training.values <= 0),
        scope=protocol.scope,
        loss=protocol.metric,
        grid=grid,
    )
    space, given = defaults, options.space or {}
    if isinstance(given, Mapping):
        space = overridden(space, given)
    else:
        table = read_space_file(Path(given))
        try:
            space = overridden(space, table)
        except InputError as error:
            raise InputError(f"{given}: {error}") from None
    space = overridden(space, {key: value for key, value in options.given().items() if key in _SPACE_OPTIONS})
    return space.without_ranges() if grid else space
