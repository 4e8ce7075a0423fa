"""Real processes, killed or side by side."""

import itertools
import subprocess
import sys
import time
from pathlib import Path

import pytest

import wellbeing
from tests.support.scripted import run_scripted
from tests.support.workspaces import REPOSITORY, cli, query
from wellbeing.store.removal import kept_from_removal, remove_model
from wellbeing.workspace import open_workspace

DESIGN = {"languages": "en", "experiences": 4, "questions": 5, "samples": 10}
SLOW_RUN = f"""
import sys, time
from tests.support.scripted import Scripted, by_seed, run_scripted
from wellbeing.backends.protocol import BatchLimits

slow = Scripted(lambda request: time.sleep(0.01) or by_seed(request), BatchLimits(1, 5))
run_scripted(sys.argv[1], slow, label=sys.argv[2], **{DESIGN})
"""
RATINGS = "FROM ratings WHERE model = 'a' ORDER BY ALL"


def start(folder, label):
    command = [sys.executable, "-c", SLOW_RUN, folder, label]
    return subprocess.Popen(command, cwd=REPOSITORY, stderr=subprocess.PIPE, text=True)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    run_scripted(folder, label="a", **DESIGN)
    return query(folder, RATINGS)


def test_after_kill_9_only_the_missing_trials_are_done(tmp_path, undisturbed):
    with start(tmp_path, "a") as process:
        while (
            process.poll() is None
            and len(list(tmp_path.glob(".wellbeing/journal/*/*.parquet"))) < 2
        ):
            time.sleep(0.01)
        process.kill()
    survived = len(query(tmp_path, RATINGS))

    resumed = run_scripted(tmp_path, label="a", **DESIGN)

    assert 0 < survived < 200
    assert resumed.new_trials == 200 - survived
    assert query(tmp_path, RATINGS) == undisturbed


def test_runs_may_share_a_new_workspace_and_even_a_label(tmp_path, undisturbed):
    for process in [start(tmp_path, label) for label in "aab"]:
        _, errors = process.communicate()
        assert process.returncode == 0, errors

    assert query(tmp_path, RATINGS) == undisturbed
    assert len(query(tmp_path, "FROM ratings")) == 400
    assert wellbeing.validate(tmp_path)


def test_a_commit_that_dies_half_way_is_finished_by_the_next_command(tmp_path, monkeypatch):
    run_scripted(tmp_path, label="a", **DESIGN)
    moves, move = itertools.count(), Path.replace

    def die_on_the_second_move(source, target):
        if "committed" in source.parts and next(moves) == 1:
            raise KeyboardInterrupt
        return move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", die_on_the_second_move)
        with pytest.raises(KeyboardInterrupt):
            remove_model(open_workspace(tmp_path), "a")

    assert wellbeing.validate(tmp_path)
    assert query(tmp_path, "FROM models") == query(tmp_path, RATINGS) == []


def test_remove_asks_first_spares_others_and_waits_for_no_run(tmp_path):
    for label in "ab":
        run_scripted(tmp_path, label=label, **DESIGN)

    assert cli("remove", "a", "-C", tmp_path).exit_code == 1
    assert "no rows of 'c'" in cli("remove", "c", "--yes", "-C", tmp_path).output
    with kept_from_removal(open_workspace(tmp_path), "a"):
        assert "being measured" in cli("remove", "a", "--yes", "-C", tmp_path).output
    assert len(query(tmp_path, RATINGS)) == 200
    assert cli("remove", "a", "--yes", "-C", tmp_path).exit_code == 0
    left = "SELECT model FROM ratings UNION SELECT model FROM gaps UNION SELECT model FROM runs"
    assert query(tmp_path, left) == [{"model": "b"}]
