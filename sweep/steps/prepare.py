"""From a source and its options to a panel, a protocol and a split. Nothing here trains or writes."""

from dataclasses import dataclass, replace

import numpy as np

from lstmsweep.objectives import (
    ENDS,
    STRATEGIES,
    Panel,
    Split,
    StudyProtocol,
    block_length,
    default_block,
    default_ends,
    default_metric,
    default_validation,
    score,
    shared_ends,
    split_panel,
)
from lstmsweep.search_spaces import METRICS, SCOPES, InputError, one_of
from lstmsweep.storage import Data, Dataset, fingerprint

from ..options import RunOptions


@dataclass(frozen=True)
class Prepared:
    dataset: Dataset
    protocol: StudyProtocol
    split: Split

    def described(self, source: str) -> Data:
        panel = self.dataset.panel
        categories, codes = panel.category_codes
        return Data(
            source=source,
            fingerprint=fingerprint(panel),
            calendar=panel.calendar,
            series=len(panel),
            values=int(np.sum(~np.isnan(panel.values))),
            categories=dict(zip(categories, np.bincount(codes).tolist(), strict=True)),
            regressors=tuple(regressor.name for regressor in panel.regressors),
            facts=self.dataset.facts,
            set_aside=self.split.set_aside,
            reading=self.dataset.reading,
        )


def prepare(dataset: Dataset, options: RunOptions) -> Prepared:
    panel, horizon = dataset.panel, options.horizon or dataset.horizon
    if horizon is None:
        raise InputError(f"How far ahead should {dataset.name} be forecast? Give the number of steps with --horizon.")
    # A source that states its horizon is a competition's, whose test block is one horizon long.
    usual = max(horizon, dataset.horizon) if dataset.horizon else default_block(panel, horizon)
    test = block_length(options.test or usual, "--test")
    protocol = StudyProtocol(
        horizon=horizon,
        test=test,
        validation=block_length(options.validation or default_validation(panel, horizon, test), "--validation"),
        step=options.step,
        ends=_ends(dataset, options),
        scope=one_of(SCOPES, options.scope or StudyProtocol.scope, "--scope"),
        strategy=one_of(STRATEGIES, options.strategy or StudyProtocol.strategy, "--strategy"),
        seed=options.seed or StudyProtocol.seed,
    )
    _refuse_impossible(panel, protocol)
    split = split_panel(panel, protocol)
    # Positions and a competition's dates do not say which values are of one period.
    if not (options.ends or dataset.own_ends) and split.leaks:
        protocol = replace(protocol, ends=shared_ends(panel))
        split = split_panel(panel, protocol)
    metric, reason = (options.metric, "") if options.metric else default_metric(split.validation)
    if reason:
        dataset = replace(dataset, facts=(*dataset.facts, ("metric", f"{METRICS[metric].label}, because {reason}")))
    if np.isnan(score(metric, split.validation, np.zeros_like(split.validation.actuals))):
        raise InputError(f"{METRICS[metric].label} has nothing to divide by on these series. Use --metric mae or rmse.")
    return Prepared(dataset, replace(protocol, metric=metric), split)


def _ends(dataset: Dataset, options: RunOptions) -> str:
    ends = one_of(ENDS, options.ends or ("own" if dataset.own_ends else default_ends(dataset.panel)), "--ends")
    return ends if ends == "own" else shared_ends(dataset.panel)


def _refuse_impossible(panel: Panel, protocol: StudyProtocol) -> None:
    past = [regressor.name for regressor in panel.regressors if not regressor.known]
    if past and protocol.strategy == "recursive":
        raise InputError(
            f"A recursive network feeds back its own forecasts, and has none of {', '.join(past)} to feed back. "
            "Use --strategy direct, or leave out --past-regressors."
        )
    scope = SCOPES[protocol.scope]
    if (groups := len(set(map(scope.key, panel.ids, panel.categories, strict=True)))) > (limit := scope.most_networks):
        raise InputError(f"--scope {protocol.scope} would train {groups:,} networks a trial; the limit is {limit:,}.")
