"""Model text goes out only where the owner has plainly said so."""

import shutil
import zipfile

import pyarrow.parquet as pq
import pytest
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from tests.support.workspaces import cli, rating_rows, store, values
from wellbeing.api import building
from wellbeing.errors import WellbeingError
from wellbeing.site.downloads import publish_package
from wellbeing.site.project import text_settings
from wellbeing.site.text_settings import TextSettings, read_text_settings
from wellbeing.store.editing import editing
from wellbeing.store.kinds import MODELS, SOURCES
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.workspace import locate_workspace, open_workspace

INHERIT = "INHERIT: site_src/generated/.mkdocs.yml\n"
ON, OFF = (f"extra:\n  wellbeing:\n    transcripts: {value}\n" for value in ("true", "false"))
OURS, THEIRS = "our-own-words", "their-unlicensed-words"
WITH_TEXT = "SELECT DISTINCT model FROM ratings WHERE raw_output IS NOT NULL ORDER BY ALL"


def settle(folder, settings):
    (folder / "mkdocs.yml").write_text(INHERIT + settings)


def everything_in(folder):
    def content(path):
        if path.suffix == ".parquet":
            return str(pq.read_table(path).to_pylist())
        return path.read_bytes().decode(errors="replace")

    return "".join(content(path) for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        (OFF + "extra:\n  social: []\n", "line 5: `extra` is repeated"),
        (OFF + "  wellbeing: {}\n", "line 5: `wellbeing` is repeated"),
        (OFF + "    transcripts: true\n", "line 5: `transcripts` is repeated"),
        ("extra:\n  transcripts: false\n", "line 3: `transcripts` is misspelt or in the wrong"),
        ("extra: transcripts: false\n", "line 2: mapping values are not allowed"),
        (OFF.replace("wellbeing", "well-being"), "line 3: `well-being` is misspelt"),
        (OFF.replace("extra", "extras"), "line 3: `wellbeing` is misspelt or in the wrong"),
        (OFF.replace("    tr", "  tr"), "line 4: `transcripts` is misspelt or in the wrong"),
        (OFF.replace("    tr", "    - tr"), "line 3: `wellbeing` must have its settings"),
        (OFF.replace("transcripts", "transcript"), "line 4: `transcript` is not a setting"),
        (OFF.replace("false", "'false'"), "line 4: `transcripts` is neither"),
        (OFF.replace("false", "0"), "line 4: `transcripts` is neither"),
        (OFF.replace("false", ""), "line 4: `transcripts` is neither"),
        (ON + "trasncripts: false\n", "line 5: `trasncripts` is misspelt"),
        (ON + "extra.wellbeing.transcripts: false\n", "line 5: .* wrong place"),
        (ON + "plugins:\n  - Transcripts: false\n", "line 6: `Transcripts` is misspelt"),
        (ON + "---\n" + OFF, "line 5: but found another document"),
    ],
)
def test_an_unclear_setting_is_named_with_its_line(tmp_path, settings, fault):
    settle(tmp_path, settings)

    with pytest.raises(WellbeingError, match=f"mkdocs.yml, {fault}"):
        read_text_settings(tmp_path)


@pytest.mark.parametrize(
    ("settings", "published"),
    [
        (ON + "  wellbeing_url: x\nnav:\n  - Transcripts: a.md\nx: !!python/name:a.b\n", True),
        (OFF, False),
        ("site_name: Our lab\n", False),
        (ON.replace("    tr", "    # tr"), False),
    ],
)
def test_only_a_plain_true_publishes(tmp_path, settings, published):
    settle(tmp_path, settings)

    assert read_text_settings(tmp_path) == TextSettings(transcripts=published)


def test_a_setting_in_mkdocs_yaml_is_not_overlooked(tmp_path):
    (tmp_path / "mkdocs.yaml").write_text(INHERIT + OFF)

    with pytest.raises(WellbeingError, match=r"Move its settings to mkdocs\.yml"):
        text_settings(locate_workspace(tmp_path))


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """Our model and one from a source without a licence, with a site and an export."""
    folder = tmp_path_factory.mktemp("published")
    rows = [
        *rating_rows([[7]], [[1]], model="ours", raw_output=OURS),
        *rating_rows([[7]], [[1]], model="theirs", raw_output=THEIRS, reasoning=THEIRS),
    ]
    store(folder, {RATINGS: rows})
    with editing(open_workspace(folder)) as edit:
        source = {"source_id": "s", "title": "S", "url": "https://example.org", "checksum": "0"}
        edit.upsert(SOURCES, [source])
        edit.replace(
            MODELS, "SELECT * REPLACE (if(model = 'theirs', 's', NULL) AS source_id) FROM models"
        )
    settle(folder, ON + "plugins: [search]\n")
    said = [cli(command, "-C", folder).output for command in ("build", "export")]
    return folder, said


