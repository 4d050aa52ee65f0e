"""Where a user's output may go: never over an input, another output, or a file of a study or a model."""

from collections.abc import Iterable
from pathlib import Path

from lstmsweep.search_spaces import InputError

from .models import is_model_file
from .studies.folder import DATABASE_NAME, is_study_file


def output_file(given: str | Path, inputs: Iterable[object], outputs: Iterable[Path | None] = ()) -> Path:
    """The file to write for the path that a user gave, with `~`, `..` and links followed."""
    path = _real(given)
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {given}: {'it is a folder' if path.is_dir() else 'it is not a plain file'}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {given}: its folder does not exist.")
    if any(_same(path, _real(each)) for each in inputs if isinstance(each, str | Path)):
        raise InputError(f"{given} is one of the inputs, and writing there would lose it. Choose another file.")
    if any(_same(path, each) for each in outputs if each):
        raise InputError(f"{given} is named for two outputs, and one would replace the other. Choose another file.")
    refuse_own_file(given)
    if path.suffix.lower() != Path(given).suffix.lower():
        raise InputError(f"{given} is a link to {path}, whose name is of another format. Choose another file.")
    return path


def refuse_own_file(given: str | Path) -> None:
    """Raise if the path is that of the database, or of a file that a study or a model keeps."""
    path = _real(given)
    for owner, owns in (
        ("the studies' database", path.name.lower().startswith(DATABASE_NAME)),
        ("a file of a study", is_study_file(path)),
        ("a file of a saved model", is_model_file(path)),
    ):
        if owns:
            raise InputError(f"{given} is {owner}, and writing there would lose it. Choose another name.")


def _real(given: str | Path) -> Path:
    try:
        return Path(given).expanduser().resolve()
    except RuntimeError as error:  # A loop of links, or the home of an unknown user.
        raise InputError(f"Cannot follow the path {given}: {error}") from None


def _same(first: Path, second: Path) -> bool:
    return first.samefile(second) if first.exists() and second.exists() else first == second
