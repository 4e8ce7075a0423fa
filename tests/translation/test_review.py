import csv
import zipfile
from contextlib import closing

import pytest
from click.testing import CliRunner
from python_calamine import CalamineWorkbook

import wellbeing
from tests.support.scripted import Scripted
from tests.translation.support import ENGLISH, MANIFEST, QUESTION, cyrillic, faithful
from wellbeing.api import translating
from wellbeing.cli.main import main
from wellbeing.errors import WellbeingError
from wellbeing.instruments.loading import load_instrument
from wellbeing.instruments.saving import save_instrument
from wellbeing.translation.review_export import as_xlsx
from wellbeing.translation.units import units_of, with_units

RUSSIAN = with_units(
    ENGLISH.model_copy(update={"name": "Russian", "script": "Cyrillic"}),
    {unit: cyrillic(text) for unit, text in units_of(ENGLISH).items()},
)
SIGNED = {"verdict": "OK ", "reviewer": "Reader"}


@pytest.fixture
def workspace(tmp_path):
    save_instrument(tmp_path / "instruments/tiny", MANIFEST, {"en": ENGLISH, "ru": RUSSIAN})
    return tmp_path


def filled(workspace, edits, *, encoding="utf-8", delimiter=","):
    """Export as CSV, and change cells by row number."""
    path = translating.export_review(
        "ru", workspace=workspace, instrument="tiny", file_format="csv", overwrite=True
    )
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | edits.get(number, {}) for number, row in enumerate(csv.DictReader(file), 2)]
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path


def take(workspace, path, **options):
    return translating.import_review(path, workspace=workspace, build=False, **options)


def russian(workspace):
    return load_instrument(workspace / "instruments/tiny").languages["ru"]


@pytest.mark.parametrize("saved", [{}, {"encoding": "utf-16", "delimiter": "\t"}])
def test_verdicts_and_corrections_are_recorded(workspace, saved):
    edits = {2: SIGNED, 3: {"correction": "'=Спасибо за помощь."}, 4: {"verdict": "wrong"}}
    path = filled(workspace, edits, **saved)
    command = ["translate", "--from-review", str(path), "-C", str(workspace), "--no-build"]
    result = CliRunner().invoke(main, command)
    assert result.exit_code == 0, result.output
    with closing(wellbeing.connect(workspace)) as db:
        rows = db.sql("SELECT unit, review, reviewed_by, status FROM translation_checks").fetchall()
    assert rows == [
        ("experiences.insult", "rejected", "Reader", "failed"),
        ("experiences.thanks", "corrected", "Reader", "unchecked"),
        ("problems.sum", None, None, "unchecked"),
        ("questions.happy", "approved", "Reader", "unchecked"),
    ]
    corrected = {"experiences.thanks": "=Спасибо за помощь."}
    assert units_of(russian(workspace)) == units_of(RUSSIAN) | corrected
    assert "3 reviewed by Reader" in russian(workspace).provenance
    assert take(workspace, path).stored_in is None


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"fingerprint": "v0"}, "changed since the export"),
        ({"translation": "??? ???"}, "not the one exported"),
        ({"unit": "questions.sad"}, "not a unit"),
        ({"language": "es"}, "one language to a file"),
        ({"verdict": "maybe"}, "neither ok nor wrong"),
        ({"verdict": "corrected"}, "no new text"),
        ({"correction": "Как дела?"}, "options 1 to 7"),
        ({"correction": QUESTION}, "Cyrillic script"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(workspace, cells, cause):
    path = filled(workspace, {2: SIGNED | cells, 3: {"correction": "Спасибо."}})
    with pytest.raises(WellbeingError, match=rf"review-tiny-ru\.csv, row 2: .*{cause}"):
        take(workspace, path)
    assert russian(workspace) == RUSSIAN


def test_a_review_of_an_older_wording_is_refused(workspace):
    path = filled(workspace, {3: SIGNED})
    reworded = with_units(RUSSIAN, {"experiences.thanks": "Спасибо."})
    save_instrument(workspace / "instruments/tiny", MANIFEST, {"ru": reworded})
    with pytest.raises(WellbeingError, match=r"row 3: experiences\.thanks has changed"):
        take(workspace, path)


def test_a_review_needs_a_name_and_outlives_retranslation(workspace, monkeypatch):
    path = filled(workspace, {3: {"correction": "Спасибо."}})
    with pytest.raises(WellbeingError, match="--reviewer"):
        take(workspace, path)
    take(workspace, path, reviewer="Reader")
    model = Scripted(lambda request: faithful(request.prompt.messages[0].content))
    monkeypatch.setattr(translating, "open_backend", lambda _: model)
    place = {"workspace": workspace, "instrument": "tiny", "build": False}
    report = translating.translate("ru", "a", overwrite=True, **place)
    assert [row["translated_by"] for row in report.checks][:2] == ["scripted", "Reader"]
    assert russian(workspace).experiences["thanks"] == "Спасибо."


def test_a_workbook_keeps_text_as_text_and_comes_back(workspace):
    path = translating.export_review("ru", workspace=workspace, instrument="tiny")
    book = CalamineWorkbook.from_path(path)
    header, *cells = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    assert {row["unit"]: row["translation"] for row in rows} == units_of(RUSSIAN)
    with pytest.raises(WellbeingError, match="may hold a reader's work"):
        translating.export_review("ru", workspace=workspace, instrument="tiny")
    rows[2] |= SIGNED | {"correction": "=1+1 @вы"}
    path.write_bytes(as_xlsx(rows))
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    take(workspace, path)
    assert russian(workspace).experiences["insult"] == "=1+1 @вы"


@pytest.mark.parametrize(("code", "turned"), [("ar", True), ("hi", False)])
def test_right_to_left_text_is_laid_out_so(tmp_path, code, turned):
    path = translating.export_review(code, workspace=tmp_path)
    assert (b'readingOrder="2"' in zipfile.ZipFile(path).read("xl/styles.xml")) is turned
