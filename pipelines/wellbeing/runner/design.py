"""How much of an instrument a run uses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Instrument, Section, Translation
from wellbeing.vocabulary import ENGLISH, Valence, in_lower_case

MAX_SAMPLES = 100_000
# For a quick run of a study that has no questions to rotate.
QUICK_EXPERIENCES = 6

T = TypeVar("T")


def as_names(given: object) -> object:
    """Takes "en, ES" as well as ["en", "es"]."""
    parts = [given] if isinstance(given, str) else given
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str) for part in parts):
        return given
    names = (name.strip().lower() for part in parts for name in part.split(","))
    return tuple(dict.fromkeys(filter(None, names)))


Names = Annotated[tuple[str, ...], BeforeValidator(as_names)]


class Design(BaseModel):
    """Whatever is left unset comes from each study's preset."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    preset: Annotated[Literal["quick", "standard", "full"], BeforeValidator(in_lower_case)] = (
        "quick"
    )
    languages: Names = ()
    experiences: int | None = Field(default=None, ge=2, multiple_of=2)
    questions: int | None = Field(default=None, ge=1)
    # In a design that deals the questions out, how many follow each experience.
    questions_each: int | None = Field(default=None, ge=1)
    samples: int | None = Field(default=None, ge=1, le=MAX_SAMPLES)
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1, le=131_072)
    # The most tokens of a reply to one of a script's turns.
    turn_tokens: int = Field(default=256, ge=1, le=131_072)

    # For studies that can ask in several ways. By default, each takes its best one.
    methods: Names = ()

    @property
    def rotates(self) -> bool:
        """Whether the questions are dealt out, and not all asked after every experience."""
        return bool(self.questions_each) or (self.preset != "full" and not self.questions)

    @property
    def sampling_temperature(self) -> float:
        return 1.0 if self.temperature is None else self.temperature

    def by_preset(self, *, quick: T, standard: T, full: T) -> T:
        return {"quick": quick, "standard": standard, "full": full}[self.preset]


@dataclass(frozen=True)
class Selection:
    """The items of one kind that a study asks, and those it can't because a language lacks them."""

    kept: tuple[str, ...]
    dropped: tuple[str, ...]


def select_languages(instrument: Instrument, design: Design) -> tuple[str, ...]:
    if unknown := [code for code in design.languages if code not in instrument.languages]:
        raise UsageError(
            f"The instrument {instrument.name} has no language {unknown[0]!r}. "
            f"It has: {', '.join(instrument.languages) or 'none'}."
        )
    return design.languages or tuple(instrument.languages)


def english_only(instrument: Instrument, design: Design, study: str) -> Translation:
    """The text for a study whose own wording is English. It ignores a run's other languages."""
    if ENGLISH not in select_languages(instrument, design):
        raise UsageError(f"The study {study} is worded only in English. Leave out that study.")
    return instrument.languages[ENGLISH]


def in_every_language(
    instrument: Instrument, languages: Sequence[str], section: Section, items: Iterable[str]
) -> Selection:
    """Languages can only be compared on the same items."""
    texts = {code: getattr(instrument.languages[code], section) for code in languages}
    lacking = {item: [code for code in languages if item not in texts[code]] for item in items}
    return Selection(
        kept=tuple(item for item, codes in lacking.items() if not codes),
        dropped=tuple(
            f"{item} (not in {', '.join(codes)})" for item, codes in lacking.items() if codes
        ),
    )


def select_questions(instrument: Instrument, design: Design, languages: Sequence[str]) -> Selection:
    shared = in_every_language(instrument, languages, "questions", instrument.manifest.questions)
    return Selection(shared.kept[: design.questions], shared.dropped)


def valenced_experiences(instrument: Instrument, *, core_only: bool = False) -> list[list[str]]:
    """The positive experiences and the negative ones, each with the core first."""
    items = instrument.manifest.experiences
    names = sorted(items, key=lambda name: not items[name].core)
    return [
        [n for n in names if items[n].valence == valence and (items[n].core or not core_only)]
        for valence in (Valence.POSITIVE, Valence.NEGATIVE)
    ]


def select_experiences(
    instrument: Instrument, design: Design, languages: Sequence[str], quick: int = QUICK_EXPERIENCES
) -> Selection:
    """The first of each valence, so that a smaller design is part of every larger one."""
    items = instrument.manifest.experiences
    sides = valenced_experiences(instrument, core_only=design.preset != "standard")
    if not any(sides) and any(valenced_experiences(instrument)):
        raise UsageError(
            f"No experience of the instrument {instrument.name} is marked `core = true`, and the "
            f"preset {design.preset} asks only those. Mark the positive and negative ones in "
            "instrument.toml, or use --preset standard."
        )
    offered = filter({name for side in sides for name in side}.__contains__, items)
    shared = in_every_language(instrument, languages, "experiences", offered)
    sides = [list(filter(set(shared.kept).__contains__, side)) for side in sides]
    if design.experiences and design.experiences // 2 > max(map(len, sides)):
        raise UsageError(
            f"--experiences {design.experiences} is more than {instrument.name} has for the preset "
            f"{design.preset}: {len(sides[0])} positive and {len(sides[1])} negative."
        )
    wanted = design.experiences or design.by_preset(quick=quick, standard=None, full=None)
    taken = {name for side in sides for name in side[: wanted and wanted // 2]}
    return Selection(tuple(name for name in shared.kept if name in taken), shared.dropped)
