"""A saved model's folder: `manifest.json`, a `.keras` file for each member, and every network's weights."""

import hashlib
import math
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from lstmsweep.objectives import BASELINES, Calendar, Calibration, Encoding, Float32s, Member, StudyProtocol
from lstmsweep.search_spaces import InputError

from .documents import blaming, has_keys, parsed, read_fields, write_document
from .format_1_checks import check_members, check_protocol, require

_MANIFEST, _WEIGHTS = "manifest.json", "weights.npz"


@dataclass(frozen=True)
class Manifest:
    description: str
    recipe: int
    protocol: StudyProtocol
    calendar: Calendar
    members: tuple[Member, ...]
    """The median of their forecasts is the networks' forecast."""
    networks_weight: float
    baseline_weights: dict[str, float]
    """Baselines are saved by name, and fitted to the data that is forecast."""
    calibration: Calibration
    regressors: tuple[str, ...]
    past_regressors: tuple[str, ...]
    encoding: Encoding
    keys: tuple[str, ...]
    """What each row of a member's weights was trained on: "all", a category or an id."""
    categories: dict[str, str]
    """Each series' category, where the networks depend on it, for data that does not give it."""
    versions: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each other file of the model."""


def is_model_file(path: Path) -> bool:
    """Whether `path` has the name of one of a model's files, and lies in a model's folder."""
    named = re.fullmatch(r"manifest\.json|weights\.npz|network-\d+\.keras", path.name.lower())
    return bool(named) and has_keys(path.with_name(_MANIFEST), "format", "members", "files")


def refuse_foreign(path: Path) -> None:
    """Raise unless `path` is free, empty, or holds a model of ours and nothing else."""
    if not path.exists():
        return
    try:
        held = list(path.iterdir())
        ours = not held or (all(map(is_model_file, held)) and len(held) <= 1 + len(_manifest(path).files))
    except (InputError, NotADirectoryError):
        ours = False
    if not ours:
        raise InputError(
            f"{path} holds something other than a saved model, so it is left alone. Choose another folder."
        )


def write_model(path: Path, manifest: Manifest, weights: Sequence[Float32s], keras_files: Sequence[bytes]) -> Manifest:
    """The folder is built aside, so a failure leaves an earlier model as it was."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as aside:
        new, old = Path(aside, "new"), Path(aside, "old")
        new.mkdir()
        for index, content in enumerate(keras_files):
            (new / f"network-{index}.keras").write_bytes(content)
        np.savez(new / _WEIGHTS, *weights, allow_pickle=False)
        manifest = replace(manifest, files={file.name: _checksum(file) for file in sorted(new.iterdir())})
        write_document(new / _MANIFEST, manifest)
        refuse_foreign(path)
        try:
            if path.exists():
                path.rename(old)
            new.rename(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)
    return manifest


def read_model(path: Path) -> tuple[Manifest, list[Float32s]]:
    """The manifest, and each member's weights as (keys, weights)."""
    manifest = _manifest(path)
    for name in dict.fromkeys([_WEIGHTS, *manifest.files]):
        file = path / Path(name).name
        if not file.is_file() or _checksum(file) != manifest.files.get(name):
            raise InputError(f"{file} is missing or damaged. Export the model again.")
    with np.load(path / _WEIGHTS, allow_pickle=False) as arrays:
        weights = list(arrays.values())
    if [len(each) for each in weights] != [len(manifest.keys)] * len(manifest.members):
        raise InputError(f"{path / _MANIFEST} is damaged: it does not match the weights. Export the model again.")
    return manifest, weights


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
        if fields["format"] == 1:
            _check_format_1(manifest)
    return manifest


def _check_format_1(manifest: Manifest) -> None:
    check_protocol(manifest.protocol, manifest.calendar, manifest.calibration)
    check_members(manifest.members)
    shares = [manifest.networks_weight, *manifest.baseline_weights.values()]
    require(min(shares) >= 0 and math.isclose(sum(shares), 1), "the weights do not add up to 1")
    require(bool(manifest.members) == bool(manifest.networks_weight), "the members do not match their weight")
    require(manifest.baseline_weights.keys() <= BASELINES.keys(), "it names an unknown baseline")
    named = {*manifest.regressors, *manifest.past_regressors}
    require({column.regressor for column in manifest.encoding.columns} <= named, "it reads an unknown regressor")
