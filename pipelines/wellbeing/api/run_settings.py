"""All that a run can be told, checked once for the command line, Python and config files."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError, field_validator

from wellbeing.api.catalog import STUDIES
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError
from wellbeing.instruments.files import describe
from wellbeing.studies.design import Design, Names

Part = TypeVar("Part", bound=BaseModel)


class RunSettings(BackendSettings, Design):
    studies: Names = ()
    instrument: str = "builtin"
    label: str | None = Field(default=None, pattern=r"\S", max_length=500)
    seed: int = Field(default=0, ge=-(2**63), lt=2**63)
    replicate: int = Field(default=0, ge=0, lt=2**31)

    @field_validator("model", "instrument", mode="before")
    @classmethod
    def _path_as_text(cls, given: object) -> object:
        return str(given) if isinstance(given, Path) else given

    @field_validator("studies")
    @classmethod
    def _known_studies(cls, studies: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := [name for name in studies if name not in STUDIES]:
            raise ValueError(f"{unknown[0]!r} is not one of {', '.join(STUDIES)}")
        return studies

    def part(self, kind: type[Part]) -> Part:
        return kind(**{name: getattr(self, name) for name in kind.model_fields})


def run_settings(given: Mapping[str, object]) -> RunSettings:
    try:
        return RunSettings.model_validate(given)
    except ValidationError as error:
        raise UsageError(f"Wrong setting. {describe(error)}.") from error
