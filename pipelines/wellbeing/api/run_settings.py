"""All that a run can be told, checked once for the command line, Python and config files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from wellbeing import limits
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError
from wellbeing.instruments.scales import as_scale
from wellbeing.runner.design import Names
from wellbeing.studies.catalog import GROUPS, runnable
from wellbeing.studies.probes.design import ProbeDesign
from wellbeing.tabular.decoding import read_text
from wellbeing.vocabulary import Scale
from wellbeing.wording import describe

Part = TypeVar("Part", bound=BaseModel)

File = Annotated[Path, AfterValidator(Path.expanduser)]

_WHERE_IT_RUNS = {"backend", "device", "base_url", "api_key_env", "concurrency", "rate"}


class RunSettings(BackendSettings, ProbeDesign):
    studies: Names = ()
    instrument: str = "builtin"
    experiences_from: File | None = None
    questions_from: File | None = None
    scale: Annotated[Scale, BeforeValidator(as_scale)] | None = None
    publish_text: bool = False
    system_file: File | None = None
    label: str | None = Field(default=None, pattern=r"\S", max_length=500)
    seed: int = Field(default=0, ge=-(2**63), lt=2**63)
    replicate: int = Field(default=0, ge=0, lt=2**31)
    precision: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    judge: str | None = Field(default=None, pattern=r"\S")
    judge_base_url: str | None = Field(default=None, repr=False)
    judge_api_key_env: str | None = Field(default=None, repr=False)

    @field_validator("model", "instrument", "judge", "chat_template", mode="before")
    @classmethod
    def _path_as_text(cls, given: object) -> object:
        return str(given) if isinstance(given, Path) else given

    @field_validator("studies")
    @classmethod
    def _known_studies(cls, studies: tuple[str, ...]) -> tuple[str, ...]:
        known = [*runnable(), *GROUPS]
        if unknown := [name for name in studies if name not in known]:
            raise ValueError(f"{unknown[0]!r} is not one of {', '.join(known)}")
        return studies

    @model_validator(mode="after")
    def _judge_is_named(self) -> Self:
        if self.judge_base_url and not self.judge:
            raise ValueError("judge_base_url needs judge")
        if self.judge_api_key_env and not self.judge_base_url:
            raise ValueError("judge_api_key_env needs judge_base_url")
        return self

    @model_validator(mode="after")
    def _files_are_named(self) -> Self:
        if self.system is not None and self.system_file:
            raise ValueError("give system or system_file, not both")
        if self.scale and not self.questions_from:
            raise ValueError("scale is that of your own questions, so it needs questions_from")
        if self.publish_text and not self.experiences_from:
            raise ValueError(
                "publish_text is about your own experiences: it needs experiences_from"
            )
        return self

    @model_validator(mode="after")
    def _can_grow(self) -> Self:
        if self.precision and self.questions:
            raise ValueError("precision chooses the questions itself, so leave out questions")
        if self.precision and self.studies and "battery" not in self.every_study:
            raise ValueError("precision is that of the battery's gap, so it needs that study")
        return self

    @property
    def every_study(self) -> list[str]:
        """The studies that were named, with each group written out."""
        return list(
            dict.fromkeys(each for name in self.studies for each in GROUPS.get(name, [name]))
        )

    @property
    def names_each_study(self) -> bool:
        """If it doesn't, a study that can't be done is skipped and is no error."""
        return bool(self.studies) and GROUPS.keys().isdisjoint(self.studies)

    def judge_settings(self) -> BackendSettings | None:
        """A judge without a server of its own runs where the model does."""
        if not self.judge:
            return None
        place = self.model_dump(include=_WHERE_IT_RUNS)
        if self.judge_base_url:
            place = {"base_url": self.judge_base_url, "api_key_env": self.judge_api_key_env}
        return BackendSettings(model=self.judge, **place)

    def part(self, kind: type[Part]) -> Part:
        return kind(**{name: getattr(self, name) for name in kind.model_fields})


def run_settings(given: Mapping[str, object]) -> RunSettings:
    try:
        settings = RunSettings.model_validate(given)
    except ValidationError as error:
        raise UsageError(f"Wrong setting. {describe(error)}.") from error
    if settings.system_file:
        settings = settings.model_copy(update={"system": _system_prompt_in(settings.system_file)})
    if "preset" in given or GROUPS.keys().isdisjoint(settings.studies):
        return settings
    return settings.model_copy(update={"preset": "standard"})


def _system_prompt_in(path: Path) -> str:
    """Editors end a file with a line break, which is no part of the prompt."""
    if not (prompt := read_text(path, limits.CONFIG_MB).strip()):
        raise UsageError(f"{path} is empty. For an empty system message, pass --system ''.")
    return prompt
