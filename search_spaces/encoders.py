"""What a user's own encoder function is given."""

import itertools
from dataclasses import dataclass

from .config import Network, is_own_encoder
from .space import Space


@dataclass(frozen=True)
class EncoderConfig:
    """The settings of a config that can shape a layer. The others only say how it is trained."""

    architecture: str
    """Where the function is, as "module:function"."""
    units: int
    window: int
    dropout: float

    @classmethod
    def of(cls, network: Network) -> EncoderConfig | None:
        """None for an architecture that is built in."""
        own = is_own_encoder(network.architecture)
        return cls(network.architecture, network.units, network.window, network.dropout) if own else None

    @classmethod
    def all_of(cls, space: Space) -> list[EncoderConfig]:
        """Every one that a study of this space can need, since each architecture is tried at the winner's settings."""
        names = filter(is_own_encoder, space.values["architecture"])
        sizes = (space.values[key] for key in ("units", "window", "dropout"))
        return list(itertools.starmap(cls, itertools.product(names, *sizes)))

    @property
    def key(self) -> str:
        return f"{self.architecture} units={self.units} window={self.window} dropout={self.dropout:g}"
