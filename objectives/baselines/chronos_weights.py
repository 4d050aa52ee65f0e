"""Where the weights of Chronos-2 come from: the Hugging Face hub, or a folder. Nothing else downloads anything."""

import hashlib
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from lstmsweep.search_spaces import InputError

REPOSITORY = "amazon/chronos-2"
CONFIG_FILE, WEIGHTS_FILE = "config.json", "model.safetensors"
"""The only files that are fetched or read. Neither can hold code."""
_LONGEST_WAIT_SECONDS = 86_400
"""Behind a slow mirror, users set the hub's timeout to years. Its HTTP library overflows on more than 24 days."""


@dataclass(frozen=True)
class ChronosWeights:
    sha256: str
    """Of the two files, end to end. It tells the same weights wherever they lie."""
    revision: str | None = None
    """The commit on the hub, if they came from there."""
    folder: str | None = None

    @classmethod
    def find(cls, folder: str | Path | None = None) -> ChronosWeights:
        """Those in the folder, or else the hub's newest."""
        path = _located(folder, "main")
        return cls(_checksum(path), folder=str(path)) if folder else cls(_checksum(path), revision=path.name)

    def at(self, folder: str | Path | None) -> ChronosWeights:
        """The same weights, to be read from this folder if one is given. It raises early if there are none."""
        path = _located(folder or self.folder, self.revision)
        return replace(self, folder=str(path)) if folder else self

    def path(self) -> Path:
        """The folder that holds exactly these weights. They are fetched if they are not on this machine yet."""
        path = _located(self.folder, self.revision)
        if _checksum(path) != self.sha256:
            wanted = f"revision {self.revision} of {REPOSITORY}" if self.revision else "them"
            raise InputError(
                f"The weights in {path} are not those that the study was run with. Name a folder that holds {wanted} "
                "with --chronos-folder."
            )
        return path


def _located(folder: str | Path | None, revision: str | None) -> Path:
    if not find_spec("chronos"):
        raise InputError('chronos needs the "pretrained" extra. In a checkout, run: pip install ".[pretrained]"')
    path = Path(folder).expanduser().resolve() if folder else _downloaded(revision)
    for name in (CONFIG_FILE, WEIGHTS_FILE):
        if not (path / name).is_file():
            raise InputError(
                f"{path} has no {name}. Give --chronos-folder a folder with {CONFIG_FILE} and {WEIGHTS_FILE} of "
                f"{REPOSITORY}. Weights in other formats are not read, since they can hold code."
            )
    return path


def _downloaded(revision: str | None) -> Path:
    """The hub's client keeps each commit in a folder of that name, and asks for nothing that it has already."""
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_SECONDS)
    try:
        path = Path(hf_hub_download(REPOSITORY, CONFIG_FILE, revision=revision)).parent
        hf_hub_download(REPOSITORY, WEIGHTS_FILE, revision=path.name)
    except Exception as error:  # Besides its own errors, it lets those of its HTTP library through.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise InputError(
            f"Cannot get {REPOSITORY} from the Hugging Face hub ({cause}). Without a connection, copy its "
            f"{CONFIG_FILE} and {WEIGHTS_FILE} to a folder, and name that with --chronos-folder."
        ) from error
    return path


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256((folder / CONFIG_FILE).read_bytes())
    with (folder / WEIGHTS_FILE).open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()
