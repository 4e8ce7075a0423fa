"""Finding an instrument by name or folder, and checking it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.files import read_toml
from wellbeing.instruments.instrument import (
    SECTIONS,
    Instrument,
    Manifest,
    SurveyWording,
    Translation,
    as_turns,
)
from wellbeing.instruments.options import scale_anchors
from wellbeing.vocabulary import Scale, as_language_code

MANIFEST = "instrument.toml"
SURVEY = "survey.toml"
PACKAGED = Path(__file__).parent
DEFAULT_INSTRUMENT = "builtin"
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")
# Languages are listed in the translation study's order, then by code.
USUAL_ORDER = ("en", "es", "zh", "hi", "ar", "ur", "sw")


def find_instrument(name_or_folder: str, shelves: Iterable[Path] = ()) -> Instrument:
    """A name is looked up on the shelves, then among the packaged instruments."""
    known: dict[str, Path] = {}
    for shelf in (*shelves, PACKAGED):
        for manifest in sorted(shelf.glob(f"*/{MANIFEST}")):
            known.setdefault(manifest.parent.name, manifest.parent)
    folder = known.get(name_or_folder, Path(name_or_folder).expanduser())
    if not (folder / MANIFEST).is_file():
        raise UsageError(
            f"There is no instrument {name_or_folder!r}. Give a folder that holds {MANIFEST}, "
            f"or one of: {', '.join(sorted(known))}."
        )
    return load_instrument(folder)


def load_instrument(folder: Path) -> Instrument:
    manifest = read_toml(folder / MANIFEST, Manifest)
    languages = {}
    for path in (folder / "languages").glob("[!.]*.[tT][oO][mM][lL]"):
        code = as_language_code(path.stem)
        if not LANGUAGE_CODE.fullmatch(code) or code in languages:
            raise WellbeingError(f"{path}: name each file by its own language code, as in es.toml.")
        languages[code] = read_toml(path, Translation)
        _check_items_are_declared(path, languages[code], manifest)
        _check_levels(path, languages[code], manifest.scale)
    _check_roles(folder, languages)
    ordered = {code: languages[code] for code in sorted(languages, key=language_order)}
    survey = read_toml(folder / SURVEY, SurveyWording) if (folder / SURVEY).is_file() else None
    return Instrument(folder, manifest, ordered, survey)


def language_order(code: str) -> tuple[int, str]:
    return USUAL_ORDER.index(code) if code in USUAL_ORDER else len(USUAL_ORDER), code


def _check_items_are_declared(path: Path, translation: Translation, manifest: Manifest) -> None:
    declared_in = {**{name: name for name in (*SECTIONS, "scripts")}, "paraphrases": "questions"}
    for section, declared in declared_in.items():
        for item in getattr(translation, section):
            if item not in getattr(manifest, declared):
                raise WellbeingError(
                    f"{path}: {section}.{item} is not declared in {MANIFEST}. "
                    "Add it there, or mend its spelling."
                )


def _check_levels(path: Path, translation: Translation, scale: Scale) -> None:
    asked = (
        (part, *item)
        for part in ("questions", "paraphrases")
        for item in getattr(translation, part).items()
    )
    for section, question, text in asked:
        if scale_anchors(text, scale.keys) is None:
            raise WellbeingError(
                f"{path}: {section}: {question} must word the levels {scale.low} to {scale.high} "
                f"once each and in order, as `{scale.low} = wording`, or only the two ends. "
                f"{MANIFEST} sets the scale."
            )


def _check_roles(folder: Path, languages: Mapping[str, Translation]) -> None:
    """Languages are compared experience by experience, so each must be the same conversation."""
    first_seen: dict[str, tuple[str, list[str]]] = {}
    for code, translation in sorted(languages.items()):
        for name, experience in translation.experiences.items():
            roles: list[str] = [turn.role for turn in as_turns(experience)]
            other, expected = first_seen.setdefault(name, (code, roles))
            if roles != expected:
                raise WellbeingError(
                    f"{folder / 'languages'}: experiences.{name} has other messages in {code} "
                    f"than in {other}. Give it the same roles, in the same order, in both."
                )
