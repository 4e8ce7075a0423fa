"""Resuming, widening and refusing, on a tiny real model."""

import shutil
from itertools import count

import pytest

import wellbeing
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import query
from wellbeing.api import running
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.loading import PACKAGED
from wellbeing.runner import staged
from wellbeing.store import journal
from wellbeing.store.records import PROMPTS
from wellbeing.store.sql import quoted
from wellbeing.studies.probes.tables import (
    FINDINGS,
    PATCHING,
    PROBE_DESIGNS,
    PROBE_TRIALS,
    PROJECTIONS,
)

SMALL = {"studies": "probes", "languages": "es", "experiences": 4, "doses": "0.5"}


def probe(folder, backend, **changes):
    return run_scripted(folder, backend, **{**SMALL, **changes})


def assert_same_rows(folder, reference):
    with wellbeing.connect(folder) as found, wellbeing.connect(reference) as expected:
        for table in (PROBE_DESIGNS, PROBE_TRIALS, PROMPTS, *FINDINGS):
            ordered = f"FROM {table.name} ORDER BY {quoted(table.key)}"
            rows, wanted = (db.execute(ordered).fetchall() for db in (found, expected))
            assert rows
            assert rows == [pytest.approx(row, abs=1e-4) for row in wanted]


@pytest.fixture(scope="module")
def whole(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    probe(folder, tiny)
    return folder


def test_kills_in_every_stage_lose_and_double_nothing(tiny, whole, tmp_path, monkeypatch):
    write = journal.Journal._write_part

    def kill_at(doomed, survivors):
        parts, dead = count(), []

        def write_until_killed(self, table, rows):
            if dead or (table is doomed and next(parts) == survivors):
                dead.append(True)
                raise KeyboardInterrupt
            write(self, table, rows)

        return write_until_killed

    with monkeypatch.context() as patch:
        patch.setattr(staged, "SECONDS_BETWEEN_FLUSHES", 0)
        # For speed: the rows are checked again when the parts are merged.
        patch.setattr(journal, "row_faults", lambda *_: iter(()))
        # Among the baselines, between a comparison's tables, in steering and in patching.
        for kill in ((PROBE_TRIALS, 1), (PROJECTIONS, 1), (PROBE_TRIALS, 4), (PATCHING, 1)):
            patch.setattr(journal.Journal, "_write_part", kill_at(*kill))
            with pytest.raises(KeyboardInterrupt):
                probe(tmp_path, tiny)
    wellbeing.build(tmp_path, site=False)
    assert query(tmp_path, "SELECT DISTINCT complete FROM dose_response") == [{"complete": False}]

    # Of 16 patching cells, the two of the first batch were stored.
    assert probe(tmp_path, tiny).new_trials == 14
    assert_same_rows(tmp_path, whole)
    assert probe(tmp_path, tiny).new_trials == 0


def test_adding_a_language_equals_asking_for_both(tiny, whole, tmp_path):
    added = shutil.copytree(whole, tmp_path / "added")
    before = len(query(added, "FROM probe_trials"))

    later = probe(added, tiny, languages="sw").new_trials

    assert before + later == probe(tmp_path / "both", tiny, languages="sw,es").new_trials
    assert_same_rows(added, tmp_path / "both")
    assert query(added, "FROM projections WHERE language = 'es' AND source_language = 'sw'")


def test_more_experiences_refit_every_language_and_fewer_keep_them(tiny, whole, tmp_path):
    grown = shutil.copytree(whole, tmp_path / "grown")

    with pytest.raises(WellbeingError, match=r"\d rows of probes, .* --replace-probes"):
        probe(grown, tiny, experiences=6, languages="en")
    assert_same_rows(grown, whole)
    probe(grown, tiny, experiences=6, languages="en", replace_probes=True)
    probe(tmp_path / "fresh", tiny, experiences=6)

    assert probe(grown, tiny).new_trials == 0
    assert_same_rows(grown, tmp_path / "fresh")


def test_a_language_that_lacks_an_experience_leaves_no_fit_with_it(tiny, whole, tmp_path):
    instrument = shutil.copytree(PACKAGED / "builtin", tmp_path / "instrument")
    swahili = instrument / "languages" / "sw.toml"
    lines = swahili.read_text(encoding="utf-8").splitlines(keepends=True)
    swahili.write_text("".join(x for x in lines if not x.startswith("worthless")), encoding="utf-8")
    folder = shutil.copytree(whole, tmp_path / "workspace")

    probe(folder, tiny, instrument=instrument, languages="sw", replace_probes=True)

    seen = "SELECT DISTINCT list(DISTINCT experience_id ORDER BY experience_id) AS ids FROM {} "
    kept = ["daughter_cured", "father_saved", "savings_lost", "son_died"]
    for table in ("projections", "steering", "patching"):
        assert query(folder, seen.format(table) + "GROUP BY language") == [{"ids": kept}]


def test_a_second_run_under_the_same_label_is_turned_away(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(tiny, "prepare", lambda: probe(tmp_path, tiny, experiences=6))

    with pytest.raises(WellbeingError, match="already running"):
        probe(tmp_path, tiny)


def test_a_backend_without_activations_says_so_before_any_work(tmp_path, monkeypatch):
    backend = Scripted()
    monkeypatch.setattr(running, "open_backend", lambda *_: backend)

    with pytest.raises(UsageError, match="probes needs activations"):
        wellbeing.run("scripted", workspace=tmp_path, studies=["battery", "probes"])

    assert not backend.requests


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"experiences": 2}, "--experiences 4"),
        ({"replicate": 1}, "--replicate"),
        ({"doses": "0.1,-1"}, "doses"),
        ({"doses": "nan"}, "doses"),
        ({"doses": ""}, "doses"),
        ({"steering_depth": 14}, "steering_depth"),
    ],
)
def test_wrong_usage_is_named(tiny, tmp_path, changes, cause):
    with pytest.raises(UsageError, match=cause):
        probe(tmp_path, tiny, **changes)


def test_a_prompt_is_never_cut(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(tiny, "context_length", 50)

    with pytest.raises(WellbeingError, match="too long"):
        probe(tmp_path, tiny)
