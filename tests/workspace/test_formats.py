"""A package of each format version, with made-up rows, which every later release must open.

Never write these files again: add one for each new version.
"""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import wellbeing
from tests.support.workspaces import cli, query
from wellbeing.analysis.catalog import STORED_TABLES
from wellbeing.workspace.database import quoted
from wellbeing.workspace.descriptor import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_it_opens_builds_and_imports_with_every_stored_row(tmp_path, version):
    archive = Path(__file__).parent / "formats" / f"{version}.zip"
    opened, merged = tmp_path / "opened", tmp_path / "merged"
    shutil.unpack_archive(archive, opened)
    files = {table: opened / "data" / f"{table.name}.parquet" for table in STORED_TABLES}
    before = {table: pq.read_table(file) for table, file in files.items() if file.exists()}

    wellbeing.build(opened, site=False)
    assert cli("import", "package", archive, "--no-build", "-C", merged).exit_code == 0

    assert wellbeing.validate(opened)
    for folder in (opened, merged):
        for table, rows in before.items():
            stored = f"SELECT {quoted(rows.column_names)} FROM {table.name}"
            assert query(folder, stored) == rows.to_pylist()
