"""Stored rows are given up only when the user says so."""

import shlex
import shutil

import pytest

import wellbeing
from tests.support.workspaces import cli, rating_rows, store, values
from wellbeing.api.reparsing import reparse
from wellbeing.api.translating import export_review
from wellbeing.errors import WellbeingError
from wellbeing.store.backups import backed_up
from wellbeing.store.editing import editing
from wellbeing.store.layout import backups_of
from wellbeing.store.removal import remove_model
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.studies.catalog import CATALOG
from wellbeing.workspace import open_workspace

FILE = "data/ratings.parquet"
COUNTS = "SELECT model, count(*) FROM ratings GROUP BY ALL ORDER BY ALL"


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """A workspace before and after its second model, whose answers have no text."""
    older = tmp_path_factory.mktemp("older")
    store(older, {RATINGS: rating_rows([[7]], [[1]], model="first")})
    newer = shutil.copytree(older, tmp_path_factory.mktemp("newer") / "workspace")
    store(newer, {RATINGS: rating_rows([[6, 5]], [[2]], model="second", raw_output=None)})
    return older, newer


@pytest.fixture
def folder(versions, tmp_path):
    return shutil.copytree(versions[1], tmp_path / "workspace")


def edit_nothing(folder):
    with editing(open_workspace(folder)):
        pass


def rewrite(folder, query):
    with wellbeing.connect(folder) as db:
        db.execute(f"COPY ({query}) TO '{folder / 'new.parquet'}'")
    (folder / "new.parquet").replace(folder / FILE)


def test_every_table_of_a_model_that_no_build_makes_is_backed_up(folder):
    names = {table.name for table in backed_up(open_workspace(folder))}

    assert names == {table.name for table in CATALOG.stored if "model" in table.column_names}
    assert names >= {"ratings", "conversations", "steering", "runs", "published_figures"}


def test_an_older_file_is_refused_and_the_advice_gets_the_rows_back(versions, folder):
    shutil.copyfile(versions[0] / FILE, folder / FILE)

    refusals = [cli(*command, "-C", folder) for command in (["build"], ["export"], ["reparse"])]

    for refusal in refusals:
        assert (refusal.exit_code, "lose 3 rows of second on i." in refusal.output) == (1, True)
    shutil.copyfile(*shlex.split(refusal.output.splitlines()[0].partition(": cp ")[2]))
    assert values(folder, COUNTS) == [("first", 2), ("second", 3)]
    assert wellbeing.validate(folder)


@pytest.mark.parametrize(
    ("query", "lost"),
    [
        ("SELECT * REPLACE (NULL::VARCHAR AS raw_output) FROM ratings", "2 rows of first"),
        ("SELECT * REPLACE (raw_output || '!' AS raw_output) FROM ratings", "2 rows of first"),
        ("SELECT * REPLACE (4::BIGINT AS rating) FROM ratings", "3 rows of second"),
        (
            "SELECT ratings.* REPLACE (sample_idx + 10 * n AS sample_idx) FROM ratings, "
            "(VALUES (1), (2)) t(n) WHERE model = 'first'",
            "2 rows of first on i, 3 rows of second",
        ),
    ],
    ids=["without text", "other text", "other answers", "more rows but others"],
)
def test_a_file_that_is_no_smaller_may_still_lose_replies(folder, query, lost):
    rewrite(folder, query)

    with pytest.raises(WellbeingError, match=f"would lose {lost} on i\\."):
        edit_nothing(folder)


def test_a_file_that_only_gains_rows_is_taken(folder):
    more = "SELECT * REPLACE (1::BIGINT AS replicate) FROM ratings"
    rewrite(folder, f"FROM ratings UNION ALL {more}")

    edit_nothing(folder)

    assert values(folder, COUNTS) == [("first", 4), ("second", 6)]


@pytest.mark.parametrize("left", [[("first", 2)], []], ids=["replaced", "deleted"])
def test_losses_can_be_accepted(versions, folder, left):
    (folder / FILE).unlink()
    if left:
        shutil.copyfile(versions[0] / FILE, folder / FILE)
    assert "--accept-losses" in cli("build", "-C", folder).output

    assert cli("build", "--accept-losses", "--no-site", "-C", folder).exit_code == 0

    assert values(folder, COUNTS) == left
    assert wellbeing.validate(folder)


def test_a_fresh_clone_has_no_backup_and_refuses_too(versions, folder):
    shutil.rmtree(folder / ".wellbeing")
    shutil.copyfile(versions[0] / FILE, folder / FILE)

    with pytest.raises(WellbeingError, match=r"no backup .* none of second on i"):
        reparse(folder)


def test_checking_out_a_whole_package_works_both_ways(versions, folder):
    for version, models in zip(versions, (1, 2), strict=True):
        shutil.copytree(
            version, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".wellbeing")
        )

        edit_nothing(folder)

        assert len(values(folder, COUNTS)) == models


def test_removed_rows_are_gone_from_the_backup_too(folder):
    remove_model(open_workspace(folder), "first")

    (backup,) = backups_of(folder / FILE)
    assert backup.read_bytes() == (folder / FILE).read_bytes()


@pytest.mark.parametrize(
    "command",
    ["validate", "build", "status", "reparse", "serve", "export", "query 1", "remove m --yes"],
)
@pytest.mark.parametrize("name", ["reslts", "."], ids=["mistyped", "empty"])
def test_only_a_command_that_brings_data_starts_a_workspace(tmp_path, command, name):
    result = cli(*command.split(), "-C", tmp_path / name)

    assert (result.exit_code, "is not a workspace" in result.output) == (1, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "call",
    [
        *(wellbeing.validate, wellbeing.connect, wellbeing.build, wellbeing.export),
        lambda folder: export_review("es", workspace=folder),
    ],
)
def test_python_refuses_a_mistyped_folder_too(tmp_path, call):
    with pytest.raises(WellbeingError, match="no such folder"):
        call(tmp_path / "reslts")
    assert list(tmp_path.iterdir()) == []
