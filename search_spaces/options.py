"""How an option is declared. One declaration serves the command line, the Python API and the repeat command.

An option is a field of an `Options` dataclass:

    step: int | None = option("Protocol", "N", "The distance between origins.", Numbers(1, 1000).parse)

It is then `--step N` on the command line and `step=` in Python, and both are checked by the same parser.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from .errors import InputError, one_of

type Parser = Callable[[str, Any], Any]
"""From an option's flag and the value given to the value used. It raises `InputError`, and accepts its own results."""


def text(flag: str, given: object) -> str:
    return str(given)


def as_given(flag: str, given: object) -> object:
    """For a value that only the step that uses it can check."""
    return given


def switch(flag: str, given: object) -> bool:
    """An option without a value."""
    return bool(given)


def repeated(flag: str, given: object) -> tuple[str, ...]:
    """One text or several. The command line repeats such an option, because its values may hold commas."""
    return tuple(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else (str(given),)


def comma_list(flag: str, given: object) -> tuple[str, ...]:
    """Several texts, or one with commas between them."""
    if isinstance(given, str):
        return tuple(part.strip() for part in given.split(",") if part.strip())
    return repeated(flag, given)


def choice(valid: Collection[str]) -> Parser:
    return lambda flag, given: one_of(valid, given, flag)


@dataclass(frozen=True)
class Option:
    heading: str
    """What it is listed under in a command's help."""
    metavar: str
    help: str
    parse: Parser

    def words(self, flag: str, value: Any) -> list[str]:
        """The words that give this value on a command line."""
        if self.parse is switch:
            return [flag]
        if self.parse is repeated:
            return [word for each in value for word in (flag, each)]
        unspellable = isinstance(value, Mapping) or callable(value)
        return [flag, self.metavar if unspellable else ",".join(repeated(flag, value))]


def option(heading: str, metavar: str, help: str, parse: Parser = text) -> Any:
    """Declare a field as an option. One that is not given is empty, False or None, according to its parser."""
    default = () if parse in (repeated, comma_list) else False if parse is switch else None
    return field(default=default, metadata={"option": Option(heading, metavar, help, parse)})


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Options:
    """A set of options. Every value is checked and converted when the set is made."""

    def __post_init__(self) -> None:
        declared = self.declared()
        for name, value in self.given().items():
            object.__setattr__(self, name, declared[name].parse(flag(name), value))

    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls)}

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        """From a call's keyword arguments, where None stands for an option that is not given."""
        declared = cls.declared()
        if unknown := sorted(given.keys() - declared.keys()):
            raise InputError(f'"{unknown[0]}" is not an option here. Choose from: {", ".join(declared)}.')
        return cls(**{name: value for name, value in given.items() if value is not None})

    def given(self) -> dict[str, Any]:
        values = ((each.name, getattr(self, each.name), each.default) for each in fields(self))
        return {name: value for name, value, default in values if value is not default}

    def words(self, without: Collection[str] = ()) -> Iterator[str]:
        """The given options as a command line spells them."""
        declared = self.declared()
        for name, value in self.given().items():
            if name not in without:
                yield from declared[name].words(flag(name), value)
