"""A private copy of each table of models' rows that no build can make again.

When another program replaces or deletes such a table's file, the copy shows which rows would be
lost, and gives them back. A copy is named after its hash, so it never stands for another version.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path

from wellbeing.store.declaration import Table
from wellbeing.store.descriptor import file_hash
from wellbeing.store.layout import Workspace, backups_of


def backed_up(workspace: Workspace) -> list[Table]:
    return [table for table in workspace.catalog.of_models if table.kind != "result"]


def find_backup(workspace: Workspace, table: Table, content_hash: str) -> Path | None:
    copies = backups_of(workspace.data_file(table))
    return next((path for path in copies if file_hash(path) == content_hash), None)


def draft_backups(workspace: Workspace, draft: Workspace, hashes: Mapping[str, str]) -> None:
    """Earlier copies go in the same commit, so that removed rows are gone from them too."""
    wanted = {
        f"{table.name}-{hashes[table.name][-16:]}.parquet": table
        for table in backed_up(workspace)
        if table.name in hashes
    }
    present = {path.name for path in workspace.backups.glob("*.parquet")}
    draft.backups.mkdir(parents=True, exist_ok=True)
    for name in present - wanted.keys():
        (draft.backups / name).touch()
    for name in wanted.keys() - present:
        holder = draft if draft.data_file(wanted[name]).exists() else workspace
        shutil.copyfile(holder.data_file(wanted[name]), draft.backups / name)
