"""What `compare` and `score` print."""

from ..tables.comparing import Compared, Scored
from ..wording.text import markdown_text, printable
from .latex import latex_document
from .markdown import markdown_table
from .terminal import Screen


def print_scorecard(found: Compared | Scored, form: str) -> None:
    """`form` is "text", "markdown" or "latex"."""
    tables = [table for table in found.tables if table]
    if form == "markdown":
        print(
            "\n".join(f"- {markdown_text(each)}" for each in found.sentences), *map(markdown_table, tables), sep="\n\n"
        )
    elif form == "latex":
        print(latex_document(found.sentences, tables))
    else:
        screen = Screen()
        screen.sentences("Answer", map(printable, found.sentences))
        for table in tables:
            screen.table(table)
