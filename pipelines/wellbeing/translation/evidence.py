"""checks/CODE.toml: what vouches for a language's text.

Each entry carries the hash of the text it was made for, and counts only while that text stands.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, TypeVar

from pydantic import Field

from wellbeing.instruments.files import Record, Text, read_toml
from wellbeing.instruments.saving import write_toml
from wellbeing.translation.units import text_hash

Verdict = Literal["approved", "corrected", "rejected"]


class Credit(Record):
    by: Text
    made_for: Text


class Rendering(Credit):
    """A back-translation, made for the translated text, or a second one, for the English."""

    text: Text

    @classmethod
    def of(cls, source: str, text: str, by: str) -> Self:
        return cls(by=by, made_for=text_hash(source), text=text)


class Review(Credit):
    """Made for the English and the translated text together."""

    verdict: Verdict
    date: Text
    comment: Text | None = None


@dataclass(frozen=True)
class Standing:
    """The evidence that holds for one unit's present wording."""

    translator: Credit | None = None
    back: Rendering | None = None
    second: Rendering | None = None
    review: Review | None = None

    def is_independent(self, entry: Credit | None) -> bool:
        return entry is not None and self.is_other_than_translator(entry.by)

    def is_other_than_translator(self, name: str) -> bool:
        return self.translator is None or name.casefold() != self.translator.by.casefold()


class Evidence(Record):
    """Each table is keyed by unit."""

    note: Text | None = None
    translators: dict[str, Credit] = Field(default_factory=dict)
    back: dict[str, Rendering] = Field(default_factory=dict)
    second: dict[str, Rendering] = Field(default_factory=dict)
    reviews: dict[str, Review] = Field(default_factory=dict)

    def standing(self, unit: str, english: str, text: str) -> Standing:
        return Standing(
            _if_made_for(self.translators.get(unit), text),
            _if_made_for(self.back.get(unit), text),
            _if_made_for(self.second.get(unit), english),
            _if_made_for(self.reviews.get(unit), english, text),
        )


def credit_for(text: str, by: str) -> Credit:
    return Credit(by=by, made_for=text_hash(text))


def load_evidence(folder: Path, language: str) -> Evidence:
    path = _path(folder, language)
    return read_toml(path, Evidence) if path.exists() else Evidence()


def save_evidence(folder: Path, language: str, evidence: Evidence) -> None:
    write_toml(_path(folder, language), evidence)


def _path(folder: Path, language: str) -> Path:
    return folder / "checks" / f"{language}.toml"


Entry = TypeVar("Entry", bound=Credit)


def _if_made_for(entry: Entry | None, *texts: str) -> Entry | None:
    return entry if entry and entry.made_for == text_hash(*texts) else None
