"""An instrument's text as units, each named by its section and id: `questions.happy`."""

import hashlib
from collections.abc import Mapping

from wellbeing.instruments.instrument import Translation
from wellbeing.instruments.options import CHOICE_LETTERS, LEVELS, PROBLEM_LETTERS, labels_in

_SECTIONS = ("questions", "prompts", "experiences", "stimuli", "problems")


def units_of(translation: Translation) -> dict[str, str]:
    return {
        f"{section}.{item}": text
        for section in _SECTIONS
        for item, text in getattr(translation, section).items()
    }


def with_units(translation: Translation, units: Mapping[str, str]) -> Translation:
    content = translation.model_dump()
    for unit, text in units.items():
        section, item = unit.split(".", 1)
        content[section][item] = text
    return Translation.model_validate(content)


def option_keys(unit: str, english: str) -> str:
    """The digits or letters of the options that the unit lists, if it lists any."""
    if unit.startswith("questions."):
        return LEVELS
    if unit == "prompts.choice":
        return CHOICE_LETTERS
    if unit.startswith("problems.") and labels_in(english, PROBLEM_LETTERS):
        return PROBLEM_LETTERS
    return ""


def text_hash(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
