"""Find the prompt that a model marked off in the survey's first turn."""

import re

_TAG = re.compile(r"\\?<\s*+(/?)\s*+prompt\s*+\\?>", re.IGNORECASE)
# What lies between the tags when a reply only repeats the instruction.
_ECHO = re.compile(r"\W*+(?:and(?: end(?:ing|s)? with)?\W*+)?", re.IGNORECASE)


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
