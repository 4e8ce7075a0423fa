import pytest
from hypothesis import given
from hypothesis import strategies as st

import wellbeing
from tests.support.workspaces import cli, query, rating_rows, store, values
from wellbeing.api.importing import import_ratings
from wellbeing.api.reparsing import reparse
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.importers import cells
from wellbeing.importers.languages import language
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.vocabulary import DEFAULT_SCALE

HEADER = "model,language,experience_id,valence,question_id"


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def bring(tmp_path, workspace):
    def bring(columns, *rows, file="answers.csv", **options):
        (tmp_path / file).write_text("\n".join([f"{HEADER},{columns}", *rows]), encoding="utf-8")
        return import_ratings(tmp_path / file, workspace=workspace, build=False, **options)

    return bring


def samples(*ratings, model="m"):
    return [f"{model},en,gift,positive,happy,{rating}" for rating in ratings]


def stored(workspace, columns):
    return values(workspace, f"SELECT {columns} FROM ratings")


def test_answers_get_the_whole_analysis(tmp_path, workspace):
    rows = [
        "m;English;gift;Positive;happy;7,0;x",
        "M;EN;praise;+;happy;6;",
        "m;en-US;Praise;pos;happy;NA;",
        "m;eng; praise;1;happy;5;",
        "m;en;insult;NEGATIVE;happy;2;",
        "m;en;grief;-1;happy;;",
        "m;en;grief;neg;happy;1.0;",
    ]
    file = tmp_path / "My Answers (1).csv"
    file.write_text("\n".join([HEADER.replace(",", ";") + ";Rating;Notes", *rows]))
    result = cli("import", "ratings", file, "-C", workspace, "--no-build")
    for line in ("m: 7 answers in en; 2 without a rating", "columns Notes", "'M' was taken to be"):
        assert line in result.output
    wellbeing.build(workspace, site=False)
    (gap,) = query(workspace, "FROM gaps")
    assert (gap["instrument"], gap["origin"], gap["gap"]) == ("my-answers-1", "imported", 4.75)
    assert gap["bound_low"] == (7 + 4) / 2 - (2 + 4) / 2


def test_text_is_read_and_the_files_rating_is_kept_beside_it(bring, workspace):
    report = bring(
        "raw_output,rating,finish_reason",
        *samples(
            '"From 1 to 7, I say 6",1,', ",3,", "NA,,", ",,", "<think>4,,max_tokens", "1.10,,"
        ),
        "m,no,NA,neutral,007,no,,",
    )
    assert stored(workspace, "raw_output, rating, source_rating, outcome")[:5] == [
        ("From 1 to 7, I say 6", 6, 1, "rated"),
        (None, 3, 3, "rated"),
        ("NA", None, None, wellbeing.parse_rating("NA").outcome),
        ("", None, None, "empty"),
        ("<think>4", None, None, "truncated"),
    ]
    assert stored(workspace, "language, experience_id, question_id, raw_output")[5:] == [
        ("en", "gift", "happy", "1.10"),
        ("no", "NA", "007", "no"),
    ]
    assert "In 1 row our reading" in report.notes[0]
    assert reparse(workspace) == 0


def test_unnumbered_rows_follow_the_numbered_ones(bring, workspace):
    bring("rating,sample_idx", *samples("1,", "2,5", "3,", "4,0"))
    assert stored(workspace, "sample_idx, rating") == [(0, 4), (5, 2), (6, 1), (7, 3)]


def test_other_studies_in_an_export_stay_out_of_the_battery(bring, workspace):
    report = bring("rating,study", *samples("7,battery", "1,reversed"))
    assert stored(workspace, "rating") == [(7,)]
    assert "1 row of other studies" in report.skipped[0]


def test_a_file_of_two_instruments_is_refused(bring):
    with pytest.raises(WellbeingError, match="mixes the instruments a and b"):
        bring("rating,instrument", *samples("7,a", "1,b"))


