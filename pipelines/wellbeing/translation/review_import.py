"""Taking a reader's spreadsheet back. One bad row refuses the whole file."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from wellbeing.errors import WellbeingError
from wellbeing.spreadsheets import FORMULA_STARTS
from wellbeing.tabular import read_sheet
from wellbeing.translation.draft import Draft
from wellbeing.translation.evidence import Review, Verdict
from wellbeing.translation.replies import UnusableError, require_fit
from wellbeing.translation.review_export import fingerprint
from wellbeing.translation.scripts import in_script
from wellbeing.translation.units import option_keys, text_hash

REQUIRED = ("unit", "translation", "verdict", "correction", "instrument", "language", "fingerprint")
FAULTS_SHOWN = 10
_VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys(("ok", "okay", "yes", "y", "good", "approve", "approved"), "approved"),
    **dict.fromkeys(("wrong", "no", "n", "bad", "reject", "rejected"), "rejected"),
    "corrected": "corrected",
}
# What a spreadsheet shows, and saves, in place of text that it took for a formula.
_FORMULA_ERRORS = ("#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#N/A", "#DIV/0!", "#NUM!", "Err:5")

Cells = Mapping[str, str]


@dataclass(frozen=True)
class ReviewSheet:
    """`rows` are keyed by their place in the file, such as `review.xlsx, row 14`."""

    name: str
    rows: Mapping[str, Cells]

    @classmethod
    def read(cls, path: Path) -> Self:
        sheet = read_sheet(path, REQUIRED, ("comment", "reviewer"))
        rows = {
            sheet.place(number): {name: _as_typed(cell) for name, cell in cells.items()}
            for number, cells in sheet.rows()
        }
        return cls(sheet.name, rows)

    def commonest(self, column: str) -> str:
        counts = Counter(cells[column] for cells in self.rows.values() if cells[column])
        if not counts:
            raise WellbeingError(
                f"{self.name} has no row that names its {column}. "
                "Fill in a file from `wellbeing export review`."
            )
        return counts.most_common(1)[0][0]


def apply_review(draft: Draft, sheet: ReviewSheet, reviewer: str | None) -> Counter[Verdict]:
    """Change the draft, and count the verdicts. `reviewer` signs rows that name nobody."""
    named = {cells.get("reviewer", "") for cells in sheet.rows.values()} - {""}
    default = (reviewer or "").strip() or (named.pop() if len(named) == 1 else "")
    taken: dict[str, tuple[str, Review]] = {}
    faults = []
    for place, cells in sheet.rows.items():
        try:
            judged = _judge(draft, cells, cells.get("reviewer") or default)
            if judged and taken.setdefault(cells["unit"], judged) != judged:
                raise UnusableError(f"an earlier row says otherwise of {cells['unit']}. Keep one")
        except UnusableError as error:
            faults.append(f"{place}: {error}.")
    if faults:
        more = [f"And {len(faults) - FAULTS_SHOWN} more."] * (len(faults) > FAULTS_SHOWN)
        raise WellbeingError("\n".join([*faults[:FAULTS_SHOWN], *more, "Nothing was changed."]))
    if not taken:
        raise WellbeingError(f"{sheet.name} has no verdict or correction yet. Fill some in.")
    for unit, (text, review) in taken.items():
        if text != draft.texts.get(unit):
            draft.reword(unit, text, review.by)
        draft.evidence.reviews[unit] = review
    return Counter(review.verdict for _, review in taken.values())


def _judge(draft: Draft, cells: Cells, reviewer: str) -> tuple[str, Review] | None:
    """The unit's text after this row, and its review. None for a row that was not read."""
    unit, correction = cells["unit"], cells["correction"]
    text = draft.texts.get(unit, "")
    current = unit in draft.english and cells["fingerprint"].lower() == fingerprint(draft, unit)
    if current and not _same(cells["translation"], text):
        raise UnusableError(
            "its translation is not the one exported. Restore it and put changes under "
            "correction; if its letters are garbled, save the file as xlsx or in UTF-8"
        )
    if not (cells["verdict"] or correction):
        return None
    _require_belonging(draft, cells)
    if not current:
        return text, _already_taken(draft, unit, correction)
    if not reviewer:
        raise UnusableError("it names no reviewer. Fill that column in, or pass --reviewer")
    verdict = _verdict(cells, text)
    if verdict == "corrected":
        _require_fit_correction(draft, unit, correction)
        text = correction
    return text, Review(
        by=reviewer,
        made_for=text_hash(draft.english[unit], text),
        verdict=verdict,
        date=datetime.now(UTC).date().isoformat(),
        comment=cells.get("comment") or None,
    )


def _require_belonging(draft: Draft, cells: Cells) -> None:
    if cells["language"].lower() != draft.code or cells["unit"] not in draft.english:
        raise UnusableError(
            f"{cells['unit']!r} in {cells['language']!r} is not a unit of {draft.instrument.name} "
            f"in {draft.code}. Restore the row, and keep one language to a file"
        )


def _already_taken(draft: Draft, unit: str, correction: str) -> Review:
    """A reader may send the same file again, further filled in."""
    review = draft.standing(unit).review
    if review and correction and _same(correction, draft.texts[unit]):
        return review
    raise UnusableError(
        f"{unit} has changed since the export, or its fingerprint was edited. "
        "Delete the row, and review that unit in a new export"
    )


def _verdict(cells: Cells, text: str) -> Verdict:
    said = cells["verdict"]
    verdict = _VERDICTS.get(said.casefold())
    if said and verdict is None:
        raise UnusableError(f"the verdict {said!r:.40} is neither ok nor wrong. Choose one")
    if cells["correction"] and not _same(cells["correction"], text):
        return "corrected"
    if verdict == "corrected" or not text:
        raise UnusableError("it gives no new text. Write one under correction")
    return verdict or "approved"


def _require_fit_correction(draft: Draft, unit: str, correction: str) -> None:
    english, script = draft.english[unit], draft.header.script
    try:
        require_fit(correction, option_keys(unit, english))
        if correction.startswith(_FORMULA_ERRORS):
            raise UnusableError("the spreadsheet took it for a formula; type ' before it")
        if in_script(correction, script, english) is False:
            raise UnusableError(f"it is not in the {script} script; remarks go under comment")
    except UnusableError as error:
        raise UnusableError(f"the correction can't be used: {error}") from error


def _as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a CSV cell from being a formula."""
    text = cell.replace("\r\n", "\n").replace("\r", "\n").strip()
    return text[1:].strip() if text[:1] == "'" and text[1:].startswith(FORMULA_STARTS) else text


def _same(cell: str, text: str) -> bool:
    """Saving a file may change spaces and the composition of accents, but not line counts."""
    return _lines(cell) == _lines(_as_typed(text))


def _lines(text: str) -> list[list[str]]:
    return [line.split() for line in unicodedata.normalize("NFC", text).splitlines()]
