"""One language of an instrument while it is being changed, and storing it in the workspace."""

import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.instrument import Instrument, Translation
from wellbeing.instruments.loading import MANIFEST, SURVEY, find_instrument, load_instrument
from wellbeing.instruments.saving import save_language
from wellbeing.store.declaration import Row
from wellbeing.store.editing import editing
from wellbeing.store.layout import Workspace
from wellbeing.translation.evidence import (
    Evidence,
    Standing,
    credit_for,
    load_evidence,
    save_evidence,
)
from wellbeing.translation.recording import check_language, record_checks
from wellbeing.translation.units import units_of, with_units
from wellbeing.vocabulary import ENGLISH, PRIVATE_FOLDER


def working_instrument(workspace: Workspace, name_or_folder: str) -> Instrument:
    """The instrument, or the workspace's copy of it once there is one."""
    instrument = find_instrument(name_or_folder, workspace.instrument_shelves)
    if ENGLISH not in instrument.languages:
        raise UsageError(f"{instrument.folder} has no languages/en.toml to translate from.")
    home = home_of(workspace, instrument)
    if home == instrument.folder.resolve() or not (home / MANIFEST).exists():
        return instrument
    copy = load_instrument(home)
    if copy.languages.get(ENGLISH) != instrument.languages[ENGLISH]:
        raise WellbeingError(
            f"{home} is this workspace's {instrument.name}, and its English differs from "
            f"{instrument.folder}'s. Pass --instrument {instrument.name} to work on the former, "
            f"or give the latter a name of its own in {MANIFEST}."
        )
    return copy


def home_of(workspace: Workspace, instrument: Instrument) -> Path:
    """Imported text stays private, whichever workspace imported it."""
    folder = instrument.folder.resolve()
    if folder.parent in workspace.instrument_shelves:
        return folder
    imported = workspace.imported_instruments / instrument.name
    if PRIVATE_FOLDER in folder.parts or imported.exists():
        return imported
    return workspace.edited_instruments / instrument.name


@dataclass
class Draft:
    """`header` is the language's file apart from the changes in `texts`."""

    instrument: Instrument
    code: str
    header: Translation
    evidence: Evidence
    english: dict[str, str] = field(init=False)
    texts: dict[str, str] = field(init=False)
    _evidence_found: Evidence = field(init=False)

    def __post_init__(self) -> None:
        self.english = units_of(self.instrument.languages[ENGLISH])
        self.texts = units_of(self.header)
        self._evidence_found = self.evidence.model_copy(deep=True)

    @classmethod
    def of(cls, instrument: Instrument, code: str, blank: Translation | None = None) -> Self:
        header = instrument.languages.get(code, blank)
        if header is None:
            raise UsageError(
                f"{instrument.name} has no language {code}, only "
                f"{', '.join(instrument.languages)}. `wellbeing translate {code}` adds it."
            )
        return cls(instrument, code, header, load_evidence(instrument.folder, code))

    @property
    def translation(self) -> Translation:
        return with_units(self.header, self.texts, self.instrument.languages[ENGLISH])

    @property
    def changed(self) -> bool:
        found = self.instrument.languages.get(self.code), self._evidence_found
        return (self.translation, self.evidence) != found

    def standing(self, unit: str) -> Standing:
        return self.evidence.standing(unit, self.english[unit], self.texts.get(unit, ""))

    def reword(self, unit: str, text: str, by: str) -> None:
        self.texts[unit] = text
        self.evidence.translators[unit] = credit_for(text, by)

    def amend(self, **fields: object) -> None:
        self.header = self.header.model_copy(update=fields)

    def checks(self) -> list[Row]:
        english = self.instrument.languages[ENGLISH]
        return check_language(english, self.translation, self.evidence)

    def store(self, workspace: Workspace) -> None:
        """The text, its evidence and its checks are committed together."""
        self.amend(provenance=self._provenance())
        home = home_of(workspace, self.instrument)
        with editing(workspace) as edit:
            current = load_instrument(home) if (home / MANIFEST).exists() else self.instrument
            self._require_unchanged(current)
            folder = edit.draft.root / home.relative_to(workspace.root)
            _copy_files(current.folder, folder)
            save_language(folder, self.code, self.translation)
            if self.evidence != Evidence():
                save_evidence(folder, self.code, self.evidence)
            record_checks(edit, load_instrument(folder), languages=[self.code])

    def _require_unchanged(self, current: Instrument) -> None:
        codes = (ENGLISH, self.code)
        if load_evidence(current.folder, self.code) != self._evidence_found or any(
            current.languages.get(code) != self.instrument.languages.get(code) for code in codes
        ):
            raise WellbeingError(
                f"{current.folder} was changed meanwhile, so nothing was stored over it. "
                "Run the same command again."
            )

    def _provenance(self) -> str:
        """Who wrote and read how many units, then what the file said at first."""
        standings = [self.standing(unit) for unit in self.english if unit in self.texts]
        writers = Counter(each.translator.by for each in standings if each.translator)
        readers = Counter(each.review.by for each in standings if each.review)
        said = [f"Units: {len(standings)};"]
        said += [f"{count} translated from English by {by};" for by, count in writers.items()]
        said += [f"{count} reviewed by {by};" for by, count in readers.items()] or [
            "none reviewed;"
        ]
        summary = " ".join(said).removesuffix(";") + "."
        if writers.total() == len(standings):
            return summary
        return f"{summary}{_BEFORE}{self.header.provenance.rpartition(_BEFORE)[2]}"


_BEFORE = " As first added: "


def _copy_files(source: Path, target: Path) -> None:
    """Only an instrument's own files: its folder may hold anything else."""
    patterns = (MANIFEST, SURVEY, "languages/*", "checks/*")
    for path in (path for pattern in patterns for path in source.glob(pattern)):
        if path.suffix.lower() == ".toml" and path.is_file() and path.stat().st_size:
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
