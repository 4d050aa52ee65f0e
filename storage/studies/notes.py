"""What a user wrote in the dashboard's notes. It is told from our text, and kept in the study's folder."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ..atomic import write_text
from ..documents import blaming, parsed

_FORMAT_1_NOTE = re.compile(
    r"## Verdict\n\n"
    r"(- (In |The |There is |Deploy |On |Around |This study |After |That score |No trial |Test |\d).*\n)+\n"
    r".*:\n\n    lstmsweep (\S+| (?=\S))+"
    r"(\n\n## Test scores\n\n(\|.*\n)+\nbest_config is the winning config, .*? can judge\.)?"
)
"""The text that we wrote under format 1, which kept no record of it."""


@dataclass
class Notes:
    study: str = ""
    trials: dict[int, str] = field(default_factory=dict)
    """By the trial's number."""

    @classmethod
    def read(cls, path: Path) -> Notes:
        with blaming(path):
            return parsed(json.loads(path.read_bytes()), cls) if path.exists() else cls()

    def write(self, path: Path) -> None:
        if self != Notes.read(path):
            write_text(json.dumps(vars(self), indent=1) + "\n", path)


def users_part(note: str, ours: str | None) -> str:
    """The note without the text that we put there. `ours` is None where there is no record of that."""
    note = note.replace("\r\n", "\n")
    if ours is None:
        return _FORMAT_1_NOTE.sub("", note, count=1).strip()
    if ours in note:
        return note.replace(ours, "", 1).strip()
    our_lines, lines = Counter(filter(None, ours.splitlines())), note.splitlines()
    if 2 * (our_lines & Counter(lines)).total() <= our_lines.total():
        return note.strip()  # They have removed our text, and a line that they share with it, as of a table, is theirs.
    # They have written inside our text, so all that is left without each of our lines is theirs.
    for line in our_lines.elements():
        if line in lines:
            lines.remove(line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
