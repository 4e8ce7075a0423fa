"""An instrument's text as units, each named by its section and id: `questions.happy`."""

import hashlib
import re
from collections.abc import Mapping, Sequence

from wellbeing.instruments.instrument import Translation
from wellbeing.instruments.options import CHOICE_LETTERS, PROBLEM_LETTERS, anchors_in, levels_in

_SECTIONS = (
    "questions",
    "prompts",
    "experiences",
    "stimuli",
    "problems",
    "paraphrases",
    "controls",
)


def units_of(translation: Translation) -> dict[str, str]:
    """Each message of a conversation is a unit of its own: `experiences.chat#1`."""
    units = {}
    for section in _SECTIONS:
        for item, text in getattr(translation, section).items():
            if isinstance(text, str):
                units[f"{section}.{item}"] = text
            else:
                units |= {_message_unit(item, at): turn.content for at, turn in enumerate(text)}
    return units


def named_by(unit: str) -> str:
    """The study or the part of a prompt's id that shows that the unit was asked."""
    section, item = unit.split(".", 1)
    of_controls = {"controls": item.partition(".")[0], "paraphrases": "paraphrase"}
    return of_controls.get(section) or re.sub(r"#\d+$", "", item)


def with_units(
    translation: Translation, units: Mapping[str, str], english: Translation | None = None
) -> Translation:
    """A conversation takes its roles from `english`, and is left out until it has every message."""
    content, rest = translation.model_dump(), dict(units)
    for item, turns in english.experiences.items() if english else ():
        if not isinstance(turns, str):
            messages = [
                {"role": turn.role, "content": rest.pop(_message_unit(item, at), None)}
                for at, turn in enumerate(turns)
            ]
            if all(message["content"] for message in messages):
                content["experiences"][item] = messages
    for unit, text in rest.items():
        section, item = unit.split(".", 1)
        content.setdefault(section, {})[item] = text
    return Translation.model_validate(content)


def option_keys(unit: str, english: str) -> Sequence[str]:
    """The numbers or letters of the options that the unit lists, if it lists any."""
    if unit.startswith(("questions.", "paraphrases.")):
        return levels_in(english)
    if unit == "prompts.choice":
        return CHOICE_LETTERS
    if unit.startswith("problems.") and anchors_in(english, PROBLEM_LETTERS):
        return PROBLEM_LETTERS
    return ""


def _message_unit(experience: str, place: int) -> str:
    return f"experiences.{experience}#{place + 1}"


def text_hash(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
