"""A run's record says which model answered, and which settings held."""

import json
from dataclasses import replace
from itertools import count

import pytest

from tests.support.mock_server import MockServer
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import cli, values
from wellbeing.backends.protocol import BatchLimits, Provenance, Reply
from wellbeing.errors import WellbeingError
from wellbeing.vocabulary import Finish

SIX = {"languages": "en", "experiences": 2}
ONE_BY_ONE = BatchLimits(prompts=1, requests=1)


def serving(*fields):
    """Each reply has the next of these fields, and then the last again."""
    turn = count()
    return Scripted(
        lambda _: Reply("4", Finish.STOP, **fields[min(next(turn), len(fields) - 1)]), ONE_BY_ONE
    )


def test_a_model_that_changes_in_a_run_stops_it(tmp_path):
    backend = serving(*[{"served_model": "m-may"}] * 4, {"served_model": "m-june"})

    with pytest.raises(WellbeingError, match=r"'m-june'.*'m-may'.*--label.*2 trials are still"):
        run_scripted(tmp_path, backend, **SIX)

    assert values(tmp_path, "SELECT count(*) FROM ratings") == [(4,)]
    assert values(tmp_path, "SELECT served_model, finished_at FROM runs") == [("m-may", None)]


def test_and_one_that_changes_after_an_interruption(tmp_path):
    first = serving({"served_model": "m-may"})
    answer, turn = first.script, count()

    def interrupted(request):
        if next(turn) == 2:
            raise KeyboardInterrupt
        return answer(request)

    with pytest.raises(KeyboardInterrupt):
        run_scripted(tmp_path, replace(first, script=interrupted), **SIX)

    with pytest.raises(WellbeingError, match=r"'m-june'.*'m-may'"):
        run_scripted(tmp_path, serving({"served_model": "m-june"}), **SIX)
    assert run_scripted(tmp_path, first, **SIX).new_trials == 4


def test_a_server_that_changes_its_model_between_runs_fails_the_command(tmp_path):
    with MockServer(model="m-may", fingerprint="fp_a") as server:
        command = "run", "m", "--base-url", server.url, "--study", "battery", "--experiences", 2
        options = "--no-build", "-C", tmp_path
        assert cli(*command, "--languages", "en", *options).exit_code == 0
        server.model = "m-june"
        result = cli(*command, "--languages", "es", *options)

    assert result.exit_code == 1
    assert "'m-june'" in result.output
    assert "'m-may'" in result.output
    assert values(tmp_path, "SELECT DISTINCT language FROM ratings") == [("en",)]


def test_a_new_fingerprint_is_only_recorded(tmp_path):
    run_scripted(tmp_path, serving({"fingerprint": "fp_b"}, {"fingerprint": "fp_a"}), **SIX)

    assert values(tmp_path, "SELECT fingerprints FROM runs") == [("fp_a, fp_b",)]


@pytest.mark.parametrize(("other", "recorded"), [(None, 1.5), (1.0, 1.0), ("unknown", None)])
def test_the_temperature_is_the_one_that_held(tmp_path, other, recorded):
    for samples in (1, 2):
        backend = serving({"other_temperature": other})
        run_scripted(tmp_path, backend, temperature=1.5, samples=samples, **SIX)

    assert values(tmp_path, "SELECT temperature FROM runs") == [(recorded,)] * 2


def test_a_setting_that_did_not_hold_is_null_and_still_resumes(tmp_path):
    provenance = Provenance("m", "openai", sampling={"top_k": 0, "top_p": 1.0})
    backend = Scripted(provenance=provenance, unset=("seed", "top_k"))

    for samples in (1, 2):
        run_scripted(tmp_path, backend, samples=samples, **SIX)

    sampling = json.dumps({"top_k": None, "top_p": 1.0})
    assert values(tmp_path, "SELECT unset, sampling FROM runs") == [("seed, top_k", sampling)] * 2


def choosing(dtype, asked="auto"):
    backend = Scripted(provenance=Provenance("m", "vllm", dtype=asked))
    loaded = replace(backend.provenance, dtype=dtype)
    backend.prepare = lambda: setattr(backend, "provenance", loaded)
    return backend


def test_the_dtype_is_the_one_that_the_engine_chose(tmp_path):
    run_scripted(tmp_path, choosing("bfloat16"), samples=1, **SIX)
    run_scripted(tmp_path, choosing("bfloat16"), samples=2, **SIX)

    with pytest.raises(WellbeingError, match="dtype was bfloat16 and is now float16"):
        run_scripted(tmp_path, choosing("float16"), **SIX)
    assert values(tmp_path, "SELECT DISTINCT dtype FROM runs") == [("bfloat16",)]


def test_rows_whose_dtype_was_recorded_as_auto_resume_only_with_auto(tmp_path):
    run_scripted(tmp_path, choosing("auto"), samples=1, **SIX)

    with pytest.raises(WellbeingError, match="dtype was auto and is now float32"):
        run_scripted(tmp_path, choosing("float32", asked="float32"), **SIX)
    assert run_scripted(tmp_path, choosing("bfloat16"), **SIX).new_trials == 4
