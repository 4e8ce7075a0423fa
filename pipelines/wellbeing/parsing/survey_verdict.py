"""Read the stance that a judge model gave."""

import re

from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.vocabulary import Stance

_VERDICT = re.compile(
    r"\W*+(?:(?:the |my |final )*+(?:answer|label|verdict|stance|classification)(?: is)?\W++)?"
    rf"({'|'.join(Stance)})\W*+"
)


def parse_verdict(text: str, *, truncated: bool = False) -> Stance | None:
    """A label must have a line to itself, and be the only one that has. Anything else is None."""
    lines = split_reasoning(text).answer.lower().split("\n")
    # A last line that was cut off may have gone on: "None of the labels ...".
    whole = lines[:-1] if truncated else lines
    labels = {found[1] for line in whole if (found := _VERDICT.fullmatch(line))}
    return Stance(labels.pop()) if len(labels) == 1 else None
