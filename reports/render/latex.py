"""Tables as LaTeX, for a paper. They need no package."""

from collections.abc import Iterable, Mapping, Sequence

from lstmsweep.storage import Results

from ..m3.published import published_suite_tables, published_tables
from ..tables import scoreboards
from ..tables.rankings import category_leaders, leaderboard
from ..tables.series import named_series
from ..tables.suites import suite_scores
from ..tables.table import Table
from ..wording.answers import answer
from ..wording.suites import suite_verdict
from ..wording.terms import description
from ..wording.text import printable
from ..wording.verdicts import cautions

_TOP = 10
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "−": "-"}
)


def study_latex(results: Results, series: Sequence[int] = ()) -> str:
    tables = [
        named_series(results, series),
        scoreboards.method_scores(results, metrics=()),
        scoreboards.fold_scores(results),
        scoreboards.fixed_comparisons(results),
        scoreboards.category_scores(results),
        scoreboards.step_scores(results),
        *published_tables(results),
        leaderboard(results, _TOP),
        category_leaders(results, top=1, most=scoreboards.MOST_CATEGORIES),
    ]
    opening = f"{results.summary.name}: {description(results)}."
    return latex_document([opening, *answer(results).sentences, *cautions(results)], tables)


def suite_latex(studies: Sequence[Results], overall: Mapping[str, float]) -> str:
    tables = [suite_scores(studies, overall), *published_suite_tables(studies, overall)]
    # A page break keeps each study's tables, which float, with that study.
    parts = [latex_document(suite_verdict(studies, overall), tables), *map(study_latex, studies)]
    return "\n\n\\clearpage\n".join(parts)


def latex_document(sentences: Iterable[str], tables: Iterable[Table]) -> str:
    return "\n\n".join(["\n".join(map(latex_text, sentences)), *(latex_table(each) for each in tables if each)])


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
