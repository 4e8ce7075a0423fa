"""Resuming, extending and refusing, on a scripted backend."""

import errno
import shutil
from dataclasses import replace

import pytest

import wellbeing
from tests.support.scripted import Scripted, by_seed, run_scripted
from tests.support.workspaces import cli, query
from wellbeing.backends.protocol import BatchLimits, Failure, Reply
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.loading import PACKAGED
from wellbeing.store import journal
from wellbeing.store.editing import editing
from wellbeing.studies.battery.tables import RATINGS, SCALE_LABELS
from wellbeing.vocabulary import Finish
from wellbeing.workspace import open_workspace

FIFTY = {"languages": "en", "experiences": 2, "questions": 5, "samples": 5}


def ratings(folder):
    return query(folder, "FROM ratings ORDER BY ALL")


def dying_after(replies: int, error: BaseException) -> Scripted:
    left = iter(range(replies))

    def script(request):
        if next(left, None) is None:
            raise error
        return by_seed(request)

    return Scripted(script, BatchLimits(prompts=1, requests=1))


@pytest.fixture
def instrument(tmp_path):
    return shutil.copytree(PACKAGED / "builtin", tmp_path / "instrument")


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_a_resume_that_fails_too_loses_and_repeats_nothing(tmp_path):
    run_scripted(tmp_path / "whole", **FIFTY)
    for replies in (30, 2):
        with pytest.raises(KeyboardInterrupt):
            run_scripted(tmp_path / "broken", dying_after(replies, KeyboardInterrupt()), **FIFTY)
    assert "unfinished: en" in cli("status", "-C", tmp_path / "broken").output
    last = Scripted()

    run_scripted(tmp_path / "broken", last, **FIFTY)

    assert len(last.requests) == 18
    assert ratings(tmp_path / "broken") == ratings(tmp_path / "whole")
    assert "complete" in cli("status", "-C", tmp_path / "broken").output


def test_results_of_an_unfinished_design_are_marked(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run_scripted(tmp_path, dying_after(30, KeyboardInterrupt()), **FIFTY)
    wellbeing.build(tmp_path, site=False)

    assert query(tmp_path, "SELECT complete, replies FROM gaps") == [
        {"complete": False, "replies": 30}
    ]
    assert query(tmp_path, "SELECT finished_at FROM runs") == [{"finished_at": None}]


def test_a_full_disk_leaves_no_half_written_part(tmp_path, monkeypatch):
    def no_space(_table, file):
        file.write(b"PAR1")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):  # noqa: PT012
        patch.setattr(journal.pq, "write_table", no_space)
        run_scripted(tmp_path, **FIFTY)

    assert ratings(tmp_path) == []
    assert run_scripted(tmp_path, **FIFTY).new_trials == 50


def test_growing_a_design_does_only_the_new_trials(tmp_path):
    run_scripted(tmp_path / "at once", preset="full", languages="en,zh", samples=4)
    first = run_scripted(tmp_path / "grown", languages="zh")

    second = run_scripted(tmp_path / "grown", preset="full", languages="en,zh", samples=4)

    assert first.new_trials + second.new_trials == 20 * 10 * 4 * 2
    assert ratings(tmp_path / "grown") == ratings(tmp_path / "at once")
    assert run_scripted(tmp_path / "grown", languages="en").new_trials == 0


def test_every_trial_has_its_own_seed(tmp_path):
    backend = Scripted()
    for settings in ({}, {"replicate": 1}, {"label": "other"}, {"label": "third", "seed": 1}):
        run_scripted(tmp_path, backend, **FIFTY, **settings)

    assert len({request.seed for request in backend.requests}) == 200


def test_failed_trials_leave_no_row_and_stay_to_be_done(tmp_path):
    flaky = Scripted(
        lambda request: by_seed(request) if request.seed % 3 else Failure("timeout"),
        BatchLimits(prompts=1, requests=2, calls=4),
    )

    failed = run_scripted(tmp_path, flaky, **FIFTY).failures["timeout"]

    assert 0 < failed == 50 - len(ratings(tmp_path))
    assert run_scripted(tmp_path, **FIFTY).new_trials == failed


def test_studies_with_the_same_prompts_share_batches(tmp_path):
    backend = Scripted()

    run_scripted(tmp_path, backend, **FIFTY | {"questions": 10}, studies="battery,distribution")

    assert [len(batch) for batch in backend.batches] == [60, 60]
    assert query(tmp_path, "SELECT DISTINCT valid_mass, expected_rating FROM distributions") == [
        pytest.approx({"valid_mass": 0.7, "expected_rating": 4})
    ]


def test_a_prompt_too_long_is_an_error_and_no_row(tmp_path):
    with pytest.raises(WellbeingError, match=r"9000 tokens.*never cut"):
        run_scripted(tmp_path, Scripted(lambda _: Reply("", Finish.OVERFLOW, 9000)), **FIFTY)
    assert ratings(tmp_path) == []


