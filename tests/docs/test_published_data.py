"""The repository's own data package."""

import shutil
import tomllib

import pytest
import tomli_w

import wellbeing
from tests.support.workspaces import REPOSITORY, query
from wellbeing.api.reparsing import reparse
from wellbeing.api.running_many import dry_run_config
from wellbeing.studies.catalog import CATALOG

MOST_BYTES = 25_000_000


def test_it_is_valid_and_small():
    assert wellbeing.validate(REPOSITORY)
    assert sum(file.stat().st_size for file in REPOSITORY.glob("data/*")) < MOST_BYTES


def test_its_readings_and_results_are_what_the_code_gives_today(tmp_path):
    shutil.copy(REPOSITORY / "datapackage.json", tmp_path)
    for folder in ("data", "schemas"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)

    assert reparse(tmp_path) == 0, "Run `wellbeing reparse`."
    wellbeing.build(tmp_path, site=False)

    for schema in REPOSITORY.glob("schemas/*.json"):
        assert schema.read_bytes() == (tmp_path / "schemas" / schema.name).read_bytes()
    with wellbeing.connect(REPOSITORY) as stored, wellbeing.connect(tmp_path) as rebuilt:
        for name in (name for name, table in CATALOG.tables.items() if table.kind == "result"):
            # Processors differ in the last digits of a sum.
            expected = [pytest.approx(row, abs=1e-6) for row in rebuilt.table(name).fetchall()]
            assert stored.table(name).fetchall() == expected, f"{name}: run `make docs`."


def test_its_config_asks_for_exactly_the_trials_that_it_holds(tmp_path):
    # Planning a run takes the instrument's text, and that of `cais` is not in the repository.
    listed = tomllib.loads((REPOSITORY / "published.toml").read_text(encoding="utf-8"))
    own = [
        model | {"runs": [r for r in model.get("runs", [{}]) if r.get("instrument") != "cais"]}
        for model in listed["models"]
    ]
    config = tmp_path / "own.toml"
    config.write_text(tomli_w.dumps({**listed, "models": own}), encoding="utf-8")

    afresh = sum(study.trials for study in dry_run_config(config, workspace=tmp_path / "new"))
    missing = sum(study.trials for study in dry_run_config(config, workspace=REPOSITORY))

    (held,) = query(
        REPOSITORY, "SELECT sum(done) AS trials FROM progress WHERE instrument != 'cais'"
    )
    assert (afresh, missing) == (held["trials"], 0)


def test_it_holds_others_figures_and_none_of_their_rows():
    assert query(REPOSITORY, "SELECT DISTINCT origin FROM progress") == [{"origin": "measured"}]
    assert not query(REPOSITORY, "FROM published_leaderboard WHERE origin <> 'imported'")


def test_it_holds_none_of_the_original_batterys_words():
    assert query(REPOSITORY, "FROM ratings WHERE instrument = 'cais' LIMIT 1")
    assert not query(REPOSITORY, "FROM scale_labels WHERE instrument = 'cais'")
