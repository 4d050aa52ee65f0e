"""The arguments that several commands share, and declared options in the form that Typer reads."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lstmsweep.search_spaces import Option, Options, flag, repeated, switch

from ..options import BudgetOptions

Name = Annotated[str, typer.Argument(help="The study's name.", show_default=False)]
Data = Annotated[
    str, typer.Argument(help="A file, or m3-yearly, m3-quarterly, m3-monthly or m3-other.", show_default=False)
]
Directory = Annotated[Path, typer.Option("--dir", help="The folder that holds the studies.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help=BudgetOptions.declared()["jobs"].help)]
FORMATS = ("text", "markdown", "csv", "latex")
Format = Annotated[str, typer.Option("--format", metavar="|".join(FORMATS), help="How to print the tables.")]

_HEADINGS = ("Options", "Budget", "Search space", "Protocol", "Reading", "Keeping")
"""In the order of the help."""


class PlainFlags(TyperGroup):
    """Typer's help gives a flag the type `<bool>`, as if it took a value."""

    def get_params(self, ctx: Any) -> Any:
        for command in self.commands.values():
            _without_types(command.get_params(ctx))
        return _without_types(super().get_params(ctx))


def _without_types(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


def example(*commands: str) -> str:
    """The end of a command's help. Typer joins lines unless a blank one parts them."""
    return "\n\n".join(f"Example: lstmsweep {command}" for command in commands)


def taking[Command: Callable[..., None]](options: type[Options]) -> Callable[[Command], Command]:
    """Show Typer these options in place of the command's `**options`."""

    def extend(command: Command) -> Command:
        own = [each for each in inspect.signature(command).parameters.values() if each.kind != each.VAR_KEYWORD]
        declared = sorted(options.declared().items(), key=lambda item: _HEADINGS.index(item[1].heading))
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_annotation(name, option))
            for name, option in declared
        ]
        command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        return command

    return extend


def _annotation(name: str, option: Option) -> Any:
    """Typer passes text on as it is, so that the option's own parser gives the same errors as in Python."""
    kind: Any = bool if option.parse is switch else list[str] if option.parse is repeated else str
    shown = typer.Option(flag(name), metavar=option.metavar or None, help=option.help, rich_help_panel=option.heading)
    return Annotated[kind | None, shown]
