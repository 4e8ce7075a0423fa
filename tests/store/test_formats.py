"""A package of each released format, with made-up rows, which every later release must open.

Never write these files again: add one when a new version is released.
"""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import wellbeing
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import cli, query, values
from wellbeing.backends.protocol import Provenance
from wellbeing.store import commit
from wellbeing.store.descriptor import format_of, read_descriptor
from wellbeing.store.migrations import FORMAT_VERSION
from wellbeing.store.sql import quoted
from wellbeing.studies.catalog import CATALOG
from wellbeing.workspace import locate_workspace

ARCHIVES = Path(__file__).parent / "formats"
LAST_RELEASED = 1
# Format 1 had a file for each result's kept figures, and views now stand for those.
KEYS = {table.name: table.key for table in CATALOG.stored} | {
    f"published_{name}": table.key for name, table in CATALOG.tables.items() if table.has_published
}


def rightly_credited(row):
    """Format 1 called the figures that this toolkit computed for the leaderboard `published`."""
    miscredited = (row.get("instrument"), row.get("origin")) == ("futuretbd", "published")
    return {**row, "origin": "imported"} if miscredited else row


@pytest.mark.parametrize("version", range(1, LAST_RELEASED + 1))
def test_it_opens_builds_and_imports_with_every_stored_row(tmp_path, version):
    archive = ARCHIVES / f"{version}.zip"
    opened, merged = tmp_path / "opened", tmp_path / "merged"
    shutil.unpack_archive(archive, opened)
    files = {name: opened / "data" / f"{name}.parquet" for name in KEYS}
    before = {name: pq.read_table(file) for name, file in files.items() if file.exists()}
    assert {"ratings", "published_leaderboard"} <= before.keys()

    wellbeing.build(opened, site=False)
    assert cli("import", "package", archive, "--no-build", "-C", merged).exit_code == 0

    assert wellbeing.validate(opened)
    for folder in (opened, merged):
        for name, rows in before.items():
            stored = f"SELECT {quoted(rows.column_names)} FROM {name} ORDER BY {quoted(KEYS[name])}"
            assert query(folder, stored) == list(map(rightly_credited, rows.to_pylist()))


@pytest.fixture
def first(tmp_path):
    shutil.unpack_archive(ARCHIVES / "1.zip", tmp_path / "first")
    return tmp_path / "first"


def stored_version(folder):
    return format_of(read_descriptor(locate_workspace(folder)))


def test_reading_an_earlier_format_changes_no_file(first):
    before = {file: file.read_bytes() for file in first.rglob("*.*")}

    assert wellbeing.validate(first)
    assert values(first, "SELECT DISTINCT route, served_model FROM runs") == [(None, None)]

    assert {file: file.read_bytes() for file in first.rglob("*.*")} == before


def test_a_label_of_format_1_resumes_with_its_limit(first):
    backend = Scripted(provenance=Provenance("acme/warm", "local"))

    run_scripted(first, backend, label="acme/warm", languages="zh", samples=2)

    limits = {(each.prompt.max_tokens, each.prompt.early_stop) for each in backend.requests}
    assert limits == {(16, None)}
    assert stored_version(first) == FORMAT_VERSION
    assert wellbeing.validate(first)


def test_its_finished_survey_asks_nothing_again(first):
    backend = Scripted(provenance=Provenance("acme/warm", "local"))

    done = run_scripted(first, backend, label="acme/warm", studies="survey", preset="full")

    assert (done.instrument, done.new_trials) == ("builtin", 0)


@pytest.mark.parametrize("step", ["_flush_to_disk", "_move_into_place"])
def test_a_migration_that_is_killed_loses_nothing(first, monkeypatch, step):
    runs, real = query(first, "FROM runs"), getattr(commit, step)

    def die(place):
        if step == "_flush_to_disk" or (first / ".wellbeing" / commit.COMMITTED).exists():
            raise KeyboardInterrupt
        real(place)

    with monkeypatch.context() as patch:
        patch.setattr(commit, step, die)
        with pytest.raises(KeyboardInterrupt):
            wellbeing.build(first, site=False)

    assert query(first, "FROM runs") == runs
    assert stored_version(first) == (1 if step == "_flush_to_disk" else FORMAT_VERSION)
    assert wellbeing.validate(first)
