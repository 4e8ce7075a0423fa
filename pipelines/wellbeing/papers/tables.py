"""Each study's summaries, with a row or several for each model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wellbeing.papers.escaping import latex, markdown
from wellbeing.presentation.markup import slug
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Database, records
from wellbeing.store.transcripts import Label
from wellbeing.studies.catalog import FOLDERS
from wellbeing.study_folder import Summary

# A float can't break across pages, so a longer table goes on in another.
LINES_PER_FLOAT = 42
# A column with a longer cell is set as a paragraph.
LONGEST_LINE = 48
# Opens a box that shrinks only if it is wider than the text.
SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_FIGURES = re.compile(r"[-+]?\d[\d.,%/ to-]*|")


@dataclass(frozen=True)
class Table:
    name: str
    summary: Summary
    caption: str
    header: list[str]
    rows: list[list[str]]

    def as_markdown(self) -> str:
        rule = ["---:" if self._is_numeric(at) else "---" for at in range(len(self.header))]
        rows = [list(map(markdown, row)) for row in (self.header, *self.rows)]
        lines = (f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))
        return f"{markdown(self.caption)}\n\n" + "\n".join(lines) + "\n"

    def as_latex(self) -> str:
        return "\n".join(self._float(rows, first=not at) for at, rows in enumerate(self._pages()))

    def _float(self, rows: Sequence[Sequence[str]], *, first: bool) -> str:
        columns = "".join(map(self._alignment, range(len(self.header))))
        header, *body = (" & ".join(map(latex, row)) + r" \\" for row in (self.header, *rows))
        caption = latex(self.caption if first else f"{self.caption} Continued.")
        label = [rf"\label{{tab:{self.name}}}"] if first else []
        lines = [
            *(r"\begin{table}[tbp]", r"\centering\small", rf"\caption{{{caption}}}", *label),
            SHRINK_TO_FIT,
            *(rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *body),
            *(r"\bottomrule", r"\end{tabular}}", r"\end{table}", ""),
        ]
        return "\n".join(lines)

    def _pages(self) -> Iterator[list[list[str]]]:
        page: list[list[str]] = []
        used = 0
        for row in self.rows:
            lines = 1 + max(map(len, row)) // (LONGEST_LINE + 1)
            if page and used + lines > LINES_PER_FLOAT:
                yield page
                page, used = [], 0
            page.append(row)
            used += lines
        yield page

    def _alignment(self, at: int) -> str:
        if any(len(row[at]) > LONGEST_LINE and " " in row[at] for row in self.rows):
            return r"p{0.55\linewidth}"
        return "r" if self._is_numeric(at) else "l"

    def _is_numeric(self, at: int) -> bool:
        return at > 0 and all(_FIGURES.fullmatch(row[at]) for row in self.rows)


def tables_of(db: Database, labels: Sequence[Label]) -> Iterator[Table]:
    """Instruments are never mixed in one table, since their figures can't be compared."""
    instruments = records(
        db,
        "FROM instruments WHERE instrument IN ? ORDER BY instrument",
        [[label.instrument for label in labels]],
    )
    for folder in FOLDERS:
        for summary in folder.summaries:
            query = read_sql(f"printed_{summary.name}", folder)
            for described in instruments:
                name = described["instrument"]
                rows = [
                    {"model": label.model, **row}
                    for label in labels
                    if label.instrument == name
                    for row in records(db, query, label._asdict())
                ]
                if rows:
                    title = summary.title.format(**described)
                    kept = [
                        column for column in rows[0] if any(r[column] is not None for r in rows)
                    ]
                    yield Table(
                        file_stem(summary.name, name, alone=not instruments[1:]),
                        summary,
                        f"{title}{'' if title.endswith('?') else '.'} Instrument: {name}.",
                        [column[0].upper() + column[1:] for column in kept],
                        [["" if row[c] is None else str(row[c]) for c in kept] for row in rows],
                    )


def file_stem(name: str, instrument: str, *, alone: bool) -> str:
    """LaTeX takes only plain characters in a file's name or a label."""
    plain = re.fullmatch("[a-z0-9-]+", instrument)
    suffix = "" if alone else f"-{instrument if plain else slug(instrument)}"
    return name.replace("_", "-") + suffix
