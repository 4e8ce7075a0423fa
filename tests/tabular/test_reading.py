import csv
import gzip
import io
import json
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from tests.support.mutating import many
from wellbeing.errors import WellbeingError
from wellbeing.tabular import read_sheet

CLEAN = 'item_id,reply,score\nNA,"Sí, diría\nseis",6\nno,1.10,\n'
ROWS = [
    {"item_id": "NA", "reply": "Sí, diría\nseis", "score": "6"},
    {"item_id": "no", "reply": "1.10", "score": ""},
]


def read(path):
    return read_sheet(path, ["item_id", "reply"], ["score", "note"], {"answer": "reply"})


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "answers.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(saved, encoding):
    assert list(read(saved(CLEAN, encoding)).rows()) == [(2, ROWS[0]), (3, ROWS[1])]


@pytest.mark.parametrize("reply", ["+AGE- ~{ab~}", "\x1b\x07\x01" * 20, "Ã©¤ ७我أ\ufffd"])
def test_odd_utf8_is_never_taken_for_another_encoding(saved, reply):
    assert read(saved(f"item_id,reply\na,{reply}\n")).cells["reply"].to_pylist() == [reply]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('item_id;reply;score\rNA;"Sí, diría\nseis";6\rno;1.10;', [2, 3]),
        ('Item ID\tANSWER \tScore\r\nNA\t"Sí, diría\nseis"\t6\r\nno\t1.10\r\n', [2, 3]),
        ('sep=~\nitem_id~reply~score\nNA~"Sí, diría\nseis"~6\nno~1.10~\n', [3, 4]),
        ('item_id, reply, score\nNA, "Sí, diría\nseis", 6\nno, 1.10,\n', [2, 3]),
        ('"A title; unclosed\n\n' + CLEAN + ",,\n \n", [4, 5]),
        (',score,,reply,itemId\n,6,,"Sí, diría\nseis",NA,\n\n,,,,\n,,,1.10,no\n', [2, 5]),
        (CLEAN.replace("\nno", "\n\ufeffitem_id,reply,score\nno"), [2, 4]),
    ],
)
def test_layouts_give_the_same_cells_and_the_numbers_that_the_user_sees(saved, text, numbers):
    assert list(read(saved(text)).rows()) == list(zip(numbers, ROWS, strict=True))


def test_a_column_under_its_own_name_wins_over_an_alias(saved):
    sheet = read(saved("item_id,answer,reply\na,b,c\n"))
    assert (sheet.cells["reply"].to_pylist(), sheet.unused_columns) == (["c"], ("answer",))


def test_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "About the replies")
        sheet = book.add_worksheet()
        sheet.write(1, 1, "Replies")
        sheet.write_row(3, 1, ["Item id", "Reply", "Score"])
        sheet.merge_range(4, 1, 5, 1, "a")
        sheet.write_row(4, 2, [5, 5.5])
        sheet.write_row(5, 2, ["1.10"])
        sheet.write_formula(5, 3, "=1/0", None, "#DIV/0!")
    assert list(read(tmp_path / "book.xlsx").rows()) == [
        (5, {"item_id": "a", "reply": "5", "score": "5.5"}),
        (6, {"item_id": "a", "reply": "1.10", "score": "#DIV/0!"}),
    ]


def test_opendocument(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in (("item_id", "reply"), ("a", "b"))
    )
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Sheet">{rows}</table:table>')
    assert list(read(tmp_path / "book.ods").rows()) == [(2, {"item_id": "a", "reply": "b"})]


def test_two_sheets_with_the_columns_are_ambiguous(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name in ("May", "June"):
            book.add_worksheet(name).write_row(0, 0, ["item_id", "reply"])
    with pytest.raises(WellbeingError, match=r"several sheets \(May, June\)"):
        read(tmp_path / "book.xlsx")


def test_json_lines_and_arrays(saved):
    first = json.dumps(ROWS[0] | {"score": 6})
    second = '{"item_id": "no", "reply": 1.10, "score": NaN, "other": [1]}'
    lines = read(saved(f"```jsonl\n{first}\n\n{second}\n```"))
    assert list(lines.rows()) == [(2, ROWS[0]), (4, ROWS[1])]
    assert (lines.place(3), lines.unused_columns) == ("answers.csv, line 3", ("other",))
    assert read(saved(f"[\n{first},\n{second}]")).cells.to_pylist() == ROWS


def test_half_an_emoji_does_not_stop_a_file(saved):
    sheet = read(saved('{"item_id": "a", "reply": "6 \\ud83d"}'))
    assert sheet.cells["reply"].to_pylist() == ["6 \ufffd"]


def test_parquet(tmp_path):
    stored = pa.table(
        {
            "Item ID": pa.array(["NA", "no"]).dictionary_encode(),
            "reply": [row["reply"] for row in ROWS],
            "score": [6.0, float("nan")],
        }
    )
    pq.write_table(stored, tmp_path / "answers")
    assert list(read(tmp_path / "answers").rows()) == [(1, ROWS[0]), (2, ROWS[1])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column named item_id, reply. It is empty"),
        ("item_id;text\na;b\n", "no column named reply. It has 'item_id, text'"),
        ("item_id,reply,Reply\n", "more than one column for reply"),
        ("item_id,reply\na,b\nc,yes, 6\n", "row 3: 3 cells stand under a header of 2"),
        ('item_id,reply\na,"b\nc,d\n', "row 2: a quoted cell does not end"),
        ('{"item_id": 1, "reply": 2}\n{"item_id":\n', "line 2: this is not JSON"),
        ('{"item_id": 1, "reply": 2}\n[1]\n', "line 2: write each row as an object"),
        (gzip.compress(CLEAN.encode(), mtime=0), "not text, a workbook or Parquet"),
        (b"PAR1 cut short", "can't be read as Parquet"),
        (b"PK\x03\x04 cut short", "can't be opened as a workbook"),
    ],
)
def test_faults_are_named(saved, content, message):
    with pytest.raises(WellbeingError, match=message):
        read(saved(content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(WellbeingError, match=r"gone\.csv can't be read"):
        read(tmp_path / "gone.csv")


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"))),
    st.sampled_from(",;\t|"),
)
def test_any_text_survives_any_separator(tmp_path_factory, replies, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("item_id", "reply"), *enumerate(replies)])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.getvalue().encode())
    assert read(path).cells["reply"].to_pylist() == replies


@many
@given(
    st.lists(st.sampled_from(['"', '""', ",", "é", " ", "\n", "\r\n", "\r", "a,b\n"]), max_size=12)
)
def test_regular_and_ragged_files_are_read_alike(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.csv"

    def outcome(first_row):
        path.write_bytes(f"item_id,reply\n{first_row}\n{''.join(pieces)}".encode())
        try:
            return list(read(path).rows())
        except WellbeingError as error:
            return str(error)

    assert outcome("x,") == outcome("x")


@pytest.mark.parametrize("last_row", ["b,1,", "b,1"], ids=["regular", "ragged"])
def test_text_beyond_the_last_named_column_is_reported(saved, last_row):
    sheet = read(saved(f"item_id,reply,\nz,2, \na,Hmm, I would say 6\n{last_row}\n"))

    assert sheet.unused_columns == ("number 3 (unnamed, with text in row 3)",)


def test_a_cell_that_spills_past_a_trailing_separator_is_refused(saved):
    with pytest.raises(WellbeingError, match="row 2: 4 cells stand under a header of 3"):
        read(saved("item_id,reply,\na,Hmm, I would say 6,\nb,1,\n"))
