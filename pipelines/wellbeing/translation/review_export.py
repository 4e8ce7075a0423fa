"""The spreadsheet that a fluent reader fills in."""

import io
from collections.abc import Iterator, Mapping, Sequence

import xlsxwriter

from wellbeing.errors import WellbeingError
from wellbeing.spreadsheets import write_csv
from wellbeing.translation.draft import Draft
from wellbeing.translation.scripts import is_right_to_left
from wellbeing.translation.units import text_hash

# Each column and its width in characters.
COLUMNS = {
    "unit": 24,
    "english": 50,
    "translation": 50,
    "verdict": 10,
    "correction": 50,
    "comment": 30,
    "reviewer": 18,
    "back_translation": 50,
    "checks": 30,
    "instrument": 12,
    "language": 10,
    "fingerprint": 20,
}
TO_FILL = ("verdict", "correction", "comment", "reviewer")
INSTRUCTIONS = (
    "Compare each translation with its English: the meaning, the tone and the strength.",
    "verdict: choose ok or wrong. Leave it blank in rows that you have not read.",
    "correction: to change a translation or supply a missing one, write the whole new text here. "
    "Keep marks such as 1 = and A =, in their order. Alt+Enter starts a new line.",
    "reviewer: your name as it may be published. Once is enough if you are the only reader.",
    "Leave the other columns as they are. You may sort, filter and delete rows.",
    "Some texts are abusive or distressing on purpose.",
)
LONGEST_XLSX_CELL = 32_767
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT = 1, 2

Rows = Sequence[Mapping[str, str]]


def fingerprint(draft: Draft, unit: str) -> str:
    """It starts with a letter, or a spreadsheet might read it as a number."""
    return "v" + text_hash(draft.english[unit], draft.texts.get(unit, ""))


def review_rows(draft: Draft, instrument: str) -> Iterator[dict[str, str]]:
    """`instrument` is the name by which the workspace finds it again."""
    checked = {row["unit"]: row for row in draft.checks()}
    for unit, english in draft.english.items():
        standing = draft.standing(unit)
        check = checked.get(unit, {"status": "not translated", "reason": None})
        findings = ": ".join(str(part) for part in (check["status"], check["reason"]) if part)
        if standing.review:
            findings += f" ({standing.review.verdict} by {standing.review.by})"
        yield {
            **dict.fromkeys(TO_FILL, ""),
            "unit": unit,
            "english": english,
            "translation": draft.texts.get(unit, ""),
            "back_translation": standing.back.text if standing.back else "",
            "checks": findings,
            "instrument": instrument,
            "language": draft.code,
            "fingerprint": fingerprint(draft, unit),
        }


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    write_csv(text, list(COLUMNS), ([row[name] for name in COLUMNS] for row in rows))
    # Without the byte order mark, Excel reads it in the system's old code page.
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(rows: Rows) -> bytes:
    backwards = is_right_to_left("".join(row["translation"] for row in rows))
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Review"), book.add_format({"bold": True})
        for at, (name, width) in enumerate(COLUMNS.items()):
            style = book.add_format(_style(name, backwards))
            sheet.set_column(at, at, width, style)
            sheet.write_string(0, at, name, bold)
            for number, row in enumerate(rows, 1):
                if len(row[name]) > LONGEST_XLSX_CELL:
                    raise WellbeingError(f"{row['unit']} is too long for xlsx. Export it as CSV.")
                if row[name]:
                    sheet.write_string(number, at, row[name], style)
        verdict = list(COLUMNS).index("verdict")
        choices = {"validate": "list", "source": ["ok", "wrong"]}
        sheet.data_validation(1, verdict, max(len(rows), 1), verdict, choices)
        sheet.autofilter(0, 0, len(rows), len(COLUMNS) - 1)
        sheet.freeze_panes(1, 1)
        guide = book.add_worksheet("How to review")
        guide.set_column(0, 0, 100, book.add_format({"text_wrap": True}))
        guide.write_column(0, 0, INSTRUCTIONS)
    return content.getvalue()


def _style(column: str, backwards: bool) -> dict[str, object]:
    turned = backwards and column in {"translation", "correction"}
    return {
        # The text format keeps what a reader types from becoming a formula, number or date.
        "num_format": "@",
        "text_wrap": True,
        "valign": "top",
        "align": "right" if turned else "left",
        "reading_order": _RIGHT_TO_LEFT if turned else _LEFT_TO_RIGHT,
        **({"bg_color": "#FFF8DC"} if column in TO_FILL else {}),
    }
