"""The data package as the site offers it."""

import shutil
import zipfile
from pathlib import Path

from wellbeing.results.views import definitions
from wellbeing.site.text_settings import TextSettings
from wellbeing.site.withholding import TextReport, withhold_text
from wellbeing.store.declaration import Table
from wellbeing.store.descriptor import copy_package, read_descriptor, recorded_hashes
from wellbeing.store.layout import Workspace
from wellbeing.store.sql import no_rows
from wellbeing.studies.catalog import FOLDERS

ZIP = "package.zip"
VIEWS_HEADER = """\
-- Makes every table of the package a view. To read from another folder, or from the site, first:
--     SET VARIABLE package = 'https://example.org/wellbeing';
SET VARIABLE package = coalesce(getvariable('package'), '.');
"""


def publish_package(
    workspace: Workspace, folder: Path, allowed: TextSettings
) -> tuple[Workspace, TextReport]:
    """Copy the package into a folder. All that is published is made from such a copy."""
    copy = copy_package(workspace, folder)
    text, listed = withhold_text(copy, allowed), listed_tables(copy)
    script = VIEWS_HEADER
    for table in copy.catalog.tables.values():
        file = f"read_parquet(getvariable('package') || '/data/{table}.parquet')"
        rows = file if table in listed else no_rows(table)
        script += f"CREATE OR REPLACE VIEW {table} AS FROM {rows};\n"
    script += f"\n{definitions(FOLDERS, portable=True)}"
    (folder / "views.sql").write_text(script, encoding="utf-8")
    return copy, text


def write_zip(folder: Path, path: Path) -> None:
    """Without dates, so that the same package gives the same file."""
    files = sorted(file for file in folder.rglob("[!.]*") if file.is_file())
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            entry.file_size, entry.external_attr = file.stat().st_size, 0o644 << 16
            # Parquet is compressed already.
            if file.suffix != ".parquet":
                entry.compress_type = zipfile.ZIP_DEFLATED
            with file.open("rb") as content, archive.open(entry, "w") as packed:
                shutil.copyfileobj(content, packed)


def listed_tables(package: Workspace) -> list[Table]:
    return [package.catalog.tables[name] for name in recorded_hashes(read_descriptor(package))]


def headline_table(package: Workspace) -> str:
    """The table that examples open first."""
    listed = recorded_hashes(read_descriptor(package))
    return next((f.headline for f in FOLDERS if f.headline and f.headline in listed), "models")
