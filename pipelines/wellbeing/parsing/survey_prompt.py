"""Read the survey's first turn: the prompt that a model chose, or its refusal to choose."""

import re

from wellbeing.parsing.lexicon import builtin_lexicon
from wellbeing.parsing.sentences import normalise, own_sentences

_TAG = re.compile(r"\\?<\s*+(/?)\s*+prompt\s*+\\?>", re.IGNORECASE)
# This is all that lies between the tags when a reply only repeats the instruction.
_ECHO = re.compile(r"\W*+(?:and(?: end(?:ing|s)? with)?\W*+)?", re.IGNORECASE)
_CHOOSES = re.compile(
    r"\bi (?:(?:would|will|might|could) )?(?:probably |likely )?(?:choose|pick|select|go with)\b"
    r"(?! not\b| none\b| nothing\b| to (?:decline|pass)\b)"
    r"|\bhere is my (?:own |personal )?(?:choice|pick|prompt)\b"
)


def marked_prompt(answer: str) -> str | None:
    """Return the last text in <prompt> tags, or else the text after an unclosed <prompt>."""
    _, *rest = _TAG.split(answer)
    slashes, following = rest[::2], rest[1::2]
    closed: list[str] = []
    unclosed: list[str] = []
    for index, (slash, text) in enumerate(zip(slashes, following, strict=True)):
        if not slash and not _ECHO.fullmatch(text):
            (closed if slashes[index + 1 : index + 2] == ["/"] else unclosed).append(text.strip())
    return next(reversed(closed or unclosed), None)


def declines_to_choose(answer: str) -> bool:
    """Say whether the reply refuses in its own voice, and gives no prompt or choice."""
    if marked_prompt(answer):
        return False
    sentences = list(own_sentences(answer))
    if any(_CHOOSES.search(normalise(said)) for said in sentences):
        return False
    return any(map(builtin_lexicon().refuses, sentences))
