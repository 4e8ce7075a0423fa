"""Importing the AI Wellbeing Leaderboard. Its figures alone need a build, so it lies up here."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from wellbeing.importers.futuretbd import storing
from wellbeing.importers.futuretbd.files import INDEX, Clone, find_clone, read_wording
from wellbeing.importers.futuretbd.rows import Reading, read_clone
from wellbeing.importers.report import Report
from wellbeing.results.building import rebuild_results
from wellbeing.store.database import reading
from wellbeing.store.declaration import Table
from wellbeing.store.editing import editing
from wellbeing.studies.catalog import FOLDERS
from wellbeing.studies.survey.tables import FUTURETBD
from wellbeing.wording import counted
from wellbeing.workspace import StrPath, locate_workspace, open_workspace


def bring_leaderboard(
    path: Path, workspace: StrPath, *, figures_only: bool, with_text: bool, replace: bool
) -> Report:
    clone = find_clone(path)
    with_text = with_text or (not (replace or figures_only) and _holds_text(workspace))
    found, wording = read_clone(clone, with_text=with_text), read_wording(clone)
    opened = open_workspace(workspace, bringing_data=True)
    figures = _figures(clone, found) if figures_only else None
    what = f"{counted(len(found.rows), 'conversation')} of {counted(len(found.models), 'model')}"
    report = _report(clone, found, with_text=with_text, has_wording=wording is not None)
    with editing(opened) as edit:
        storing.register_instrument(edit, wording)
        if figures is None:
            if not replace:
                storing.refuse_losses(edit, found)
            storing.store_rows(edit, clone, found)
            report.kept.insert(0, what)
        elif storing.has_rows(edit):
            report.skipped.append(
                "the figures: this workspace has the leaderboard's rows, and goes on computing "
                "from them. For figures without rows, import into a new workspace"
            )
        else:
            storing.store_figures(edit, clone, found.models, figures)
            report.kept.insert(0, f"ai-wellbeing's figures from {what}, and no rows")
    return report


def _holds_text(workspace: StrPath) -> bool:
    if not locate_workspace(workspace).descriptor.exists():
        return False
    with reading(open_workspace(workspace)) as db:
        return storing.has_text(db)


def _figures(clone: Clone, found: Reading) -> dict[Table, pa.Table]:
    """Built apart, so that neither the rows nor the workspace's own models touch the other."""
    with TemporaryDirectory() as folder:
        scratch = open_workspace(folder, bringing_data=True)
        with editing(scratch) as edit:
            storing.register_instrument(edit, None)
            storing.store_rows(edit, clone, found)
        rebuild_results(scratch, FOLDERS)
        with reading(scratch) as db:
            return {result: db.table(result.name).to_arrow_table() for result in storing.RESULTS}


def _report(clone: Clone, found: Reading, *, with_text: bool, has_wording: bool) -> Report:
    report = Report(
        FUTURETBD,
        skipped=[
            *(f"{file.name}: {INDEX} does not list it" for file in clone.orphans),
            "the prose of turn 3: its author withdrew it",
        ],
        notes=[
            *found.notes,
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
