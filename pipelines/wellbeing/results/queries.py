"""Reading the queries in the `sql/` folders of the studies, and the shared ones here.

In a query, `{{name}}` stands for `sql/parts/name.sql`. Where several folders have a part of that
name, it stands for the union of their rows. That is how one study adds to another's query.
"""

import re
import textwrap
from functools import cache
from pathlib import Path

from wellbeing.study_folder import StudyFolder

_PART = re.compile(r"(?P<indent>^ *)?\{\{(?P<name>\w+)\}\}", re.MULTILINE)


def read_sql(name: str, *folders: StudyFolder) -> str:
    """With its parts written out, so that a reader can paste it."""
    return _read(name, _places(folders))


def has_sql(name: str, *folders: StudyFolder) -> bool:
    return bool(_files(name, _places(folders)))


def _places(folders: tuple[StudyFolder, ...]) -> tuple[Path, ...]:
    return Path(__file__).parent, *(folder.path for folder in folders)


def _files(name: str, places: tuple[Path, ...]) -> list[Path]:
    return [path for place in places if (path := place / "sql" / f"{name}.sql").exists()]


@cache
def _read(name: str, places: tuple[Path, ...]) -> str:
    def written_out(part: re.Match[str]) -> str:
        return textwrap.indent(_read(f"parts/{part['name']}", places), part["indent"] or "")

    if not (paths := _files(name, places)):
        raise FileNotFoundError(f"No study has the query sql/{name}.sql")
    texts = (path.read_text(encoding="utf-8").strip().removesuffix(";") for path in paths)
    return _PART.sub(written_out, "\nUNION ALL BY NAME\n".join(texts))
