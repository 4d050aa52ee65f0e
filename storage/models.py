"""A saved model's folder: `manifest.json`, a `.keras` graph for each member, the weights, and the series' scales.

The folder says all that its networks read and compute, so loading it does not depend on the recipe that trained it.
"""

import hashlib
import math
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lstmsweep.objectives import (
    BASELINES,
    Calendar,
    Calibration,
    Encoding,
    Externals,
    FittedNetwork,
    Float32s,
    Layout,
    Member,
    PooledIntervals,
    SavedGraph,
    Scales,
    StudyProtocol,
    format_1_layout,
)
from lstmsweep.search_spaces import InputError, Scaling

from .documents import blaming, has_keys, parsed, read_fields, write_document
from .format_1_checks import check_members, check_protocol, require

_MANIFEST, _WEIGHTS, _SCALES = "manifest.json", "weights.npz", "scales.npz"
_FORMAT_1_SCALINGS = {
    "window": Scaling("none", "window"),
    "log": Scaling("log", "window"),
    "minmax": Scaling("none", "bounds", summaries=False),
}
"""What these names meant in format 1, whatever a later recipe makes of them."""


@dataclass(frozen=True)
class Manifest:
    description: str
    recipe: int
    """For the record. Forecasting does not depend on it."""
    protocol: StudyProtocol
    calendar: Calendar
    members: tuple[Member, ...]
    """The median of their forecasts is the networks' forecast."""
    networks_weight: float
    baseline_weights: dict[str, float]
    """Baselines are saved by name, and fitted to the data that is forecast."""
    calibration: Calibration | PooledIntervals
    regressors: tuple[str, ...]
    past_regressors: tuple[str, ...]
    encoding: Encoding
    keys: tuple[str, ...]
    """What each row of a member's weights was trained on: "all", a category or an id."""
    categories: dict[str, str]
    """Each series' category, where the networks depend on it, for data that does not give it."""
    versions: dict[str, str]
    layouts: tuple[Layout, ...] = ()
    """For each member, what its graph reads and what its outputs mean."""
    series: tuple[str, ...] = ()
    """The id of each row of the scales."""
    reading: dict[str, Any] = field(default_factory=dict)
    """How the study's data was read, so that the next file of its kind needs no options."""
    externals: Externals = field(default_factory=Externals)
    """Which weights of Chronos-2 it blends in, and the user's own encoders for training it again."""
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each other file of the model."""


def is_model_file(path: Path) -> bool:
    """Whether `path` has the name of one of a model's files, and lies in a model's folder."""
    named = re.fullmatch(r"manifest\.json|(weights|scales)\.npz|network-\d+\.keras", path.name.lower())
    return bool(named) and has_keys(path.with_name(_MANIFEST), "format", "members", "files")


def refuse_foreign(path: Path) -> None:
    """Raise unless `path` is free, empty, or holds a model of ours and nothing else."""
    if not path.exists():
        return
    try:
        held = list(path.iterdir())
        ours = not held or (all(map(is_model_file, held)) and len(held) <= 1 + len(_manifest(path).files))
    except InputError, NotADirectoryError:
        ours = False
    if not ours:
        raise InputError(
            f"{path} holds something other than a saved model, so it is left alone. Choose another folder."
        )


def write_model(
    path: Path, manifest: Manifest, weights: Sequence[Float32s], keras_files: Sequence[bytes], scales: Scales
) -> tuple[Manifest, list[FittedNetwork]]:
    """Save a model, and give what `read_model` would. It is built aside, so a failure leaves an earlier one whole."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as aside:
        new, old = Path(aside, "new"), Path(aside, "old")
        new.mkdir()
        for index, content in enumerate(keras_files):
            (new / _keras_name(index)).write_bytes(content)
        np.savez(new / _WEIGHTS, *weights, allow_pickle=False)
        np.savez(new / _SCALES, allow_pickle=False, **scales.columns)
        files = {file.name: _checksum(file) for file in sorted(new.iterdir())}
        manifest = replace(manifest, series=scales.ids, files=files)
        write_document(new / _MANIFEST, manifest)
        refuse_foreign(path)
        try:
            if path.exists():
                path.rename(old)
            new.rename(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)
    return manifest, _networks(manifest, weights, keras_files, scales)


