"""Putting a report's files together, and into a folder that may hold the author's own."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from wellbeing.errors import WellbeingError
from wellbeing.papers.figures import figures_of
from wellbeing.papers.methods import methods_of
from wellbeing.papers.tables import tables_of
from wellbeing.presentation.results import Results
from wellbeing.store.commit import write_whole
from wellbeing.store.transcripts import Label
from wellbeing.wording import listed

# The hash of each file that a report wrote, which tells it from the author's own and their edits.
RECORD = ".wellbeing-report.json"
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=25mm]{geometry}
\usepackage{graphicx}
\IfFileExists{booktabs.sty}{\usepackage{booktabs}}{%
  \let\toprule\hline \let\midrule\hline \let\bottomrule\hline}
\begin{document}
\sloppy
\section*{Methods}
\input{methods}
"""
_ENDING = "\\bibliographystyle{plain}\n\\bibliography{references}\n\\end{document}\n"


def report_files(results: Results, labels: Sequence[Label]) -> dict[str, bytes]:
    tables, figures = list(tables_of(results.db, labels)), list(figures_of(results, labels))
    methods = methods_of(results, labels, (table.summary for table in tables))
    works = dict.fromkeys(w for part in methods for sentence in part for w in sentence.cites)
    texts = {
        "methods.tex": "\n\n".join("\n".join(s.as_latex() for s in part) for part in methods)
        + "\n",
        "methods.md": "\n\n".join(" ".join(s.as_markdown() for s in part) for part in methods)
        + "\n",
        "references.bib": "\n".join(work.as_bibtex() for work in works),
    }
    for table in tables:
        texts[f"tables/{table.name}.tex"] = table.as_latex()
        texts[f"tables/{table.name}.md"] = table.as_markdown()
    for figure in figures:
        texts[f"figures/{figure.name}.tex"] = figure.as_latex()
        texts[f"figures/{figure.name}.svg"] = figure.svg
    floats = [name.removesuffix(".tex") for name in texts if "/" in name and name.endswith(".tex")]
    # LaTeX holds only a few floats back at a time.
    inputs = (
        f"\\input{{{name}}}\n" + "\\clearpage\n" * (number % 6 == 0 or name == floats[-1])
        for number, name in enumerate(floats, 1)
    )
    texts["report.tex"] = _PREAMBLE + "".join(inputs) + _ENDING
    texts["report.md"] = "\n".join(
        [
            *("## Methods\n", texts["methods.md"], "## Results\n"),
            *(table.as_markdown() for table in tables),
            *(figure.as_markdown() for figure in figures),
            *("## References\n", *(work.as_markdown() for work in works), ""),
        ]
    )
    drawn = {f"figures/{figure.name}.pdf": figure.pdf for figure in figures}
    return {name: text.encode() for name, text in texts.items()} | drawn


def write_report(folder: Path, files: Mapping[str, bytes]) -> None:
    """Files of an earlier report are replaced or removed, unless they have been edited."""
    ours = _unchanged(folder)
    if in_the_way := [name for name in files if (folder / name).exists() and name not in ours]:
        raise WellbeingError(
            f"{folder} holds files that a report did not write, or that were edited since: "
            f"{listed(in_the_way)}. Move them, or give -o another folder. Nothing was written."
        )
    hashes = {name: _hash(content) for name, content in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    # Both versions count as ours until all are written, so that an interruption blocks nothing.
    _record(folder, [*ours.items(), *hashes.items()])
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write_whole(folder / name, content)
    for name in ours.keys() - files.keys():
        (folder / name).unlink()
    _record(folder, list(hashes.items()))


def _unchanged(folder: Path) -> dict[str, str]:
    try:
        recorded = {(name, digest) for name, digest in json.loads((folder / RECORD).read_bytes())}
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    # Only what lies in the folder is looked at, whatever the record names.
    present = (path for part in ("", "tables", "figures") for path in (folder / part).glob("*.*"))
    names = {name for name, _ in recorded} & {p.relative_to(folder).as_posix() for p in present}
    return dict(recorded & {(name, _hash((folder / name).read_bytes())) for name in names})


def _record(folder: Path, hashes: Sequence[tuple[str, str]]) -> None:
    write_whole(folder / RECORD, json.dumps(hashes).encode())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
