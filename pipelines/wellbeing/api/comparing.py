"""Comparing two labels on what both were asked."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from wellbeing.errors import UsageError, WellbeingError
from wellbeing.results.comparing import Compared
from wellbeing.results.views import definitions, restrict_to
from wellbeing.store.database import Database, Record, reading, records
from wellbeing.studies.catalog import FOLDERS
from wellbeing.vocabulary import as_language_code
from wellbeing.wording import listed
from wellbeing.workspace import StrPath, open_workspace

# What may set two labels apart, by its name in `runs`.
SETTINGS = (
    *("model_id", "revision", "served_model", "backend", "dtype", "system_hash", "template_hash"),
    *("sampling", "engine_options", "temperature", "max_tokens"),
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    instrument: str
    study: str
    by_language: list[Compared]
    # Each setting in which the two runs differ, with the first's value and the second's.
    settings: list[tuple[str, object, object]]
    margin: float | None

    @property
    def rows(self) -> list[Record]:
        shared = {"study": self.study, "instrument": self.instrument}
        return [{**each.row, **shared, **self._judged(each)} for each in self.by_language]

    def unshown(self) -> list[str]:
        """The figures that are not shown to be within the margin."""
        return [
            f"the {difference.figure} in {each.row['language']}"
            for each in self.by_language
            for difference in each.differences
            if self.margin is not None and not difference.is_within(self.margin)
        ]

    def _judged(self, compared: Compared) -> Record:
        if self.margin is None:
            return {}
        return {"within_margin": all(each.is_within(self.margin) for each in compared.differences)}


def compare(
    a: str,
    b: str,
    *,
    workspace: StrPath = ".",
    margin: float | None = None,
    instrument: str | None = None,
    study: str | None = None,
    languages: str | Sequence[str] = (),
) -> list[Record]:
    """B minus A, as one dict for each language. With a `margin`, each has `within_margin`."""
    return comparison(a, b, workspace, margin, instrument, study, languages).rows


def comparison(
    a: str,
    b: str,
    workspace: StrPath,
    margin: float | None,
    instrument: str | None,
    study: str | None,
    languages: str | Sequence[str],
) -> Comparison:
    """It reads the stored replies, so it needs no build."""
    if margin is not None and not 0 < margin < math.inf:
        raise UsageError("--margin must be a number above 0, in points of the scale or score.")
    comparers = {f.name: module.compare for f in FOLDERS if (module := f.module("comparing"))}
    if study and study not in comparers:
        raise UsageError(f"--study must be {' or '.join(comparers)}.")
    opened = open_workspace(workspace)
    with reading(opened) as db:
        db.execute(definitions(FOLDERS))
        instrument, study = _shared_ground(db, a, b, instrument, [study] if study else [*comparers])
        restrict_to(db, opened.catalog, instrument, a, b)
        found = {each.row["language"]: each for each in comparers[study](db, a, b)}
        asked = records(db, "SELECT DISTINCT language FROM progress WHERE study = ?", [study])
        settings = list(_differing_settings(db, a, b, study))
    typed = languages.split(",") if isinstance(languages, str) else languages
    wanted = list(dict.fromkeys(filter(None, map(as_language_code, typed))))
    if not found or any(code not in found for code in wanted):
        where = f" in {listed(code for code in wanted if code not in found)}" if wanted else ""
        raise WellbeingError(f"{a} and {b} share no prompts{where}. Run both with the same design.")
    if not wanted and (lone := sorted({row["language"] for row in asked} - found.keys())):
        log.warning("Left out, since the two share no prompts there: %s.", ", ".join(lone))
    return Comparison(instrument, study, [found[c] for c in wanted or found], settings, margin)


def check_labels(db: Database, names: Sequence[str]) -> None:
    known = [row["model"] for row in records(db, "SELECT DISTINCT model FROM models ORDER BY ALL")]
    for name in (name for name in names if name not in known):
        near = get_close_matches(name, known, 1)
        hint = f"Did you mean {near[0]}?" if near else "`wellbeing status` lists its labels."
        raise UsageError(f"The workspace has no label {name!r}. {hint}")


def _shared_ground(
    db: Database, a: str, b: str, instrument: str | None, studies: Sequence[str]
) -> tuple[str, str]:
    """The instrument and the study to compare on."""
    check_labels(db, [a, b])
    answered = "SELECT DISTINCT instrument, study FROM trials WHERE model = ? AND study IN ?"
    has = {model: set(db.execute(answered, [model, studies]).fetchall()) for model in (a, b)}
    shared = {pair for pair in has[a] & has[b] if instrument in (None, pair[0])}
    if not shared:
        held = (
            f"{m} has {listed(f'{s} on {i}' for i, s in sorted(has[m])) or 'none'}" for m in has
        )
        raise WellbeingError(
            f"Both need replies to the same {' or '.join(studies)} on "
            f"{instrument or 'one instrument'}, but {', and '.join(held)}."
        )
    if len(names := sorted({name for name, _ in shared})) > 1:
        raise UsageError(f"Both were run on {listed(names)}. Choose one with --instrument.")
    first, *others = (study for study in studies if (names[0], study) in shared)
    for other in others:
        log.info("Both also have the %s. To compare that, add --study %s.", other, other)
    return names[0], first


def _differing_settings(
    db: Database, a: str, b: str, study: str
) -> Iterator[tuple[str, object, object]]:
    last = "FROM runs WHERE model = ? AND study = ? ORDER BY started_at DESC LIMIT 1"
    runs = [run for model in (a, b) for run in records(db, last, [model, study])]
    for name in SETTINGS if runs[1:] else ():
        if runs[0][name] != runs[1][name]:
            yield name, runs[0][name], runs[1][name]
