"""What a config is."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

type Value = str | int | float


@dataclass(frozen=True)
class Architecture:
    stacked: bool = False
    """Whether it has `depth` LSTM layers instead of one."""
    bidirectional: bool = False
    layer: str = "LSTM"
    """The name of its recurrent layer in Keras."""
    by_default: bool = True


ARCHITECTURES = {
    "single": Architecture(),
    "stacked": Architecture(stacked=True),
    "bidirectional": Architecture(bidirectional=True),
    "gru": Architecture(layer="GRU", by_default=False),
}
"""Those that are built in. A user's own encoder is named "module:function"."""


def is_own_encoder(name: str) -> bool:
    module, _, function = name.partition(":")
    return all(part.isidentifier() for part in (*module.split("."), function))


def is_stacked(architecture: str) -> bool:
    return not is_own_encoder(architecture) and ARCHITECTURES[architecture].stacked


def architectures_among(names: Iterable[str]) -> list[str]:
    """The names that are of architectures, once each: those that are built in, and then the user's own."""
    names = set(names)
    return [*(name for name in ARCHITECTURES if name in names), *sorted(filter(is_own_encoder, names))]


@dataclass(frozen=True, order=True)
class Network:
    """A config without its epochs. It takes one training run: a run of 24 epochs is scored after 6 and 12 too."""

    architecture: str
    units: int
    window: int
    learning_rate: float = 0.005
    batch_size: int = 64
    dropout: float = 0.0
    depth: int = 2
    loss: str = "smape"
    scaling: str = "window"

    def __post_init__(self) -> None:
        # Only a stack has a depth. Two single LSTMs that differ in nothing else must be equal, and be trained once.
        if not is_stacked(self.architecture):
            object.__setattr__(self, "depth", 1)

    def rebuilt(self, architecture: str, depth: int) -> Network:
        """The same settings in another architecture, with `depth` layers if this network has no stack of its own."""
        return replace(self, architecture=architecture, depth=self.depth if self.depth > 1 else depth)

    def seed(self, study_seed: int, replicate: int = 0) -> int:
        """The seed of one training run. It ignores the architecture, so that architectures meet on equal seeds."""
        return derived_seed(study_seed, replicate, self.units, self.window, self.learning_rate, self.loss)


@dataclass(frozen=True, order=True)
class Config:
    network: Network
    epochs: int

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Config:
        return cls(Network(**{key: value for key, value in settings.items() if key != "epochs"}), settings["epochs"])

    @property
    def settings(self) -> dict[str, Value]:
        """Every field by name, in the order of the leaderboard's columns."""
        fields = asdict(self.network)
        return {key: fields[key] for key in ("architecture", "units", "window")} | {"epochs": self.epochs} | fields

    def __str__(self) -> str:
        network = self.network
        epochs = "1 epoch" if self.epochs == 1 else f"{self.epochs} epochs"
        return f"{network.architecture}, {network.units} units, window {network.window}, {epochs}"


def derived_seed(*parts: Value) -> int:
    """A seed that depends on these values alone, in any process and on any machine."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4])
