"""Importing the AI Wellbeing Leaderboard."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from wellbeing.analysis.rebuilding import rebuild_results
from wellbeing.api import building
from wellbeing.errors import UsageError
from wellbeing.importers import futuretbd
from wellbeing.importers.futuretbd_files import INDEX, Clone, find_clone, read_wording
from wellbeing.importers.futuretbd_rows import Reading, read_clone
from wellbeing.importers.report import Report
from wellbeing.tables.declaration import Table
from wellbeing.tables.survey import PUBLISHED
from wellbeing.tables.survey_scoring import FUTURETBD
from wellbeing.vocabulary import Origin
from wellbeing.workspace.database import connect
from wellbeing.workspace.editing import editing
from wellbeing.workspace.opening import StrPath, open_workspace


def import_futuretbd(
    path: StrPath,
    *,
    workspace: StrPath = ".",
    figures_only: bool = False,
    with_text: bool = False,
    build: bool = True,
) -> Report:
    """Import a clone of github.com/sdeture/futureTBD, all of it or nothing, then build.

    `figures_only` keeps the computed figures and no rows. `with_text` keeps the text of turns 1
    and 2. The text of turn 3 is never kept.
    """
    if figures_only and with_text:
        raise UsageError("--figures-only keeps no text, so it can't go with --with-text.")
    clone = find_clone(Path(path).expanduser())
    reading, wording = read_clone(clone, with_text=with_text), read_wording(clone)
    opened = open_workspace(workspace, bringing_data=True)
    figures = _figures(clone, reading) if figures_only else None
    what = f"{len(reading.rows):,} conversations of {len(reading.models):,} models"
    report = _report(clone, reading, with_text=with_text, has_wording=wording is not None)
    with editing(opened) as edit:
        futuretbd.register_instrument(edit, wording)
        if figures is None:
            futuretbd.store_rows(edit, clone, reading)
            report.kept.insert(0, what)
        elif futuretbd.has_rows(edit):
            report.skipped.append(
                "the figures: this workspace has the leaderboard's rows, and goes on computing "
                "from them. For figures without rows, import into a new workspace"
            )
        else:
            futuretbd.store_figures(edit, clone, reading.models, figures)
            report.kept.insert(0, f"the figures computed from {what}, and no rows")
    if build:
        building.build(workspace)
    return report


def _figures(clone: Clone, reading: Reading) -> dict[Table, pa.Table]:
    """Built apart, so that neither the rows nor the workspace's own models touch the other."""
    with TemporaryDirectory() as folder:
        scratch = open_workspace(folder)
        with editing(scratch) as edit:
            futuretbd.register_instrument(edit, None)
            futuretbd.store_rows(edit, clone, reading)
        rebuild_results(scratch)
        with closing(connect(scratch)) as db:
            return {
                result: db.sql(
                    f"SELECT * REPLACE ('{Origin.PUBLISHED}' AS origin) FROM {result.name}"
                ).to_arrow_table()
                for result in PUBLISHED
            }


def _report(clone: Clone, reading: Reading, *, with_text: bool, has_wording: bool) -> Report:
    report = Report(
        FUTURETBD,
        skipped=[
            *(f"{file.name}: {INDEX} does not list it" for file in clone.orphans),
            "the prose of turn 3: its author withdrew it",
        ],
        notes=[
            *(f"{count:,} {note}." for note, count in reading.notes.most_common()),
            "Model names are kept as spelt. Under `standard`, providers that are spelt in several "
            "ways are merged by the table provider_spellings.",
        ],
    )
    if with_text:
        report.kept.append("the text of turns 1 and 2. It has no licence: ask before publishing it")
    else:
        report.skipped.append("the text of turns 1 and 2: it has no licence. --with-text keeps it")
    if has_wording:
        report.kept.append("its wording, for `wellbeing run MODEL --instrument futuretbd`")
    else:
        report.skipped.append(f"its wording: there is none in {clone.wording}")
    return report
