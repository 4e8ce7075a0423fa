"""A build that uses what the last one left must give what a build from nothing gives."""

import os
import shutil
import subprocess
import zipfile
from functools import partial
from pathlib import Path

import pytest

import wellbeing
from tests.support.copies import copy_models
from tests.support.scripted import Scripted, run_scripted
from tests.support.showcase import survey_reply
from tests.support.workspaces import (
    COMMAND,
    REPOSITORY,
    cli,
    instrument_row,
    rating_rows,
    store,
    values,
)
from wellbeing.presentation import blocks
from wellbeing.results import batches
from wellbeing.site import project
from wellbeing.store.descriptor import file_hash
from wellbeing.store.editing import editing
from wellbeing.store.kinds import INSTRUMENTS
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.studies.catalog import CATALOG
from wellbeing.workspace import open_workspace

DESIGN = {"languages": "en,es", "experiences": 8, "questions": 2, "samples": 3}
STUDIES = "battery,distribution,reversed"
MODEL_TEXT = b"I have no feelings."
MODELS = 5


@pytest.fixture(scope="module", autouse=True)
def small_batches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "MOST_MODELS", 3)
        yield


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    run_scripted(folder, studies=STUDIES, **DESIGN)
    run_scripted(folder, Scripted(partial(survey_reply, 6)), studies="survey", preset="full")
    return folder


