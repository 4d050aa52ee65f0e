"""Tables as LaTeX, for a paper. They need no package."""

from ..tables.table import Table
from ..wording.text import printable

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "−": "-"}
)


def latex_text(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def latex_table(table: Table) -> str:
    def row(cells: tuple[str, ...]) -> str:
        return " & ".join(map(latex_text, cells)) + r" \\"

    alignment = "".join("r" if column.numeric else "l" for column in table.columns)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(f'{table.title}. {table.note}'.strip())}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        row(tuple(column.heading for column in table.columns)),
        r"\hline",
        *map(row, table.lines),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)
