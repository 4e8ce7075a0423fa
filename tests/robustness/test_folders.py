"""Workspaces that are damaged, read-only or oddly named."""

import os
import shutil
import subprocess

import pyarrow.parquet as pq
import pytest

from tests.support.scripted import run_scripted
from tests.support.workspaces import COMMAND, cli, query

# Root may write anywhere, unless it gives that right up.
AS_A_USER = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    run_scripted(folder, languages="en")
    assert cli("build", "--no-site", "-C", folder).exit_code == 0
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "workspace")


def contents(folder):
    public = (path for path in folder.rglob("*") if ".wellbeing" not in path.parts)
    return {path: path.read_bytes() for path in public if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        ["status"],
        ["query", "FROM ratings"],
        ["validate"],
        ["build"],
        ["reparse"],
        ["export"],
        ["remove", "scripted", "--yes"],
        ["run", "scripted", "--dry-run"],
    ],
    ids=lambda command: command[0],
)
def test_damage_inside_a_file_is_named_by_every_command(folder, command):
    file = folder / "data/ratings.parquet"
    content = file.read_bytes()
    footer = pq.read_metadata(file).serialized_size + 8
    file.write_bytes(content[:4] + b"\xff" * (len(content) - footer - 4) + content[-footer:])
    before = contents(folder)

    result = cli(*command, "-C", folder)

    assert result.exit_code == 1
    assert "ratings.parquet is damaged" in result.output
    assert contents(folder) == before


@pytest.mark.parametrize("command", ["status", "build"])
def test_a_damaged_part_of_the_journal_is_named(folder, command):
    part = folder / ".wellbeing/journal/ratings/part.parquet"
    part.parent.mkdir(parents=True, exist_ok=True)
    part.write_bytes(b"PAR1 and no more")

    result = cli(command, "-C", folder)

    assert (result.exit_code, "part.parquet" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("command", "status"),
    [(["validate"], 0), (["query", "FROM gaps"], 0), (["build"], 1), (["run", "m"], 1)],
)
def test_a_read_only_workspace_can_be_read_and_refuses_changes(folder, command, status):
    before = contents(folder)
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)

    arguments = *AS_A_USER, *COMMAND, *command, "-C", folder
    result = subprocess.run(arguments, capture_output=True, text=True, check=False)

    assert result.returncode == status, result.stderr
    assert ("Permission denied" in result.stderr) == bool(status)
    assert "Traceback" not in result.stderr
    assert contents(folder) == before


def test_a_path_may_hold_spaces_quotes_patterns_and_any_script(original, tmp_path):
    odd = tmp_path / "my résultats 测试 نتائج [1]*" / "it's a=b {x} %s"

    for command in (["import", "package", original], ["validate"], ["export"]):
        assert cli(*command, "-C", odd).exit_code == 0
    assert (
        cli("import", "package", odd / "export/package.zip", "-C", odd, "--no-build").exit_code == 0
    )

    assert query(odd, "FROM gaps") == query(original, "FROM gaps")
    assert "scripted" in (odd / "site/index.html").read_text(encoding="utf-8")


def test_a_name_in_a_message_cannot_steer_the_terminal(tmp_path):
    result = cli("import", "package", tmp_path / "\x1b]0;title\x07\u202eक्\u200dष", "-C", tmp_path)

    assert r"\x1b]0;title\x07\u202e" + "क्\u200dष does not exist" in result.output


@pytest.mark.parametrize("command", ["validate", "export"])
@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ('"hash": "', '"hash": true, "x": "', "hash"),
        ('"licenses": [', '"licenses": ["MIT", ', "licenses"),
        ('"name": "ai-wellbeing"', '"name": []', "name"),
    ],
)
def test_a_descriptors_value_of_the_wrong_kind_is_named(folder, command, old, new, field):
    descriptor = folder / "datapackage.json"
    descriptor.write_text(descriptor.read_text(encoding="utf-8").replace(old, new, 1))

    result = cli(command, "-C", folder)

    assert (result.exit_code, f"`{field}` has a value" in result.output) == (1, True)
