"""From a saved model's next file to the block that it forecasts. Nothing here trains or writes."""

from dataclasses import dataclass, replace

import numpy as np

from lstmsweep import storage
from lstmsweep.objectives import ALL, Block, Encoding, Panel, future_block
from lstmsweep.reports import some_of
from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Dataset, Horizon, Manifest, Precedent, Reading

from ..options import Source


@dataclass(frozen=True)
class NextFile:
    dataset: Dataset
    horizon: Horizon

    @property
    def block(self) -> Block:
        return self.horizon.block

    @property
    def notes(self) -> list[str]:
        """What was read and is not forecast."""
        panel = self.block.panel
        lines = [f"{heading}: {text}" for heading, text in self.dataset.facts if heading == storage.VALUES_WHEN_CLOSED]
        if (ended := np.setdiff1d(np.arange(len(panel)), self.block.series)).size:
            lasts = panel.calendar.labels(panel.starts[ended] + panel.lengths[ended] - 1)
            named = some_of([f"{name} ({last})" for name, last in zip(panel.ids[ended], lasts, strict=True)])
            lines.append(f"Left out {len(ended):,} series that ended long before the others: {named}")
        return lines


def read_next_file(manifest: Manifest, data: Source, future: Source | None, given: Reading, refit: bool) -> NextFile:
    """`data` is read as the model's own was, wherever the `given` options do not say otherwise."""
    _refuse_other_inputs(manifest, given, future is not None)
    precedent = Precedent(manifest.calendar, manifest.reading)
    reading = precedent.completed(given)
    reading = replace(reading, regressors=manifest.regressors, past_regressors=manifest.past_regressors)
    dataset = storage.read_data(data, replace(reading, holidays=None), precedent)
    labels = storage.trained_labels(manifest.encoding)
    panel = storage.with_trained_labels(_matched(manifest, dataset.panel), labels)
    # Positions and a competition's dates do not say which values are of one period.
    block = future_block(panel, replace(manifest.protocol, ends="own") if dataset.own_ends else manifest.protocol)
    horizon = Horizon.of(block, skip_closed=not precedent.is_format_1)
    if future is not None:
        planned = storage.read_future(future, reading, panel, block.panel.lengths, manifest.reading, horizon.slots)
        block = replace(block, panel=planned)
        storage.refuse_new_labels(block, storage.trained_labels(Encoding.fit(panel)) if refit else labels)
    if reading.holidays:
        block = replace(block, panel=storage.with_holidays(block.panel, reading.holidays))
    return NextFile(dataset, replace(horizon, block=block))


def _refuse_other_inputs(manifest: Manifest, given: Reading, has_future: bool) -> None:
    for key in ("regressors", "past_regressors"):
        saved = getattr(manifest, key)
        if set(getattr(given, key) or saved) != set(saved):
            raise InputError(f"The model was trained with these {key.replace('_', ' ')}: {', '.join(saved) or 'none'}.")
    if given.season not in (None, manifest.calendar.season):
        raise InputError(f"The model was trained with --season {manifest.calendar.season}.")
    if given.holidays and "holidays" not in manifest.reading:
        raise InputError("The model was trained without --holidays. Run a study with them, and export its model.")
    if manifest.regressors and not has_future:
        raise InputError(f"The model needs {', '.join(manifest.regressors)} over the horizon. Give them with --future.")
    if has_future and not manifest.regressors:
        raise InputError("The model was trained without --regressors, so it has no use for --future.")


def _matched(manifest: Manifest, panel: Panel) -> Panel:
    """The panel with the model's season and categories, if it is of the model's frequency."""
    ours, theirs = manifest.calendar, panel.calendar
    # Without dates on both sides, only the names can tell: M3 and `.tsf` files name their frequency.
    named = "undated" in (ours.name, theirs.name) or ours.name == theirs.name
    if not (ours.same_frequency(theirs) if ours.dated else named):
        raise InputError(f"The model forecasts {ours.name} series, and this data is {theirs.name}.")
    panel = replace(panel, calendar=replace(theirs, season=ours.season))
    if manifest.categories and panel.category_codes[0] == [ALL]:
        known = [manifest.categories.get(each, ALL) for each in panel.ids]
        return replace(panel, categories=np.array(known, dtype=object))
    return panel
