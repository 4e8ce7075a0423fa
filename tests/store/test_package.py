"""The data package: what validates, what doesn't, and what a damaged one says."""

import json
import shutil

import frictionless
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wellbeing
from tests.support.workspaces import built_from_ratings, cli, query, rating_rows
from wellbeing.errors import WellbeingError


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    odd = [
        *rating_rows([[None]], [], language="no", raw_output="", outcome="empty"),
        *rating_rows([[None]], [], language="nan", raw_output="nan", outcome="unparsed"),
    ]
    folder = tmp_path_factory.mktemp("package") / "o'dd [1]*=ß 数据"
    return built_from_ratings(folder, rating_rows([[3, None, 7], [5]], [[1], [2]]), odd)


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def rewrite(folder, change, table="ratings"):
    path = folder / "data" / f"{table}.parquet"
    before = pq.read_table(path)
    rows = before.to_pylist()
    change(rows)
    pq.write_table(pa.Table.from_pylist(rows, before.schema), path)


def edit_descriptor(folder, change):
    package = json.loads((folder / "datapackage.json").read_text())
    change(package)
    (folder / "datapackage.json").write_text(json.dumps(package))


def test_stock_frictionless_accepts_it_nulls_and_all(original, folder):
    report = frictionless.validate(str(folder / "datapackage.json"))

    assert report.valid, report.flatten(["message"])
    assert cli("validate", "--full", "-C", original).exit_code == 0
    texts = query(
        original, "SELECT raw_output, rating FROM ratings WHERE language <> 'en' ORDER BY 1"
    )
    assert texts == [{"raw_output": "", "rating": None}, {"raw_output": "nan", "rating": None}]


def test_stock_frictionless_rejects_a_bad_rating(folder):
    rewrite(folder, lambda rows: rows[2].update(rating=9))

    assert frictionless.validate(str(folder / "datapackage.json")).flatten(["type"]) == [
        ["constraint-error"]
    ]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (
            lambda rows: rows[2].update(rating=9),
            "ratings, column rating, row 3: 9 is outside the scale of i, 1 to 7",
        ),
        (
            lambda rows: rows[1].update(valence="good"),
            "column valence, row 2: 'good' is not one of",
        ),
        (
            lambda rows: rows[4].update(language=None),
            "column language, row 5: the value is missing",
        ),
        (
            lambda rows: rows[0].update(rating=None),
            "ratings, row 1: column rating must have a value",
        ),
        (lambda rows: rows.append(rows[1]), "ratings, row 9: duplicates the key of row 2"),
        (lambda rows: rows[3].update(model="x"), "row 4: 'x', 'i' is not in models"),
    ],
)
def test_a_bad_row_is_named_and_never_built_upon(folder, change, named):
    rewrite(folder, change)
    descriptor = (folder / "datapackage.json").read_text()

    for command in (["validate"], ["build", "--no-site"]):
        result = cli(*command, "-C", folder)
        assert (result.exit_code, named in result.output) == (1, True), result.output
    assert (folder / "datapackage.json").read_text() == descriptor


def test_a_valid_but_changed_file_fails_its_hash(folder):
    rewrite(folder, lambda rows: rows[0].update(rating=4))

    assert "ratings: the file's hash differs" in cli("validate", "-C", folder).output
    assert "changed by another program" in cli("build", "--no-site", "-C", folder).output
    assert cli("validate", "-C", folder).exit_code == 0


def test_one_flipped_bit_in_any_column_is_never_built_upon(folder):
    path = folder / "data" / "ratings.parquet"
    content, group = path.read_bytes(), pq.read_metadata(path).row_group(0)
    for column in map(group.column, range(group.num_columns)):
        start = column.dictionary_page_offset or column.data_page_offset
        damaged = bytearray(content)
        damaged[start + column.total_compressed_size - 1] ^= 1
        path.write_bytes(damaged)

        with pytest.raises(WellbeingError, match=r"ratings\.parquet is damaged"):
            wellbeing.build(folder, site=False)


@pytest.mark.parametrize(
    "command", [["validate"], ["build", "--no-site"], ["query", "FROM ratings"]]
)
@pytest.mark.parametrize("kept", [0, 0.5, None], ids=["empty", "cut off", "deleted"])
def test_a_damaged_file_is_named(folder, command, kept):
    path = folder / "data" / "ratings.parquet"
    if kept is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])

    result = cli(*command, "-C", folder)

    assert (result.exit_code, "ratings.parquet" in result.output) == (1, True)


@pytest.mark.parametrize(("edited", "status"), [("description", 0), ("type", 1), ("name", 1)])
def test_a_schema_may_differ_only_in_its_descriptions(folder, edited, status):
    file = folder / "schemas" / "ratings.json"
    schema = json.loads(file.read_text())
    schema["fields"][0][edited] = "number"
    file.write_text(json.dumps(schema))

    assert cli("validate", "-C", folder).exit_code == status


def test_a_build_mends_results_and_schemas_and_keeps_the_owners_metadata(folder):
    (folder / "data" / "gaps.parquet").write_bytes(b"junk")
    (folder / "schemas" / "ratings.json").write_text("{}")
    edit_descriptor(folder, lambda package: package.update(title="Our lab's runs"))
    assert "schemas/ratings.json is missing or was edited" in cli("validate", "-C", folder).output

    wellbeing.build(folder, site=False)

    assert cli("validate", "--full", "-C", folder).exit_code == 0
    assert json.loads((folder / "datapackage.json").read_text())["title"] == "Our lab's runs"


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda package: package.update(wellbeingFormat=99), "format version 99, newer"),
        (lambda package: package.pop("wellbeingFormat"), "not a wellbeing package"),
        (lambda package: package["resources"][0].update(path="../x"), "must be data/"),
        (lambda package: package["resources"].pop(), "does not list it"),
        (lambda package: package.update(licenses="free"), "datapackage.json: "),
    ],
)
def test_a_wrong_descriptor_is_named(folder, change, named):
    edit_descriptor(folder, change)

    with pytest.raises(WellbeingError, match=named):
        wellbeing.validate(folder)


def test_checking_a_download_leaves_no_trace(folder):
    shutil.rmtree(folder / ".wellbeing")
    before = sorted(folder.rglob("*"))

    wellbeing.validate(folder)

    assert sorted(folder.rglob("*")) == before
