"""The data package as the site offers it."""

import shutil
from pathlib import Path

from wellbeing.tables.catalog import TABLES
from wellbeing.tables.declaration import Table
from wellbeing.workspace.descriptor import read_descriptor, recorded_hashes
from wellbeing.workspace.editing import editing
from wellbeing.workspace.layout import Workspace

VIEWS_HEADER = """\
-- Makes every table of the package a view. To read from another folder, or from the site, first:
--     SET VARIABLE package = 'https://example.org/wellbeing';
SET VARIABLE package = coalesce(getvariable('package'), '.');
"""


def publish_package(workspace: Workspace, folder: Path, *, transcripts: bool) -> Workspace:
    """Copy the package into a folder. Without transcripts the copy is a valid package too."""
    copy = Workspace(folder)
    shutil.copyfile(workspace.descriptor, copy.descriptor)
    for table in listed_tables(workspace):
        for place in (Workspace.data_file, Workspace.schema_file):
            place(copy, table).parent.mkdir(exist_ok=True)
            shutil.copyfile(place(workspace, table), place(copy, table))
    if not transcripts:
        _blank_transcripts(copy)
    views = (
        f"CREATE OR REPLACE VIEW {table.name} AS "
        f"FROM read_parquet(getvariable('package') || '/data/{table.name}.parquet');\n"
        for table in listed_tables(copy)
    )
    (folder / "views.sql").write_text(VIEWS_HEADER + "".join(views), encoding="utf-8")
    return copy


def listed_tables(package: Workspace) -> list[Table]:
    return [TABLES[name] for name in recorded_hashes(read_descriptor(package))]


def _blank_transcripts(package: Workspace) -> None:
    with editing(package) as edit:
        for table in listed_tables(package):
            if blanks := [f'NULL AS "{c.name}"' for c in table.columns if c.is_transcript]:
                edit.replace(table, f"SELECT * REPLACE ({', '.join(blanks)}) FROM {table.name}")
    shutil.rmtree(package.private)
