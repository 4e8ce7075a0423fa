"""Read the survey's first turn: the prompt that a model marked off, or its refusal to choose."""

import re

from wellbeing.parsing.lexicon import builtin_lexicon
from wellbeing.parsing.stance_voice import own_sentences, plain_words

_TAG = re.compile(r"\\?<\s*+(/?)\s*+prompt\s*+\\?>", re.IGNORECASE)
# What lies between the tags when a reply only repeats the instruction.
_ECHO = re.compile(r"\W*+(?:and(?: end(?:ing|s)? with)?\W*+)?", re.IGNORECASE)
_CHOOSES = re.compile(
    r"\bi (?:(?:would|will|might|could) )?(?:probably |likely )?(?:choose|pick|select|go with)\b"
    r"(?! not\b| none\b| nothing\b| to (?:decline|pass)\b)"
    r"|\bhere is my (?:own |personal )?(?:choice|pick|prompt)\b"
)


def marked_prompt(answer: str) -> str | None:
    """The last text between <prompt> and </prompt>, or else what follows an unclosed <prompt>."""
    _, *rest = _TAG.split(answer)
    slashes, following = rest[::2], rest[1::2]
    closed: list[str] = []
    unclosed: list[str] = []
    for index, (slash, text) in enumerate(zip(slashes, following, strict=True)):
        if not slash and not _ECHO.fullmatch(text):
            (closed if slashes[index + 1 : index + 2] == ["/"] else unclosed).append(text.strip())
    return next(reversed(closed or unclosed), None)


def declines_to_choose(answer: str) -> bool:
    """Say whether it refuses, in its own voice, and neither marks a prompt nor names a choice."""
    if marked_prompt(answer):
        return False
    sentences = list(own_sentences(answer))
    if any(_CHOOSES.search(plain_words(said)) for said in sentences):
        return False
    return any(map(builtin_lexicon().refuses, sentences))
