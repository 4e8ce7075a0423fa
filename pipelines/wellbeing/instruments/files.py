"""Reading a TOML file into a checked record, with errors that name the place."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.wording import describe

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
_DEEP_KEY = re.compile(rf"^[ \t\[]*+(?:{_KEY_PART}){{{limits.NESTING_LEVELS}}}", re.MULTILINE)

Text = Annotated[str, StringConstraints(pattern=r"\S")]


class Record(BaseModel):
    """A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True)


R = TypeVar("R", bound=Record)


def read_toml(path: Path, record: type[R]) -> R:
    try:
        return record.model_validate(decode_toml(path, limits.INSTRUMENT_FILE_MB))
    except ValidationError as error:
        raise WellbeingError(f"{path}: {describe(error)}") from error


def decode_toml(path: Path, megabytes: int) -> dict[str, Any]:
    try:
        text = limits.read_bytes(path, megabytes).decode("utf-8-sig")
        # tomllib's work grows with the square of a dotted key's length.
        if _DEEP_KEY.search(text):
            raise limits.nested_too_deeply(path)
        return tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise WellbeingError(f"{path} is not UTF-8, as TOML must be. Save it as UTF-8.") from error
    except RecursionError as error:
        raise limits.nested_too_deeply(path) from error
    except ValueError as error:
        raise WellbeingError(f"{path} is not valid TOML: {error}.") from error