def read_model(path: Path) -> tuple[Manifest, list[FittedNetwork]]:
    """The manifest, and the network of each member."""
    manifest = _manifest(path)
    unknown = [name for layout in manifest.layouts for name in layout.unknown_names()]
    if unknown := unknown + [name for name in manifest.baseline_weights if name not in BASELINES]:
        raise InputError(f'{path} uses "{unknown[0]}", which came with a newer lstmsweep. Upgrade lstmsweep.')
    keras_names = [_keras_name(index) for index in range(len(manifest.members))]
    for name in dict.fromkeys([_WEIGHTS, *keras_names, *manifest.files]):
        file = path / Path(name).name
        if not file.is_file() or _checksum(file) != manifest.files.get(name):
            raise InputError(f"{file} is missing or damaged. Export the model again.")
    weights = list(_arrays(path / _WEIGHTS).values())
    if [len(each) for each in weights] != [len(manifest.keys)] * len(manifest.layouts):
        raise InputError(f"{path / _MANIFEST} is damaged: it does not match the weights. Export the model again.")
    scales = Scales(manifest.series, _arrays(path / _SCALES) if manifest.series else {})
    return manifest, _networks(manifest, weights, [(path / name).read_bytes() for name in keras_names], scales)


def _networks(
    manifest: Manifest, weights: Sequence[Float32s], keras_files: Sequence[bytes], scales: Scales
) -> list[FittedNetwork]:
    return [
        FittedNetwork(SavedGraph.read(file), layout, manifest.encoding, scales, manifest.keys, rows[None])
        for file, layout, rows in zip(keras_files, manifest.layouts, weights, strict=True)
    ]


def _keras_name(member: int) -> str:
    return f"network-{member}.keras"


def _arrays(path: Path) -> dict[str, Any]:
    with np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _manifest(path: Path) -> Manifest:
    if not (path / _MANIFEST).is_file():
        raise InputError(
            f"{path} is not a saved model: it has no {_MANIFEST}. Save one with `lstmsweep export --model`."
        )
    fields = read_fields(path / _MANIFEST)
    with blaming(path / _MANIFEST):
        manifest = parsed(fields, Manifest)
        return _migrated(manifest) if fields["format"] == 1 else manifest


def _migrated(manifest: Manifest) -> Manifest:
    """A manifest of format 1, with the inputs that its networks were trained on.

    It saved no scales, and fitted them to the data that it forecast. It still does: to it, every series is new.
    Its `ets` tried every form of the model, as `auto_ets` does.
    """
    _check_format_1(manifest)
    season, steps = manifest.calendar.season, manifest.protocol.outputs
    networks = [member.config.network for member in manifest.members]
    layouts = [format_1_layout(_FORMAT_1_SCALINGS[each.scaling], each.window, season, steps) for each in networks]
    weights = {"auto_ets" if name == "ets" else name: each for name, each in manifest.baseline_weights.items()}
    return replace(manifest, layouts=tuple(layouts), baseline_weights=weights)


def _check_format_1(manifest: Manifest) -> None:
    check_protocol(manifest.protocol, manifest.calendar, manifest.calibration)
    check_members(manifest.members)
    shares = [manifest.networks_weight, *manifest.baseline_weights.values()]
    require(min(shares) >= 0 and math.isclose(sum(shares), 1), "the weights do not add up to 1")
    require(bool(manifest.members) == bool(manifest.networks_weight), "the members do not match their weight")
    require(manifest.baseline_weights.keys() <= BASELINES.keys(), "it names an unknown baseline")
    named = {*manifest.regressors, *manifest.past_regressors}
    require({column.regressor for column in manifest.encoding.columns} <= named, "it reads an unknown regressor")
