"""The labels of a regressor, held to those that a model was trained on."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lstmsweep.objectives import Block, Encoding, Panel, Regressor
from lstmsweep.search_spaces import InputError

from .phrases import listed, quoted


def trained_labels(encoding: Encoding) -> dict[str, tuple[str, ...]]:
    """The labels that the networks read, by regressor."""
    labels: dict[str, tuple[str, ...]] = {}
    for column in encoding.columns:
        if column.label is not None:
            labels[column.regressor] = (*labels.get(column.regressor, ()), column.label)
    return labels


def spelt_alike(known: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Labels that differ only in their letters' case or width, spelt as the `known` one is, or else as the first."""

    def folded(label: str) -> str:
        return unicodedata.normalize("NFKC", label).casefold()

    spellings = {folded(label): label for label in reversed([*known, *labels])}
    return [label if label in known else spellings[folded(label)] for label in labels]


def with_trained_labels(panel: Panel, trained: Mapping[str, tuple[str, ...]]) -> Panel:
    """The panel with `TV` as the model's `tv`, and with the model's labels even where this history has none of them."""

    def respelt(regressor: Regressor) -> Regressor:
        known, gaps = trained.get(regressor.name), np.isnan(regressor.values)
        if not known or not (regressor.labels or gaps.all()):
            return regressor
        own = spelt_alike(known, regressor.labels)
        labels = tuple(dict.fromkeys((*known, *own)))
        codes = np.array([*map(labels.index, own), np.nan])
        return replace(regressor, values=codes[np.where(gaps, -1, regressor.values).astype(np.int64)], labels=labels)

    return replace(panel, regressors=tuple(map(respelt, panel.regressors)))


def refuse_new_labels(block: Block, trained: Mapping[str, tuple[str, ...]]) -> None:
    """A label that is planned for the horizon but was never trained on would be forecast as no label at all."""
    for regressor in block.panel.regressors:
        if known := trained.get(regressor.name):
            planned = block.panel.lookup(regressor.values, block.series, block.origins, block.horizon)
            labels = [regressor.labels[int(code)] for code in np.unique(planned[~np.isnan(planned)])]
            if new := [label for label in labels if label not in known]:
                raise InputError(
                    f"--future has {listed(new)} for {quoted(regressor.name)}, which the model was never trained on. "
                    f"Use one of {listed(known, 50)}, or empty the cell."
                )