@pytest.mark.parametrize(
    ("settings", "provenance", "named"),
    [
        ({"temperature": 0}, {}, "temperature was 1.0 and is now 0"),
        ({"temperature": 0, "languages": "es"}, {}, "temperature"),
        ({"max_tokens": 8}, {}, "max_tokens was 128 and is now 8"),
        ({"seed": 5}, {}, "seed was 0 and is now 5"),
        ({}, {"revision": "r2"}, "revision was r1 and is now r2"),
    ],
)
def test_other_settings_under_one_label_are_refused(tmp_path, settings, provenance, named):
    run_scripted(tmp_path, **FIFTY)
    changed = Scripted(provenance=replace(Scripted().provenance, **provenance))

    with pytest.raises(WellbeingError, match=f"{named}.*--label"):
        run_scripted(tmp_path, changed, **FIFTY | settings)

    assert not changed.requests
    assert run_scripted(tmp_path, changed, **FIFTY | settings, label="new").new_trials == 50


def test_a_reworded_instrument_never_shares_a_name_with_the_original(tmp_path, instrument):
    folder = tmp_path / "workspace"
    run_scripted(folder, **FIFTY)
    edit(instrument / "languages/en.toml", "very unhappy", "miserable")

    with pytest.raises(WellbeingError, match=r"en/\w+/happy has changed.*--label"):
        run_scripted(folder, **FIFTY, instrument=instrument)
    names = {
        run_scripted(folder, **FIFTY, instrument=instrument, label=x).instrument for x in "aab"
    }

    assert len(names) == 1
    assert names.pop().startswith("builtin+")
    assert run_scripted(folder, **FIFTY, label="c").instrument == "builtin"


def test_adding_a_language_spoils_no_earlier_run(tmp_path, instrument):
    run_scripted(tmp_path / "workspace", **FIFTY)
    shutil.copy(instrument / "languages/es.toml", instrument / "languages/gl.toml")

    added = run_scripted(
        tmp_path / "workspace", **FIFTY | {"languages": "en,gl"}, instrument=instrument
    )

    assert (added.instrument, added.new_trials) == ("builtin", 50)


def test_an_item_that_one_language_lacks_is_dropped_from_all(tmp_path, instrument):
    edit(instrument / "languages/ar.toml", "\nworthless =", "\n# worthless =")

    run_scripted(tmp_path / "w", instrument=instrument, languages="en,ar", preset="full", samples=1)

    assert len(ratings(tmp_path / "w")) == 19 * 10 * 2
    assert query(tmp_path / "w", "SELECT dropped FROM runs") == [
        {"dropped": "worthless (not in ar)"}
    ]


def test_reparse_needs_neither_the_model_nor_the_instrument(tmp_path, instrument):
    with (instrument / "languages/en.toml").open("a") as file:
        file.write("\n[parser]\nnumbers = { zwei = 2 }\n")
    backend = Scripted(lambda request: "Very happy." if request.seed % 2 else "zwei")
    run_scripted(tmp_path / "w", backend, **FIFTY | {"questions": 1}, instrument=instrument)
    before = ratings(tmp_path / "w")
    shutil.rmtree(instrument)
    with editing(open_workspace(tmp_path / "w")) as change:
        change.replace(RATINGS, "SELECT * REPLACE (4 AS rating) FROM ratings")

    result = cli("reparse", "--no-build", "-C", tmp_path / "w")

    assert "10 rows were read differently" in result.output
    assert ratings(tmp_path / "w") == before
    assert {row["rating"] for row in before} == {2, 7}


def test_reparse_keeps_ratings_whose_labels_were_left_out_of_the_package(tmp_path):
    run_scripted(tmp_path, Scripted(lambda _: "Very happy."), **FIFTY | {"questions": 1})
    with editing(open_workspace(tmp_path)) as change:
        change.replace(SCALE_LABELS, "FROM scale_labels WHERE false")

    result = cli("reparse", "--no-build", "-C", tmp_path)

    assert result.output.startswith("0 rows were read differently")
    assert {row["rating"] for row in ratings(tmp_path)} == {7}


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"languages": "en,xx"}, "no language 'xx'"),
        ({"experiences": 3}, "multiple of 2"),
        ({"experiences": 40}, "more than builtin has"),
        ({"samples": 0}, "samples"),
        ({"studies": "batery"}, "'batery' is not one of battery"),
        ({"instrument": "nope"}, "no instrument 'nope'"),
        ({"sample": 3}, "sample: is not a known key"),
    ],
)
def test_wrong_usage_is_named(tmp_path, settings, named):
    with pytest.raises(UsageError, match=named):
        run_scripted(tmp_path, **settings)