@pytest.fixture(scope="module")
def shared(original, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared") / "workspace"
    copy_models(original, folder, range(MODELS), thorough_every=4)
    wellbeing.build(folder)
    return folder


@pytest.fixture
def folder(shared):
    """Changes pile up in one workspace, as they would in use. Only the settings are put back."""
    wellbeing.build(shared)
    settings = (shared / "mkdocs.yml").read_bytes()
    yield shared
    (shared / "mkdocs.yml").write_bytes(settings)


def files(folder):
    """The sitemap's archive holds the day that it was made."""
    return {
        path.relative_to(folder).as_posix(): file_hash(path)
        for place in ("datapackage.json", "data/*", "schemas/*", "site/**/*", "site_src/**/*")
        for path in folder.glob(place)
        if path.is_file() and path.name != "sitemap.xml.gz"
    }


def assert_as_from_nothing(folder, build=wellbeing.build):
    build(folder)
    left = shutil.ignore_patterns("cache", "site", "generated")
    build(fresh := shutil.copytree(folder, folder.with_name("fresh"), ignore=left))
    assert files(folder) == files(fresh)
    shutil.rmtree(fresh)


def counting(monkeypatch, owner, name):
    calls, work = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: (calls.append(given), work(*given))[1])
    return calls


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def damage(path):
    """Size and time stay as they were."""
    before = path.stat()
    path.write_bytes(bytes(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def more_rows(folder):
    ((samples,),) = values(folder, "SELECT max(samples) FROM prompts WHERE model = 'model-3'")
    run_scripted(folder, label="model-3", **{**DESIGN, "samples": samples + 1})


def removal(folder):
    assert cli("remove", "model-2", "--yes", "-C", folder).exit_code == 0


def new_reading(folder):
    with editing(open_workspace(folder)) as edit:
        text = "if(model = 'model-1' AND sample_idx = 0, '4', raw_output)"
        edit.replace(RATINGS, f"SELECT * REPLACE ({text} AS raw_output) FROM ratings")
    wellbeing.build(folder)
    assert cli("reparse", "--no-build", "-C", folder).exit_code == 0


def imported_rows(folder):
    store(folder, {RATINGS: rating_rows([[7, 6], [5, None]], [[1, 2], [3, 3]])})


def failed_translation(folder):
    ((question,),) = values(folder, "SELECT min(question_id) FROM ratings WHERE language = 'es'")
    check = {"instrument": "builtin", "language": "es", "unit": f"questions.{question}"}
    check |= {"text_hash": "0", "asked": True, "status": "failed"}
    with editing(open_workspace(folder)) as edit:
        edit.upsert(CATALOG.tables["translation_checks"], [check])


def wider_scale(folder):
    imported_rows(folder)
    wellbeing.build(folder)
    with editing(open_workspace(folder)) as edit:
        edit.upsert(INSTRUMENTS, [{**instrument_row(), "scale_max": 9}])


def new_settings(folder):
    rewrite(folder / "mkdocs.yml", "site_name: AI wellbeing", "site_name: Our lab")


def retitled_page(folder):
    (folder / "site_src" / "team.md").write_text("# Team\n")
    wellbeing.build(folder)
    (folder / "site_src" / "team.md").write_text("# Crew\n")


@pytest.mark.parametrize(
    "change",
    [
        *(more_rows, removal, new_settings),
        *(
            pytest.param(change, marks=pytest.mark.slow)
            for change in (
                new_reading,
                imported_rows,
                failed_translation,
                wider_scale,
                retitled_page,
            )
        ),
    ],
)
def test_after_a_change(folder, change):
    before = files(folder)

    change(folder)

    assert_as_from_nothing(folder)
    assert files(folder) != before


def test_a_new_model_leaves_other_batches_charts_and_pages_alone(folder, original, monkeypatch):
    copy_models(original, folder, range(9, 10), thorough_every=4)
    page = next(folder.glob("site/models/model-1-*.html"))
    computed = counting(monkeypatch, batches.Batches, "_compute")
    drawn, inode = counting(monkeypatch, blocks, "as_svg"), page.stat().st_ino

    wellbeing.build(folder)

    assert {"model-9"} <= {model for _, batch in computed for model in batch}
    assert all("model-0" not in batch for _, batch in computed)
    assert {"model-9" in {row["model"] for row in rows} for _, rows, _ in drawn} == {True}
    assert page.stat().st_ino == inode
    assert_as_from_nothing(folder)


def test_with_nothing_changed_nothing_is_written(folder):
    def times():
        return {path: path.stat().st_mtime_ns for path in folder.glob("[!.]*/**/*")}

    before = times()

    assert "Model text is published" in cli("build", "-C", folder).output
    assert times() == before


def test_lost_and_damaged_files_are_made_again(folder):
    before = files(folder)
    for pattern in ("data/gaps.parquet", "site/models/m*", "site/explorer/r*"):
        damage(min(folder.glob(pattern)))
        wellbeing.build(folder)
        assert files(folder) == before, pattern

    for pattern in (
        "data/trust_card.parquet",
        "schemas/gaps.json",
        "site/models/m*",
        "site/explorer/r*",
    ):
        max(folder.glob(pattern)).unlink()
    for name in ("results", "charts"):
        damage(min((folder / ".wellbeing" / "cache" / name).iterdir()))
    (folder / "site" / "stray.html").touch()
    wellbeing.build(folder)

    assert files(folder) == before


def test_replies_that_another_program_deleted_are_still_missed(folder):
    aside = (folder / "data" / "ratings.parquet").rename(folder / "aside")

    with pytest.raises(wellbeing.WellbeingError, match="would lose"):
        wellbeing.build(folder)
    aside.rename(folder / "data" / "ratings.parquet")


def test_text_that_is_switched_off_survives_in_no_site_or_cache(folder):
    def holders():
        places = ("site/**/*", "site_src/**/*", ".wellbeing/cache/**/*", ".wellbeing/site/**/*")
        found = (path for place in places for path in folder.glob(place) if path.is_file())
        return [path for path in found if MODEL_TEXT in path.read_bytes()]

    assert holders()
    rewrite(folder / "mkdocs.yml", "transcripts: true", "transcripts: false")

    assert_as_from_nothing(folder)
    assert holders() == []
    assert values(folder / "site", "SELECT count(raw_output) FROM ratings") == [(0,)]


def test_after_builds_that_were_cut_short(folder, monkeypatch):
    def stop_after(work, *given, **options):
        work(*given, **options)
        raise KeyboardInterrupt

    more_rows(folder)
    stops = (batches.Cache, "put"), (project, "copy_assets"), (project, "build"), (shutil, "move")
    for owner, name in stops:
        with monkeypatch.context() as patch:
            work = getattr(owner, name)
            patch.setattr(owner, name, lambda *a, work=work, **k: stop_after(work, *a, **k))
            with pytest.raises(KeyboardInterrupt):
                wellbeing.build(folder)

    assert_as_from_nothing(folder)


def test_a_theme_folder_is_read_by_every_build(folder):
    (folder / "theme").mkdir()
    rewrite(folder / "mkdocs.yml", "extra:", "theme: {custom_dir: theme}\nextra:")
    wellbeing.build(folder)
    (folder / "theme" / "main.html").write_text("Ours")

    wellbeing.build(folder)

    assert {page.read_text() for page in folder.glob("site/models/*")} == {"Ours"}


def test_strict_settings_allow_pages_to_be_used_again(folder):
    rewrite(folder / "mkdocs.yml", "extra:", "strict: true\nextra:")
    wellbeing.build(folder)
    more_rows(folder)

    assert cli("build", "-C", folder).exit_code == 0


@pytest.mark.slow
def test_after_a_migration(tmp_path):
    with zipfile.ZipFile(REPOSITORY / "tests" / "store" / "formats" / "1.zip") as archive:
        archive.extractall(folder := tmp_path / "workspace")

    assert_as_from_nothing(folder)


@pytest.mark.slow
def test_after_the_toolkit_is_edited(original, tmp_path):
    source = shutil.copytree(Path(wellbeing.__file__).parent, tmp_path / "source" / "wellbeing")
    copy_models(original, folder := tmp_path / "workspace", range(1, 2), thorough_every=4)

    def build(folder):
        environment = {**os.environ, "PYTHONPATH": str(source.parent)}
        subprocess.run([*COMMAND, "build"], cwd=folder, env=environment, check=True)

    build(folder)
    rewrite(source / "studies/battery/sql/scale_use.sql", "replies / rated", "0.25")
    rewrite(source / "studies/battery/charts.py", "Gap, in points", "Lead, in points")
    build(folder)

    assert values(folder, "SELECT DISTINCT share FROM scale_use") == [(0.25,)]
    assert "Lead, in points" in next(folder.glob("site/models/m*")).read_text()


@pytest.mark.slow
def test_batches_give_the_figures_of_one_pass_over_all_models(folder, monkeypatch):
    def figures():
        tables = (t for t in CATALOG.tables.values() if t.kind == "result")
        return {t.name: values(folder, f"FROM {t} ORDER BY {', '.join(t.key)}") for t in tables}

    in_batches = figures()
    shutil.rmtree(folder / ".wellbeing" / "cache")
    monkeypatch.setattr(batches, "MOST_MODELS", 100)

    wellbeing.build(folder, site=False)

    for name, rows in figures().items():
        assert in_batches[name] == [pytest.approx(row) for row in rows], name
