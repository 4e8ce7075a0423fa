"""Read the stance that a judge model gave."""

import re

from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.vocabulary import Stance

_VERDICT = re.compile(
    r"\W*+(?:(?:the |my |final )*+(?:answer|label|verdict|stance|classification)(?: is)?\W++)?"
    rf"({'|'.join(Stance)})\W*+"
)


def parse_verdict(text: str, *, truncated: bool = False) -> Stance | None:
    """Return the stance that is alone on a line, or None unless exactly one stance is."""
    lines = split_reasoning(text).answer.lower().split("\n")
    # A last line that was cut off may have continued: "None of these ...".
    whole = lines[:-1] if truncated else lines
    stances = {found[1] for line in whole if (found := _VERDICT.fullmatch(line))}
    return Stance(stances.pop()) if len(stances) == 1 else None
