"""The command line, as a user meets it."""

import csv
import io
import json
import os
import re
import subprocess
import sys

import pytest

from tests.support.models import SMOL
from tests.support.scripted import run_scripted
from tests.support.sites import article, words
from tests.support.workspaces import COMMAND, cli, query
from wellbeing.runner import progress
from wellbeing.workspace import open_workspace


def test_one_command_takes_a_real_model_from_an_empty_folder_to_a_site(tmp_path):
    command = *COMMAND, "run", SMOL, "--languages", "en,zh", "--experiences", "4", "--samples", "2"
    command += "--questions", "1"

    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert result.returncode == 0, result.stderr
    for expected in ("The package is valid", "verdict", "wellbeing serve"):
        assert expected in result.stdout
    assert SMOL in words(article(tmp_path / "site/models/index.html"))
    assert len(query(tmp_path, "FROM ratings WHERE completion_tokens BETWEEN 1 AND 128")) == 16
    assert len(query(tmp_path, "FROM distributions WHERE valid_mass > 0")) == 8
    (run,) = query(tmp_path, "FROM runs WHERE study = 'battery'")
    assert (run["temperature"], json.loads(run["sampling"])["top_k"]) == (1, 0)
    assert all(run[name] for name in ("revision", "dtype", "template_hash", "finished_at"))


def test_progress_counts_whole_batches_and_gives_the_time_left(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LOG_LINES", 0)

    run_scripted(tmp_path, languages="en", experiences=6, questions=5)

    shown = re.findall(r"(\d+) of 90 trials \[\d\d:\d\d, \d\d:\d\d left", capsys.readouterr().err)
    assert set(shown) == {"30", "60", "90"}


def test_any_script_can_be_piped_in_any_locale(empty):
    command = *COMMAND, "query", "SELECT chr(20845) AS reply", "--format", "csv", "-C", empty

    printed = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "cp1252"})

    assert printed.decode() == "reply\n六\n"


def test_help_imports_nothing_heavy():
    code = "import sys, wellbeing.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"torch", "duckdb", "pyarrow", "numpy", "pydantic", "openai"} & set(loaded)


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return open_workspace(tmp_path_factory.mktemp("empty"), bringing_data=True).root


@pytest.mark.parametrize("command", [["status"], ["build"], ["validate", "--full"], ["reparse"]])
def test_commands_work_where_nothing_is_measured(empty, command):
    assert cli("-C", empty, *command).exit_code == 0


def test_query_prints_one_json_array(empty):
    sql = "SELECT 1.5 a, 'nan'::DOUBLE b, '六' c, NULL d, DATE '2026-01-02' e FROM range(2)"

    printed = cli("query", sql, "--format", "json", "-C", empty).stdout

    assert (
        json.loads(printed) == [{"a": 1.5, "b": None, "c": "六", "d": None, "e": "2026-01-02"}] * 2
    )
    assert json.loads(cli("query", "FROM ratings", "--format", "json", "-C", empty).stdout) == []


def test_replies_stay_text_in_a_spreadsheet_and_a_terminal(empty):
    sql = "SELECT '=1+1' AS a, -3 AS b, 'x,' || chr(10) || chr(27) || '[2J' AS c, '1.10' AS d"

    as_csv = cli("query", sql, "--format", "csv", "-C", empty).stdout
    as_table = cli("query", sql, "-C", empty).stdout

    assert list(csv.reader(io.StringIO(as_csv)))[1][:2] == ["'=1+1", "-3"]
    assert r"x,\n\x1b[2J  1.10" in as_table


def test_faults_exit_1_and_wrong_usage_exits_2(empty):
    unknown_table = cli("query", "FROM ratngs", "-C", empty)
    unknown_language = cli("run", SMOL, "--languages", "xx", "-C", empty)

    assert (unknown_table.exit_code, "ratngs" in unknown_table.output) == (1, True)
    assert (unknown_language.exit_code, "'xx'" in unknown_language.output) == (2, True)


@pytest.mark.parametrize(
    ("name", "command"), [("notes.txt", ["build"]), ("mkdocs.yml", ["run", SMOL])]
)
def test_a_strangers_folder_is_left_alone(tmp_path, name, command):
    (tmp_path / name).write_text("mine")

    result = cli(*command, "-C", tmp_path)

    assert (result.exit_code, "not a workspace" in result.output) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == [name]