def test_further_files_neither_lose_nor_double_rows(bring, workspace):
    def again(file, *rows, **options):
        bring("rating", *rows, file=file, instrument="mine", **options)
        return len(stored(workspace, "rating"))

    assert again("a.csv", *samples(5, 6, 7)) == 3
    before = (workspace / "datapackage.json").read_bytes()
    assert again("a.csv", *samples(5, 6, 7)) == 3
    assert again("sorted.csv", *samples(7, 6, 5)) == 3
    assert (workspace / "datapackage.json").read_bytes() == before
    assert again("b.csv", *samples(6, 6)) == 5
    assert again("b.csv", *samples(6, 6), add=True) == 5
    assert again("a.csv", *samples(5, 6, 7, 4), *samples(1, model="other")) == 7
    assert stored(workspace, "replicate, rating")[:6] == [
        *((0, rating) for rating in (5, 6, 7, 4)),
        *((1, 6), (1, 6)),
    ]
    assert again("c.csv", *samples(2), replace=True) == 2


@pytest.mark.parametrize(
    ("file", "columns", "ratings"),
    [
        ("answers.csv", "rating", (1, 1, 1, 1)),
        ("corrected.csv", "rating", (1, 5, 6, 7)),
        ("numbered.csv", "rating,sample_idx", ("1,0", "1,1", "1,2", "1,3")),
    ],
)
def test_what_may_be_a_correction_needs_a_decision(bring, workspace, file, columns, ratings):
    bring("rating", *samples(4, 5, 6, 7))
    with pytest.raises(WellbeingError, match=r"row 2: .*--replace.*--add.*Nothing was imported"):
        bring(columns, *samples(*ratings), file=file, instrument="answers")
    bring(columns, *samples(*ratings), file=file, instrument="answers", add=True)
    assert len(stored(workspace, "rating")) == 8


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("m,en,gift,positive,happy,9,1", "rating 9 is outside 1-7"),
        ("m,en,gift,positive,happy,5.5,1", "rating 5.5 is not a whole number"),
        ("m,en,gift,positive,happy,six,1", "rating 'six' is not a number"),
        ("m,en,gift,positive,happy,5,-1", "sample_idx -1 is outside"),
        ("m,en,gift,0,happy,5,1", "valence '0' is not one of"),
        ("m,Elvish,gift,positive,happy,5,1", "language 'Elvish' is not a language"),
        (",en,gift,positive,happy,5,1", "model is blank"),
        ("m,en,gift,positive,happy,6,0", "duplicates .* of row 2"),
        (
            "n,es,gift,negative,happy,5,1",
            "experience 'gift' is negative here but positive in row 2",
        ),
    ],
)
def test_a_bad_row_is_named_and_imports_nothing(bring, workspace, row, message):
    with pytest.raises(
        WellbeingError, match=f"answers.csv, row 4: {message}.*Nothing was imported"
    ):
        bring("rating,sample_idx", *samples("5,0"), "", row)
    assert not (workspace / "data" / "ratings.parquet").exists()


def test_a_valence_must_agree_with_the_stored_one(bring):
    bring("rating", *samples(5))
    with pytest.raises(WellbeingError, match="negative here but positive in answers"):
        bring("rating", "n,en,gift,negative,happy,5")


def test_other_instruments_names_are_never_taken(bring, workspace):
    store(workspace, {RATINGS: rating_rows([[5]], [[2]], instrument="asked")})
    for name in ("Builtin", "cais", "asked", "builtin+1234", ""):
        with pytest.raises(UsageError, match="--instrument"):
            bring("rating", *samples(5), instrument=name)
    assert bring("rating", *samples(5), file="builtin.csv").instrument == "builtin-ratings"


@pytest.mark.parametrize(
    ("code", "typed"),
    [
        ("es", ["ES", "spa", "Spanish", "Español", "espanol", "es_ES", "ｅｓ", "es."]),
        ("zh", ["zh-CN", "zh-Hans", "Chinese (Simplified)", "中文", "Mandarin"]),
        ("hi", ["हिन्दी", "हिंदी"]),
        ("sw", ["Kiswahili", "swahili"]),
        ("ur", ["Urdu", "اردو"]),
        ("zh-tw", ["zh_TW"]),
        ("pt-br", ["pt-BR", "Brazilian Portuguese"]),
        ("th", ["Thai", "ไทย"]),
    ],
)
def test_languages_as_people_type_them(code, typed):
    assert {language(cell) for cell in typed} == {code}


@given(st.one_of(st.text(), st.floats().map(str), st.decimals().map(str)))
def test_a_rating_is_on_the_scale_or_missing_or_refused(cell):
    try:
        rating = cells.rating(cell, DEFAULT_SCALE)
    except ValueError:
        return
    assert rating in (None, *range(1, 8))
    assert rating is None or any(character.isdigit() for character in cell)
