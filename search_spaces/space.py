"""Which configs a study may try."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .config import Config, Network, Value, is_stacked

_RANGE_POINTS = 100
_MOST_EPOCHS_VALUES = 20


@dataclass(frozen=True)
class Range:
    low: int | float
    high: int | float
    log: bool = False

    def __contains__(self, value: Value) -> bool:
        return not isinstance(value, str) and self.low <= value <= self.high

    def spread(self, points: int = _RANGE_POINTS) -> tuple[Value, ...]:
        """Evenly spaced values from `low` to `high`. A finite list lets a study avoid trying a network twice."""
        shares = [point / points for point in range(1, points)]
        low, high = self.low, self.high
        inner = [low * (high / low) ** share if self.log else low + (high - low) * share for share in shares]
        rounded = {round(value) if isinstance(low, int) else float(f"{value:.3g}") for value in inner}
        return tuple(sorted({low, high} | {value for value in rounded if value in self}))


@dataclass(frozen=True)
class Space:
    """Every combination of the values of `dimensions`, or exactly the `listed` configs where there are any."""

    dimensions: dict[str, tuple[Value, ...] | Range]
    listed: tuple[Config, ...] = ()

    @classmethod
    def exactly(cls, configs: list[Config]) -> Space:
        settings = [config.settings for config in configs]
        dimensions = {key: tuple(sorted({each[key] for each in settings})) for key in settings[0]}
        return cls(dict(dimensions), tuple(dict.fromkeys(configs)))

    def __contains__(self, config: Config) -> bool:
        if self.listed:
            return config in self.listed
        varied = self.of_architecture(config.network.architecture)
        return (
            config.network.architecture in self.values["architecture"]
            and config.epochs in self.dimensions["epochs"]
            and all(getattr(config.network, key) in self.dimensions[key] for key in varied)
        )

    @cached_property
    def values(self) -> dict[str, tuple[Any, ...]]:
        """The values to draw from for each setting."""
        return {
            key: each.spread(_MOST_EPOCHS_VALUES if key == "epochs" else _RANGE_POINTS)
            if isinstance(each, Range)
            else each
            for key, each in self.dimensions.items()
        }

    def of_architecture(self, architecture: str) -> dict[str, tuple[Any, ...]]:
        """The values of the settings that tell this architecture's networks apart."""
        unused = {"architecture", "epochs"} | (set() if is_stacked(architecture) else {"depth"})
        return {key: values for key, values in self.values.items() if key not in unused}

    def networks(self, architecture: str) -> Iterator[Network]:
        varied = self.of_architecture(architecture)
        for values in itertools.product(*(each[::-1] for each in varied.values())):
            yield Network(architecture, **dict(zip(varied, values, strict=True)))

    @property
    def network_count(self) -> int:
        return sum(math.prod(map(len, self.of_architecture(name).values())) for name in self.values["architecture"])

    @property
    def config_count(self) -> int:
        return len(self.listed) or self.network_count * len(self.values["epochs"])

    def grid(self) -> Iterator[tuple[Network, tuple[int, ...]]]:
        """Every network with its epochs values. Architectures take turns, so a grid cut short covers them evenly.

        The largest come first, so that no worker is left with a long job while the others stand idle.
        """
        if self.listed:
            for network in dict.fromkeys(config.network for config in self.listed):
                yield network, tuple(sorted(config.epochs for config in self.listed if config.network == network))
        else:
            for network in in_turns(map(self.networks, self.values["architecture"])):
                yield network, self.values["epochs"]

    def without_ranges(self) -> Space:
        """The space for a grid, where a range stands for its two ends and its middle."""
        points = {key: each.spread(2) for key, each in self.dimensions.items() if isinstance(each, Range)}
        return replace(self, dimensions=self.dimensions | points)

    def edges(self, config: Config) -> dict[str, str]:
        """Where `config` lies at an end of a list of three values or more, such as {"units": "largest"}."""
        ends = {}
        for key in ("units", "window", "epochs"):
            values, value = self.values[key], config.settings[key]
            if len(values) > 2 and value in (values[0], values[-1]):
                ends[key] = "smallest" if value == values[0] else "largest"
        return ends


def in_turns[Item](groups: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """The first of each group, then the second of each, and so on."""
    return (item for turn in itertools.zip_longest(*groups) for item in turn if item is not None)
