"""Turning a file's bytes into text, in whichever encoding an editor or spreadsheet saved it."""

import io
from pathlib import Path

import chardet

from wellbeing import limits
from wellbeing.errors import WellbeingError

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1256", "mac-roman", "gb18030", "big5", "cp932", "cp949"),
)


def as_stream(content: bytes, newline: str | None = "") -> io.TextIOWrapper:
    detected = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    return io.TextIOWrapper(io.BytesIO(content), detected["encoding"] or "utf-8", newline=newline)


def read_text(path: Path, megabytes: int) -> str:
    """A whole text file, with every line ending as a line feed."""
    try:
        return as_stream(limits.read_bytes(path, megabytes), newline=None).read()
    except OSError as error:
        raise WellbeingError(f"{path} can't be read: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise WellbeingError(f"{path} is not plain text. Save it as text in UTF-8.") from error
