"""Exporting a package, and merging it into another workspace."""

import csv
import json
import shutil
import zipfile

import pytest
import yaml

import wellbeing
from tests.support.scripted import Scripted, run_scripted
from tests.support.surveys import source_rows, write_clone
from tests.support.workspaces import built_from_ratings, cli, query, rating_rows
from wellbeing.backends.protocol import Provenance
from wellbeing.instruments.loading import find_instrument

REPLIES = "FROM ratings ORDER BY ALL"
AWKWARD = '=1+1,"two"\r@three'


def imported(source, folder, *options):
    return cli("import", "package", source, "--no-build", "-C", folder, *options)


def fingerprint(folder):
    return (folder / "datapackage.json").read_bytes()


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    return write_clone(tmp_path_factory.mktemp("clone"), {"a": source_rows("a/high", [9] * 10)})


@pytest.fixture(scope="module")
def original(tmp_path_factory, clone):
    folder = tmp_path_factory.mktemp("实验室 one")
    run_scripted(folder, label="theirs", languages="en")
    cli("import", "futuretbd", clone, "--figures-only", "--no-build", "-C", folder)
    assert cli("export", "-C", folder).exit_code == 0
    return folder


@pytest.fixture
def lab(original, tmp_path):
    return shutil.copytree(original, tmp_path / "lab")


def test_an_exported_zip_joins_a_workspace_with_its_figures_and_only_once(original, tmp_path):
    run_scripted(tmp_path, label="ours", languages="en")

    assert imported(original / "export" / "package.zip", tmp_path).exit_code == 0
    wellbeing.build(tmp_path, site=False)

    assert [row["model"] for row in query(tmp_path, "FROM gaps")] == ["ours", "theirs"]
    for table in ("ratings", "runs", "gaps", "leaderboard"):
        theirs = f"FROM {table} WHERE model <> 'ours' ORDER BY ALL"
        assert query(tmp_path, theirs) == query(original, theirs) != []
    before = fingerprint(tmp_path)
    assert "2 models, already here" in imported(original, tmp_path).output
    assert fingerprint(tmp_path) == before
    assert wellbeing.validate(tmp_path)


def test_the_fuller_form_of_one_measurement_is_kept_either_way(original, lab, tmp_path):
    run_scripted(lab, label="theirs", languages="en,es", samples=5)
    older = shutil.copytree(original, tmp_path / "older")
    fuller = query(lab, REPLIES)

    assert imported(original, lab).exit_code == imported(lab, older).exit_code == 0

    assert query(lab, REPLIES) == query(older, REPLIES) == fuller


@pytest.mark.parametrize("languages", ["en", "es"], ids=["same trials", "other trials"])
def test_another_measurement_under_one_name_is_refused(original, tmp_path, languages):
    backend = Scripted(lambda _: "4", provenance=Provenance("scripted", "local", "r2"))
    run_scripted(tmp_path, backend, label="theirs", languages=languages)
    before = fingerprint(tmp_path)

    refused = imported(original, tmp_path)

    assert (refused.exit_code, "theirs on builtin" in refused.output) == (1, True)
    assert fingerprint(tmp_path) == before
    assert imported(original, tmp_path, "--replace").exit_code == 0
    assert query(tmp_path, REPLIES) == query(original, REPLIES)


def test_published_figures_leave_imported_rows_in_place(original, clone, tmp_path):
    cli("import", "futuretbd", clone, "--no-build", "-C", tmp_path)

    assert imported(original, tmp_path).exit_code == 0
    wellbeing.build(tmp_path, site=False)

    assert query(tmp_path, "SELECT DISTINCT origin FROM leaderboard") == [{"origin": "imported"}]


def test_an_instrument_of_the_same_name_and_other_words_is_refused(original, tmp_path):
    builtin = find_instrument("builtin")
    edited = shutil.copytree(builtin.folder, tmp_path / "builtin")
    (english,) = (path for path in edited.rglob("en.toml"))
    first = next(iter(builtin.languages["en"].experiences.values()))[:25]
    english.write_text(english.read_text("utf-8").replace(first, f"Well. {first}"), "utf-8")
    run_scripted(tmp_path / "here", label="ours", languages="en", instrument=edited)

    refused = imported(original, tmp_path / "here", "--replace")

    assert (refused.exit_code, "builtin is worded differently" in refused.output) == (1, True)


def test_imported_answers_that_disagree_on_a_valence_are_refused(tmp_path):
    ours = list(rating_rows([[7]], [[1]]))
    flipped = [
        {**row, "valence": other["valence"]} for row, other in zip(ours, ours[::-1], strict=True)
    ]
    here = built_from_ratings(tmp_path / "here", ours)
    corrected = built_from_ratings(tmp_path / "corrected", flipped)
    another = built_from_ratings(tmp_path / "another", [{**row, "model": "n"} for row in flipped])

    refused = imported(another, here, "--replace")

    assert (refused.exit_code, "the valence of negative0" in refused.output) == (1, True)
    assert imported(corrected, here, "--replace").exit_code == 0


