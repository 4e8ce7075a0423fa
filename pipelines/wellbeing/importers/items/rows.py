"""What files of experiences and of questions share: one item a row, with an id and a language."""

import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.importers import cells
from wellbeing.importers.languages import language
from wellbeing.tabular import Sheet, read_sheet
from wellbeing.tabular.grid import UNNAMED
from wellbeing.vocabulary import ENGLISH
from wellbeing.wording import listed

T = TypeVar("T")
Cells = Mapping[str, str]

_ALIASES = {"name": "id", **dict.fromkeys(("lang", "language_code"), "language")}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Columns:
    """A row has its wording in one of `wording`."""

    wording: Sequence[str]
    optional: Sequence[str]
    aliases: Mapping[str, str]


@dataclass(frozen=True)
class Item(Generic[T]):
    id: str
    language: str
    place: str
    content: T


def read_items(
    path: Path, columns: Columns, languages: Sequence[str], read: Callable[[Cells, str], T]
) -> list[Item[T]]:
    """`read` takes a row and its language. `languages` are those that the run asks for."""
    optional, aliases = ("id", "language", *columns.optional), {**_ALIASES, **columns.aliases}
    sheet = read_sheet(path, (), optional, aliases, one_of=columns.wording)
    _check_whole(sheet, languages)
    items: dict[tuple[str, str], Item[T]] = {}
    faults: list[str] = []
    for number, row in sheet.rows():
        try:
            code = cell(row, "language", language) or next(iter(languages), ENGLISH)
            name = cell(row, "id", cells.name) or _id_of(row, columns)
            item = Item(name, code, sheet.place(number), read(row, code))
            if (first := items.setdefault((name.casefold(), code), item)) is not item:
                what = f"the id {name!r}" if "id" in row else "the text"
                raise ValueError(f"it repeats {what} of {first.place}. Give each its own id")
        except ValueError as error:
            faults.append(f"{sheet.place(number)}: {error}.")
            if len(faults) > cells.FAULTS_SHOWN:
                break
    cells.refuse(faults)
    for note in sheet.notes:
        log.warning("%s", note)
    if sheet.unused_columns:
        log.info("%s: these columns are not used: %s.", sheet.name, listed(sheet.unused_columns))
    # Ids that differ only in letter case are one item's, in its several languages.
    spellings: dict[str, str] = {}
    return [
        Item(spellings.setdefault(key, item.id), code, item.place, item.content)
        for (key, code), item in items.items()
    ]


def cell(row: Cells, column: str, read: Callable[[str], T | None]) -> T | None:
    """None if the file lacks the column. A fault names the column."""
    try:
        return read(row[column]) if column in row else None
    except ValueError as error:
        raise ValueError(f"{column} {error}") from None


def wording(text: str) -> str:
    """Spreadsheets differ in their line endings, and typists in their stray spaces."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _check_whole(sheet: Sheet, languages: Sequence[str]) -> None:
    present = sheet.cells.column_names
    if not len(sheet.cells):
        raise WellbeingError(f"{sheet.name} has a header but no rows.")
    if len(sheet.cells) > limits.ITEMS:
        raise WellbeingError(f"{sheet.name} is over the limit of {limits.ITEMS:,} items. Split it.")
    if languages[1:] and "language" not in present:
        raise WellbeingError(
            f"{sheet.name} has no column named language, so it can't be asked in "
            f"{', '.join(languages)}. Give each id a row in each language, or ask for one language."
        )
    # Text there is most often the end of a cell that was split at an unquoted comma.
    if split := [name for name in sheet.unused_columns if UNNAMED in name]:
        raise WellbeingError(
            f"{sheet.name} has cells in column {split[0]}. Name that column, or put double quotes "
            "around any cell that contains the separator."
        )


def _id_of(row: Cells, columns: Columns) -> str:
    """Unlike a row's number, this stays the same when the file is sorted or added to."""
    text = "".join(wording(row.get(name, "")) for name in columns.wording)
    return hashlib.sha256(text.encode()).hexdigest()[:12]
