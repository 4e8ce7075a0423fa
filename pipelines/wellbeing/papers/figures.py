"""Each study's figures, with a panel for each model, as PDF and SVG."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import altair as alt
import vl_convert

from wellbeing.papers.escaping import latex, markdown, one_line
from wellbeing.papers.tables import SHRINK_TO_FIT, file_stem
from wellbeing.presentation.drawing import Draw, on_paper, specification
from wellbeing.presentation.results import Results, group
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Record
from wellbeing.store.transcripts import Label
from wellbeing.studies.catalog import FOLDERS

PANELS = 6
TITLE_WIDTH = 44


@dataclass(frozen=True)
class Drawing:
    name: str
    caption: str
    pdf: bytes
    svg: str

    def as_markdown(self) -> str:
        return f"![{self.name}](figures/{self.name}.svg)\n\n{markdown(self.caption)}\n"

    def as_latex(self) -> str:
        lines = [
            r"\begin{figure}[tbp]",
            r"\centering",
            SHRINK_TO_FIT,
            rf"\includegraphics[scale=0.7]{{figures/{self.name}.pdf}}}}",
            rf"\caption{{{latex(self.caption)}}}",
            rf"\label{{fig:{self.name}}}",
            r"\end{figure}",
        ]
        return "\n".join([*lines, ""])


def figures_of(results: Results, labels: Sequence[Label]) -> Iterator[Drawing]:
    instruments = sorted({label.instrument for label in labels})
    for folder in FOLDERS:
        for name, caption, chart, source in folder.figures:
            is_table = source in results.sizes
            rows = results.rows(source) if is_table else results.in_order(read_sql(source, folder))
            by_label = group(rows, "model", "instrument")
            draw = partial(_side_by_side, getattr(folder.module("charts"), chart))
            for instrument in instruments:
                panels = [
                    by_label[at] for at in labels if at.instrument == instrument and at in by_label
                ]
                stem = file_stem(name, instrument, alone=not instruments[1:])
                for page, start in enumerate(range(0, len(panels), PANELS)):
                    shown = [
                        {**row, "scale": results.scale(row)}
                        for panel in panels[start : start + PANELS]
                        for row in panel
                    ]
                    numbered = f"{stem}-{page + 1}" if page else stem
                    yield _drawn(numbered, f"{caption} Instrument: {instrument}.", draw, shown)


def _side_by_side(draw: Draw, rows: Sequence[Record]) -> alt.TopLevelMixin:
    panels: list[Any] = [
        draw(own).properties(title=_title(own[0]["model"])) for own in group(rows, "model").values()
    ]
    together = alt.concat(*panels, columns=2, spacing=30)
    chart: alt.ConcatChart = together.resolve_scale(color="independent")
    return chart


def _title(model: str) -> alt.TitleParams:
    lines = textwrap.wrap(one_line(model), TITLE_WIDTH)
    return alt.TitleParams(lines, fontSize=12, anchor="start", frame="group")


def _drawn(name: str, caption: str, draw: Draw, rows: Sequence[Record]) -> Drawing:
    chart = on_paper(specification(draw, rows))
    pdf = vl_convert.vegalite_to_pdf(chart, allowed_base_urls=[])
    return Drawing(name, caption, pdf, vl_convert.vegalite_to_svg(chart, allowed_base_urls=[]))
