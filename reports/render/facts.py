"""What `check` prints."""

from collections.abc import Sequence

from ..wording.text import printable


def print_facts(facts: Sequence[tuple[str, str]]) -> None:
    width = max(len(heading) for heading, _ in facts)
    for heading, text in facts:
        print(printable(f"{heading:{width}}  {text}"))
