"""Importing the AI Wellbeing Leaderboard."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from wellbeing.analysis.rebuilding import rebuild_results
from wellbeing.errors import UsageError
from wellbeing.importers import futuretbd
from wellbeing.importers.futuretbd_files import INDEX, Clone, find_clone, read_wording
from wellbeing.importers.futuretbd_rows import Reading, read_clone
from wellbeing.tables.declaration import Table
from wellbeing.tables.survey import PUBLISHED
from wellbeing.vocabulary import Origin
from wellbeing.workspace.database import connect
from wellbeing.workspace.editing import editing
from wellbeing.workspace.opening import StrPath, open_workspace


@dataclass(frozen=True)
class LeaderboardImport:
    """What was read, and in `report` what was kept or skipped and why."""

    models: int
    conversations: int
    report: tuple[str, ...]


def import_futuretbd(
    path: StrPath, workspace: StrPath = ".", *, figures_only: bool = False, with_text: bool = False
) -> LeaderboardImport:
    """Import a clone of github.com/sdeture/futureTBD, all of it or nothing. Nothing is built.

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
    with editing(opened) as edit:
        futuretbd.register_instrument(edit, wording)
        if figures is None:
            futuretbd.store_rows(edit, clone, reading)
            kept = f"Kept {what}."
        elif futuretbd.has_rows(edit):
            kept = (
                "Kept no figures: this workspace has the leaderboard's rows, and goes on "
                "computing from them. For figures without rows, import into a new workspace."
            )
        else:
            futuretbd.store_figures(edit, clone, reading.models, figures)
            kept = f"Kept the figures computed from {what}, and no rows."
    notes = (f"  {count:,} {note}." for note, count in reading.notes.most_common())
    report = (kept, *notes, *_left_out(clone, with_text, has_wording=wording is not None))
    return LeaderboardImport(len(reading.models), len(reading.rows), report)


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


def _left_out(clone: Clone, with_text: bool, *, has_wording: bool) -> list[str]:
    return [
        "Model names are kept as spelt. Under `standard`, providers that are spelt in several "
        "ways are merged by the table provider_spellings.",
        *(f"Skipped {file.name}: {INDEX} does not list it." for file in clone.orphans),
        "Skipped the prose of turn 3, which its author withdrew.",
        "Kept the text of turns 1 and 2. It has no licence: ask before you publish it."
        if with_text
        else "Skipped the text of turns 1 and 2, which has no licence. --with-text keeps it.",
        "Registered its wording: run a new model with `--study survey --instrument futuretbd`."
        if has_wording
        else f"Found no wording in {clone.wording}, so none was registered for new runs.",
    ]