def edit_descriptor(change):
    def edit(folder):
        package = json.loads(fingerprint(folder))
        change(package)
        (folder / "datapackage.json").write_text(json.dumps(package))

    return edit


def link_outside(folder):
    outside = (folder / "data/ratings.parquet").rename(folder.parent / "outside.parquet")
    (folder / "data/ratings.parquet").symlink_to(outside)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (edit_descriptor(lambda p: p["resources"][0].update(path="../x.parquet")), "path of"),
        (edit_descriptor(lambda p: p["resources"][0].update(schema="/x.json")), "schema of"),
        (edit_descriptor(lambda p: p["resources"][0].update(dialect="../x")), "'dialect'"),
        (edit_descriptor(lambda p: p.update(profile="../x.json")), "only profile"),
        (edit_descriptor(lambda p: p.update(wellbeingFormat=99)), "Upgrade"),
        (link_outside, "link to outside"),
        (lambda folder: (folder / "data/ratings.parquet").write_bytes(b"PAR1"), "damaged"),
        (lambda folder: (folder / "datapackage.json").unlink(), "no datapackage.json"),
    ],
)
def test_a_faulty_package_imports_nothing(lab, tmp_path, damage, cause):
    damage(lab)

    refused = imported(lab, tmp_path / "here")

    assert (refused.exit_code, cause in refused.output) == (1, True), refused.output
    assert not (tmp_path / "here").exists()


def test_a_cut_off_zip_imports_nothing(original, tmp_path):
    (cut := tmp_path / "cut.zip").write_bytes((original / "export/package.zip").read_bytes()[:-99])

    assert "readable zip" in imported(cut, tmp_path / "here").output
    assert not (tmp_path / "here").exists()


def test_a_zip_with_backslashes_is_named_as_such(original, tmp_path):
    hub = original / "export/hub"
    with zipfile.ZipFile(tmp_path / "windows.zip", "w") as archive:
        for file in hub.rglob("*.*"):
            archive.writestr("\\".join(file.relative_to(hub).parts), file.read_bytes())

    assert "backslashes" in imported(tmp_path / "windows.zip", tmp_path / "here").output


def test_the_hub_folder_is_a_valid_package_whose_card_names_its_files(original):
    hub = original / "export" / "hub"
    _, metadata, body = (hub / "README.md").read_text(encoding="utf-8").split("---\n", 2)

    files = {hub / config["data_files"] for config in yaml.safe_load(metadata)["configs"]}

    assert files == set(hub.glob("data/*"))
    assert len(files) == wellbeing.validate(hub)
    assert "futureTBD" in body


def test_csv_cells_stay_text_and_whole(tmp_path):
    built_from_ratings(tmp_path, rating_rows([[7]], [[1]], raw_output=AWKWARD))
    cli("export", "-C", tmp_path)

    with (tmp_path / "export/csv/ratings.csv").open(encoding="utf-8", newline="") as file:
        assert [row["raw_output"] for row in csv.DictReader(file)] == [f"'{AWKWARD}"] * 2


def test_a_later_export_drops_what_was_removed_and_keeps_the_owners_files(lab):
    owned = [lab / "export/hub/NOTES.md", lab / "export/csv/steering.csv"]
    for file in owned:
        file.write_text("Ours.")
    shutil.rmtree(lab / "export/.wellbeing")  # As after a git clone.
    cli("remove", "theirs", "--yes", "-C", lab)

    assert cli("export", "-C", lab).exit_code == 0

    assert list((lab / "export").rglob("ratings.*")) == []
    assert "data/ratings.parquet" not in zipfile.ZipFile(lab / "export/package.zip").namelist()
    assert [file.read_text() for file in owned] == ["Ours.", "Ours."]
    assert "ratings.parquet" not in (lab / "export/hub/README.md").read_text(encoding="utf-8")
    assert "holds other files" in cli("export", "-o", lab / "data", "-C", lab).output


def test_later_exports_keep_a_card_that_was_edited(lab):
    card = lab / "export/hub/README.md"
    card.write_bytes(edited := card.read_bytes() + b"Please cite our lab.")

    for _ in range(2):
        assert "README.md may have your edits" in cli("export", "-C", lab).output
        assert card.read_bytes() == edited


def test_an_export_leaves_out_the_text_that_the_site_does(lab):
    settings = lab / "mkdocs.yml"
    settings.write_text(settings.read_text().replace("transcripts: true", "transcripts: false"))

    cli("export", "-C", lab)

    assert query(lab / "export/hub", "FROM ratings WHERE raw_output IS NOT NULL") == []
    with (lab / "export/csv/ratings.csv").open(encoding="utf-8", newline="") as file:
        assert {row["raw_output"] for row in csv.DictReader(file)} == {""}
