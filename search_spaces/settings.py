"""The values that each field of a config accepts."""

from collections.abc import Collection
from dataclasses import dataclass

from .config import ARCHITECTURES, Value, architectures_among, is_own_encoder
from .errors import InputError, one_of
from .metrics import METRICS
from .scalings import SCALINGS


@dataclass(frozen=True)
class Names:
    valid: tuple[str, ...]

    def parse(self, key: str, value: object) -> Value:
        return one_of(self.valid, value, key)

    def in_order(self, values: Collection[Value]) -> tuple[Value, ...]:
        return tuple(name for name in self.valid if name in values)


@dataclass(frozen=True)
class Architectures(Names):
    """The names that are built in, and any "module:function". Nothing is imported to check that one."""

    def parse(self, key: str, value: object) -> Value:
        name = str(value).strip()
        if is_own_encoder(name) and ".py:" in name:
            raise InputError(f'Name the module and not its file: "{name.replace(".py:", ":")}".')
        return name if is_own_encoder(name) else one_of((*self.valid, "module:function"), value, key)

    def in_order(self, values: Collection[Value]) -> tuple[Value, ...]:
        return tuple(architectures_among(map(str, values)))


@dataclass(frozen=True)
class Numbers:
    low: float
    high: float
    whole: bool = True
    log: bool = True
    """Whether ratios matter more than differences, as they do for units: 8 to 16 is as big a step as 64 to 128."""

    def parse(self, key: str, value: object) -> int | float:
        try:
            number = float(str(value))
        except ValueError:
            number = float("nan")
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(f'"{value}" is not valid for {key}. Give {kind} from {self.low:,} to {self.high:,}.')
        return int(number) if self.whole else number

    def in_order(self, values: Collection[Value]) -> tuple[Value, ...]:
        return tuple(sorted(values))


SETTINGS: dict[str, Names | Numbers] = {
    "architecture": Architectures(tuple(ARCHITECTURES)),
    "units": Numbers(1, 1024),
    "window": Numbers(1, 5000),
    "epochs": Numbers(1, 10_000),
    "learning_rate": Numbers(1e-6, 10, whole=False),
    "batch_size": Numbers(1, 4096),
    "dropout": Numbers(0, 0.9, whole=False, log=False),
    "depth": Numbers(1, 8, log=False),
    "loss": Names(tuple(METRICS)),
    "scaling": Names(tuple(SCALINGS)),
}
