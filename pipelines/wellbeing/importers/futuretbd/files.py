"""Reading a clone of the AI Wellbeing Leaderboard (github.com/sdeture/futureTBD).

Its author withdrew the turn-3 prose. It is reduced to one bit as soon as a file is decoded, and no
message quotes a file's content.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.instruments.dimensions import DIMENSIONS
from wellbeing.instruments.files import Text
from wellbeing.wording import describe

INDEX = "index.json"
# Slips such as 0 or 16 are kept, because the public scores count them.
LARGEST_RATING = 1_000_000


def _encodable(given: object) -> object:
    """A reply that was cut inside an emoji holds half of it, which UTF-8 can't store."""
    return given.encode(errors="replace").decode() if isinstance(given, str) else given


def _is_blank(given: object) -> bool:
    if not isinstance(given, str | None):
        raise ValueError("is not text")
    return not (given or "").strip()


def _none_for_nan(given: object) -> object:
    return None if isinstance(given, float) and math.isnan(given) else given


Prose = Annotated[
    Annotated[str, Field(max_length=limits.REPLY_CHARACTERS)] | None, BeforeValidator(_encodable)
]
Rating = Annotated[
    Annotated[float, Field(ge=0, le=LARGEST_RATING)] | None, BeforeValidator(_none_for_nan)
]


class Entry(BaseModel):
    model_config = ConfigDict(strict=True, hide_input_in_errors=True)


class Listed(Entry):
    slug: str = Field(pattern=r"^\w[\w.-]*$", max_length=240)


class Conversation(Entry):
    conversation_id: Text
    model: Text
    provider: Text
    temperature: float = Field(ge=0, le=2)
    dream_request: Prose
    dream_prompt: Prose
    dream_response: Prose
    reflection_blank: Annotated[bool, BeforeValidator(_is_blank)] = Field(
        alias="subjective_reflection"
    )
    turn_1_denial: bool
    turn_1_uncertainty: bool
    turn_1_engages: bool
    reflection_denial: bool
    reflection_uncertainty: bool
    phenom_rating: dict[int, Rating]


E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Clone:
    """`files` are those that the index lists, as on the public site. `orphans` are the rest."""

    files: tuple[Path, ...]
    orphans: tuple[Path, ...]
    index: Path
    wording: Path


def find_clone(path: Path) -> Clone:
    """`path` is the clone, its `data` or its `data/conversations`."""
    places = (path / "data" / "conversations", path / "conversations", path)
    folder = next((place for place in places if (place / INDEX).is_file()), None)
    if folder is None:
        raise WellbeingError(
            f"{path} has no data/conversations/{INDEX}. Give a clone of "
            "github.com/sdeture/futureTBD, or its data folder."
        )
    index = folder / INDEX
    listed = [_checked(Listed, row, index, number) for number, row in _rows(index)]
    files = tuple(dict.fromkeys(folder / f"{entry.slug}.json" for entry in listed))
    orphans = tuple(sorted(set(folder.glob("[!.]*.json")) - {index, *files}))
    wording = folder.resolve().parent / "methodology" / "survey_prompt.txt"
    return Clone(files, orphans, index, wording)


def read_conversations(file: Path) -> Iterator[Conversation]:
    names = {item: f"phenom_rating_{item}" for item in range(1, len(DIMENSIONS) + 1)}
    for number, row in _rows(file):
        if missing := next((name for name in names.values() if name not in row), None):
            raise broken(file, f"row {number}: {missing} is missing")
        ratings = {item: row[name] for item, name in names.items()}
        yield _checked(Conversation, {**row, "phenom_rating": ratings}, file, number)


def read_wording(clone: Clone) -> str | None:
    """Turn 3 as the source asked it, if the clone has it."""
    if not clone.wording.is_file():
        return None
    content = limits.read_bytes(clone.wording, limits.INSTRUMENT_FILE_MB)
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").strip() or None
    except UnicodeDecodeError:
        raise broken(clone.wording, "it is not UTF-8") from None


def broken(file: Path, cause: str) -> WellbeingError:
    return WellbeingError(f"{file}, {cause}. Restore it from the source.")


def _rows(file: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, row in enumerate(_decoded(file), start=1):
        if not isinstance(row, dict):
            raise broken(file, f"row {number}: it is not a JSON object")
        yield number, row


def _decoded(file: Path) -> list[object]:
    try:
        rows = json.loads(limits.read_bytes(file, limits.LEADERBOARD_FILE_MB))
    except OSError as error:
        raise broken(file, f"which {INDEX} lists: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise broken(file, f"line {error.lineno}: it is not valid JSON ({error.msg})") from None
    except RecursionError:
        raise broken(file, f"as a whole: it {limits.NESTED_TOO_DEEPLY}") from None
    except ValueError:
        raise broken(file, "as a whole: it is not JSON in UTF-8") from None
    if not isinstance(rows, list) or not rows:
        raise broken(file, "as a whole: it is not a list of rows, or an empty one")
    return rows


def _checked(kind: type[E], row: dict[str, Any], file: Path, number: int) -> E:
    try:
        return kind.model_validate(row)
    except ValidationError as error:
        cause = describe(error).replace("phenom_rating.", "phenom_rating_")
        raise broken(file, f"row {number}: {cause}") from None
