"""Choose a file's reader from its content, since its extension may be wrong."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.tabular.decoding import as_stream
from wellbeing.tabular.delimited import read_delimited
from wellbeing.tabular.header import Wanted
from wellbeing.tabular.parquet import read_parquet
from wellbeing.tabular.records import read_records
from wellbeing.tabular.sheet import Sheet
from wellbeing.tabular.workbook import read_workbook

_JSON_START = re.compile(r'(?:\s*+(?:#|//|```).*+)*\s*(\[)?\s*\{\s*["}]')


def read_sheet(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    one_of: Sequence[str] = (),
) -> Sheet:
    """Read CSV, TSV, a workbook, JSON Lines or Parquet. Headers match in any case or spacing."""
    try:
        sheet = _read(path, Wanted(required, optional, aliases or {}, one_of))
    except OSError as error:
        raise WellbeingError(f"{path} can't be read: {error.strerror or error}.") from error
    return sheet.without_empty_rows()


def _read(path: Path, wanted: Wanted) -> Sheet:
    content = limits.read_bytes(path, limits.IMPORTED_FILE_MB)
    if content.startswith(b"PAR1"):
        return read_parquet(path, wanted)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(path.name, content, wanted)
    text = as_stream(content)
    try:
        json_start = _JSON_START.match(text.read(1000))
        text.seek(0)
        if json_start:
            sheet = read_records(path.name, text, wanted, array=bool(json_start[1]))
        else:
            sheet = read_delimited(path.name, text, wanted)
    except UnicodeError as error:
        raise WellbeingError(
            f"{path.name} is not text, a workbook or Parquet. "
            "Unpack it if it is compressed, or save it as CSV in UTF-8."
        ) from error
    if content.isascii() or text.encoding.lower().startswith("utf"):
        return sheet
    return sheet.with_note(
        f"{path.name} is not Unicode, and its code page was guessed to be {text.encoding}. "
        "If its letters come out wrong, save it as UTF-8."
    )
