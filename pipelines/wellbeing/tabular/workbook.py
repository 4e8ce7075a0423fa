"""Read Excel and OpenDocument workbooks, from the sheet that has the wanted header."""

import io

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from wellbeing.errors import WellbeingError
from wellbeing.tabular.grid import Grid
from wellbeing.tabular.header import ROWS_SEARCHED, Wanted
from wellbeing.tabular.sheet import Sheet


def read_workbook(name: str, content: bytes, wanted: Wanted) -> Sheet:
    # Calamine can't tell which cells of an OpenDocument file are merged.
    merges = b"opendocument" not in content[:100]
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheets = [
                book.get_sheet_by_name(sheet.name, load_merged_cells=merges)
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except CalamineError as error:
        raise WellbeingError(
            f"{name} can't be opened as a workbook ({error}). "
            "Save it again as xlsx or CSV, without a password."
        ) from error
    headers = {sheet: wanted.find_header(_texts(sheet, ROWS_SEARCHED)) for sheet in sheets}
    scores = {sheet: wanted.count_required(header) for sheet, (_, header) in headers.items()}
    complete = [sheet.name for sheet in sheets if scores[sheet] == len(wanted.required)]
    if len(complete) > 1:
        raise WellbeingError(
            f"{name} has the columns on several sheets ({', '.join(complete)}). "
            "Hide all but one, or save each as a file of its own."
        )
    if not sheets:
        raise WellbeingError(f"{name} has no visible sheet. Unhide the one to read.")
    chosen = max(sheets, key=lambda sheet: scores[sheet])
    header_at, header = headers[chosen]
    grid = Grid.from_header(name, header_at, header, wanted)
    rows = _texts(chosen)
    # A value merged down a column belongs to each row that it spans.
    for (top, left), (bottom, _) in chosen.merged_cell_ranges if merges else []:
        if header_at < top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return grid.read_rows(iter(rows[header_at + 1 :]))


def _texts(sheet: CalamineSheet, limit: int | None = None) -> list[list[str]]:
    rows = sheet.to_python(skip_empty_area=False, nrows=limit, preserve_errors=True)
    return [[cell if type(cell) is str else _text(cell) for cell in row] for row in rows]


def _text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    # A workbook stores the 5 that was typed as 5.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
