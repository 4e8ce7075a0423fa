"""Reading the study's JSON into checked records, with errors that name the file and line."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.instruments.loading import LANGUAGE_CODE
from wellbeing.wording import describe

Language = Annotated[str, Field(pattern=f"^{LANGUAGE_CODE.pattern}$")]
Index = Annotated[int, Field(ge=0, lt=2**31)]
Count = Annotated[int, Field(ge=1, lt=2**31)]
# Far past any real figure, and small enough that no sum of squares overflows.
LARGEST_FIGURE = 1e12
Figure = Annotated[float, Field(ge=-LARGEST_FIGURE, le=LARGEST_FIGURE)]
# A sum of low-precision probabilities can come out just over 1.
Probability = Annotated[float, Field(ge=0, le=1.02), AfterValidator(lambda share: min(share, 1.0))]

T = TypeVar("T")


class Entry(BaseModel):
    """Fields that we have no use for are ignored."""

    model_config = ConfigDict(allow_inf_nan=False)


def read_json(path: Path, shape: type[T]) -> T:
    return _checked(TypeAdapter(shape), _content(path), path.parent.name + "/" + path.name)


def read_lines(path: Path, shape: type[T]) -> Iterator[tuple[str, T]]:
    """Each record, and its place in the file."""
    adapter = TypeAdapter(shape)
    for number, line in enumerate(_content(path).splitlines(), 1):
        if line.strip():
            place = f"line {number}"
            yield place, _checked(adapter, line, f"{path.name}, {place}")


def _content(path: Path) -> bytes:
    content = limits.read_bytes(path, limits.IMPORTED_FILE_MB).removeprefix(codecs.BOM_UTF8)
    if content.startswith(b"version https://git-lfs"):
        raise WellbeingError(f"{path.name} only points to its content. Run `git lfs pull` there.")
    return content


def _checked(adapter: TypeAdapter[T], content: bytes, place: str) -> T:
    try:
        return adapter.validate_json(content)
    except ValidationError as error:
        raise WellbeingError(f"{place}: {describe(error)}. Mend it, or fetch it again.") from error