@pytest.fixture
def folder(published, tmp_path):
    return shutil.copytree(published[0], tmp_path / "workspace")


def test_unlicensed_text_is_stored_but_goes_nowhere(published, tmp_path):
    folder, said = published
    with zipfile.ZipFile(folder / "export/package.zip") as archive:
        archive.extractall(tmp_path)

    for place in (
        *map(folder.joinpath, ["site", "site_src", "export/csv", "export/hub"]),
        tmp_path,
    ):
        content = everything_in(place)
        assert (OURS in content, THEIRS in content) == (True, False), place
    assert THEIRS in everything_in(folder / "data")
    for output in said:
        assert "Model text is published" in output
        assert "The text of 1 imported model has no licence" in output


@pytest.mark.parametrize(("transcripts", "models"), [(True, [("ours",), ("theirs",)]), (False, [])])
def test_publishing_it_takes_both_settings(published, tmp_path, transcripts, models):
    settings = TextSettings(transcripts, unlicensed_transcripts=True)

    _, text = publish_package(open_workspace(published[0]), tmp_path, settings)

    assert values(tmp_path, WITH_TEXT) == models
    assert text.describe("it").startswith("Model text is" if models else "No model text is")


@pytest.fixture
def same_results(monkeypatch):
    """For speed, where no row changes."""
    for module in ("building", "exporting"):
        monkeypatch.setattr(f"wellbeing.api.{module}.rebuild_results", lambda *_, **__: None)


@pytest.mark.usefixtures("same_results")
@pytest.mark.parametrize("command", ["build", "export", "serve"])
def test_an_unclear_setting_stops_every_command_that_publishes(folder, command):
    for name in ("site", "export"):
        shutil.rmtree(folder / name)
    settle(folder, OFF + "extra: {}\n")

    assert cli(command, "-C", folder).exit_code == 1
    assert not any((folder / name).exists() for name in ("site", "export"))


def test_a_bare_mkdocs_build_refuses_pages_that_hold_text_now_switched_off(folder):
    def start_mkdocs():
        config = load_config(str(folder / "mkdocs.yml"))
        config.plugins.on_config(config)

    start_mkdocs()
    settle(folder, OFF)

    with pytest.raises(MkDocsException, match="Run `wellbeing build`"):
        start_mkdocs()


@pytest.mark.usefixtures("same_results")
def test_earlier_copies_are_named_once_they_hold_too_much(folder, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    assert "still holds" not in cli("export", "-o", elsewhere, "-C", folder).output
    settle(folder, OFF)

    said = cli("build", "--no-site", "-C", folder).output

    for copy in (folder / "site", folder / "export", elsewhere):
        assert f"{copy} still holds model text that is no longer published (ours on i)" in said


def test_an_interrupted_removal_is_finished_by_the_same_command(folder, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    command = "remove", "theirs", "--yes", "-C", folder
    with monkeypatch.context() as patch:
        patch.setattr(building, "rebuild_results", interrupt)
        assert "the same command does the rest" in cli(*command).output

    finished = cli(*command)

    assert finished.exit_code == 0
    assert values(folder / "site", "SELECT model FROM models") == [("ours",)]
    assert "export still holds the rows of removed models (theirs on i)" in finished.output
    assert "has no rows" in cli(*command).output


def without_licence(folder):
    descriptor = folder / "datapackage.json"
    descriptor.write_text(descriptor.read_text().replace('"licenses"', '"notes"'))


@pytest.mark.parametrize(
    ("change", "models"),
    [(str, [("ours",)]), (without_licence, []), (lambda folder: settle(folder, OFF), [])],
    ids=["as it is", "no licence", "text kept in"],
)
def test_an_imported_package_passes_on_only_what_its_owner_would(folder, tmp_path, change, models):
    change(folder)
    here, copy = tmp_path / "here", tmp_path / "copy"
    copy.mkdir()

    cli("import", "package", folder, "--no-build", "-C", here)
    publish_package(open_workspace(here), copy, TextSettings(transcripts=True))

    assert (len(values(here, WITH_TEXT)), values(copy, WITH_TEXT)) == (2, models)


def test_a_copy_without_text_adds_its_rows_and_takes_no_text_away(folder, tmp_path):
    fuller = shutil.copytree(folder / "export/hub", tmp_path / "fuller")
    store(fuller, {RATINGS: rating_rows([[5]], [], model="theirs", language="es", raw_output=None)})

    assert cli("import", "package", fuller, "--no-build", "-C", folder).exit_code == 0

    theirs = "SELECT raw_output FROM ratings WHERE model = 'theirs' ORDER BY language"
    assert values(folder, theirs) == [(THEIRS,), (THEIRS,), (None,)]
