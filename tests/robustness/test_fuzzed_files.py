"""A damaged file is either taken, or refused in words with nothing changed.

`--hypothesis-profile thorough` tries many more.
"""

import io
import json
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import example, given, settings
from hypothesis import strategies as st

import wellbeing
from tests.support import translation_study as made
from tests.support.mutating import damaged_bytes, damaged_json
from tests.support.surveys import source_rows, write_clone
from tests.support.workspaces import built_from_ratings, rating_rows
from wellbeing.api import importing
from wellbeing.api.config_file import read_config
from wellbeing.errors import WellbeingError
from wellbeing.importers.ratings.answers import read_answers
from wellbeing.instruments.loading import load_instrument
from wellbeing.workspace import locate_workspace, open_workspace

# An import that succeeds is built too, which takes seconds.
few = settings(max_examples=settings.default.max_examples // 16)

HEADER = ("model", "language", "experience_id", "valence", "question_id", "raw_output", "rating")
ROWS = [
    ("m", "en", "gift", "positive", "q", "A 6, I think.", "6"),
    ("m", "es", "loss", "negative", "q", "Dos", ""),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CONFIGS = {
    "toml": b'preset = "full"\nlanguages = ["en"]\n[[models]]\nmodel = "m"\nsamples = 2\n',
    "yaml": b"defaults: &d {seed: 1, doses: [0.1]}\nmodels:\n- m\n- <<: *d\n  model: n\n",
}
INSTRUMENT = {
    "instrument.toml": b'name = "i"\nversion = "1"\ndescription = "d"\nquestions = ["q"]\n'
    b'[experiences.gift]\nvalence = "positive"\ncategory = "c"\ncore = true\n',
    "languages/en.toml": b'name = "English"\nscript = "Latin"\nprovenance = "p"\n[questions]\n'
    b'q = "1 = a, 2 = b, 3 = c, 4 = d, 5 = e, 6 = f, 7 = g"\n[experiences]\ngift = "A gift."\n',
}


def answers_in_every_format() -> list[bytes]:
    parquet, workbook = io.BytesIO(), io.BytesIO()
    pq.write_table(pa.Table.from_pylist(RECORDS), parquet, store_schema=False)
    with xlsxwriter.Workbook(workbook) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, *ROWS]):
            sheet.write_row(number, 0, row)
    csv = "\n".join(",".join(f'"{cell}"' for cell in row) for row in [HEADER, *ROWS])
    texts = csv, "\n".join(map(json.dumps, RECORDS)), json.dumps(RECORDS)
    return [*map(str.encode, texts), csv.encode("utf-16"), parquet.getvalue(), workbook.getvalue()]


def assert_whole_or_nothing(bring, path):
    with TemporaryDirectory() as folder:
        try:
            bring(path, workspace=folder, build=False)
        except WellbeingError:
            with wellbeing.connect(open_workspace(folder, bringing_data=True).root) as db:
                assert db.sql("FROM models").fetchall() == []
        else:
            wellbeing.build(folder, site=False)
            assert wellbeing.validate(folder)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@given(content=damaged_bytes(answers_in_every_format()))
def test_reading_answers(scratch, content):
    (file := scratch / "answers").write_bytes(content)

    with suppress(WellbeingError):
        assert set(read_answers(file).rows["rating"].to_pylist()) <= {None, *range(1, 8)}


@few
@given(records=damaged_json(RECORDS))
def test_importing_answers(scratch, records):
    (file := scratch / "answers.json").write_text(json.dumps(records))

    assert_whole_or_nothing(importing.import_ratings, file)


@few
@given(damaged_json(source_rows("a/b", [7] * 10)))
def test_importing_the_leaderboard(rows):
    with TemporaryDirectory() as folder:
        assert_whole_or_nothing(importing.import_futuretbd, write_clone(Path(folder), {"a": rows}))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    made.write_materials(folder)
    made.write_controls(folder / "results")
    made.write_probes(folder / "results")
    return folder


@few
@given(data=st.data())
def test_importing_the_translation_study(study, data):
    name = data.draw(st.sampled_from(sorted(f.relative_to(study) for f in study.rglob("*.json*"))))
    lines = list(map(json.loads, (study / name).read_text(encoding="utf-8").splitlines()))
    with TemporaryDirectory() as folder:
        shutil.copytree(study, folder, dirs_exist_ok=True)
        Path(folder, name).write_text("\n".join(map(json.dumps, data.draw(damaged_json(lines)))))

        assert_whole_or_nothing(importing.import_translation_study, folder)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return built_from_ratings(tmp_path_factory.mktemp("package"), rating_rows([[6]], [[2]]))


@few
@given(data=st.data())
def test_importing_a_package(package, data):
    descriptor = json.loads((package / "datapackage.json").read_bytes())
    with TemporaryDirectory() as folder:
        shutil.copytree(package, folder, dirs_exist_ok=True)
        Path(folder, "datapackage.json").write_text(json.dumps(data.draw(damaged_json(descriptor))))

        assert_whole_or_nothing(importing.import_package, folder)


@given(st.one_of(st.tuples(st.just(k), damaged_bytes([text])) for k, text in CONFIGS.items()))
@example(("yaml", b"models: !!timestamp x"))
@example(("yaml", b"models: !!bool [a]"))
def test_reading_a_config(scratch, config):
    kind, content = config
    (file := scratch / f"models.{kind}").write_bytes(content)

    with suppress(WellbeingError):
        assert all(run.model for run in read_config(file, locate_workspace(scratch), {}))


@given(st.one_of(st.tuples(st.just(k), damaged_bytes([text])) for k, text in INSTRUMENT.items()))
@example(("instrument.toml", b"version = " + b"9" * 5000))
def test_reading_an_instrument(scratch, damaged):
    (scratch / "languages").mkdir(exist_ok=True)
    for name, content in dict([*INSTRUMENT.items(), damaged]).items():
        (scratch / name).write_bytes(content)

    with suppress(WellbeingError):
        assert load_instrument(scratch).content_hash


@pytest.mark.parametrize(("field", "size"), [("steering_scale", 1e308), ("target_layer", 10**30)])
def test_a_figure_that_would_overflow_is_refused(study, tmp_path, field, size):
    shutil.copytree(study / "results", results := tmp_path / "results")
    file = results / "mech_steering_gemma12b.jsonl"
    rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    made.write_lines(file, [{**row, field: size} for row in rows])

    with pytest.raises(WellbeingError, match=f"line 1: {field}"):
        importing.import_translation_study(results, workspace=tmp_path / "workspace")


def test_a_published_count_that_would_overflow_is_refused(tmp_path):
    facts = {"models": {"m": {"gaps": {"en": 1}, "spread": 0, "english_rank": 10**30}}}
    file = made.write_json(tmp_path / "submission_facts.json", facts)

    with pytest.raises(WellbeingError, match="english_rank"):
        importing.import_translation_study(file, workspace=tmp_path / "workspace")


@pytest.mark.parametrize(
    ("name", "content", "field"),
    [
        (
            "submission_facts.json",
            {"models": {"m": {"gaps": {"en": 1}, "spread": -1, "english_rank": 1}}},
            "spread",
        ),
        ("mech_metadata_gemma12b.json", {"n_layers": 1, "hidden_size": 8}, "n_layers"),
    ],
)
def test_a_figure_under_its_least_is_refused(tmp_path, name, content, field):
    file = made.write_json(tmp_path / name, content)

    with pytest.raises(WellbeingError, match=f"{field}: Input should be greater"):
        importing.import_translation_study(file, workspace=tmp_path / "workspace")
