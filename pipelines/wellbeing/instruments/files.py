"""Reading a TOML file into a checked record, with errors that name the place."""

import tomllib
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from wellbeing.errors import WellbeingError

MAX_FILE_BYTES = 20_000_000

Text = Annotated[str, StringConstraints(pattern=r"\S")]


class Record(BaseModel):
    """A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True)


R = TypeVar("R", bound=Record)


def read_toml(path: Path, record: type[R]) -> R:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise WellbeingError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    try:
        return record.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError as error:
        raise WellbeingError(f"{path} is not UTF-8, as TOML must be. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise WellbeingError(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        raise WellbeingError(f"{path}: {describe(error)}") from error


def describe(error: ValidationError) -> str:
    """Pydantic's findings in one line, without the input that it would echo."""
    wording = {
        "extra_forbidden": "is not a known key",
        "missing": "is missing",
        "string_pattern_mismatch": "is blank or has characters that it can't have",
    }
    findings = [
        (".".join(map(str, found["loc"])), wording.get(found["type"], found["msg"]))
        for found in error.errors()[:5]
    ]
    return "; ".join(
        f"{place}: {cause.removeprefix('Value error, ')}".lstrip(": ") for place, cause in findings
    )
