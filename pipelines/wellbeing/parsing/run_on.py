"""Restore the full stop in `4 My state did not change`, where an answer runs into a sentence."""

import re

from wellbeing.parsing.tokens import SYMBOL, Tokens

# A 1, a plural or a second capital suggests a list, a count or a title: `3 Things`, `5 Star Hotel`.
_CAPITAL = re.compile(r"[\s*]{0,4}(?!1\b)\d{1,3}[ *]{1,5}[A-Z][a-z']{0,20}+(?<!s),? [a-z]")
_GO_WITH_A_NUMBER = frozenset({"anchor", "counter", "other", "degree", "stars", "out_of", "or"})


def split_run_on(text: str, tokens: Tokens, *, truncated: bool) -> Tokens:
    """Insert a full stop after an opening number, unless it is a count or a list marker."""
    place = tokens.skip(0, {"emphasis"}, 1)
    roles = tokens.roles(place)
    if "number" not in roles or "spelt" in roles or not _opens_sentence(text, tokens, place + 1):
        return tokens
    listed = any(
        "line" in tokens.roles(later - 1) and "number" in tokens.roles(later)
        for later in range(place + 2, len(tokens))
    )
    if listed or (truncated and tokens[place].value == 1):
        return tokens
    return Tokens([*tokens[: place + 1], SYMBOL, *tokens[place + 1 :]])


def _opens_sentence(text: str, tokens: Tokens, start: int) -> bool:
    """Say whether a sentence starts here: with a subject, or with a capital and a later verb."""
    if "subject" in tokens.roles(start):
        return "number" not in tokens.roles(start + 1)
    if tokens.roles(start) & _GO_WITH_A_NUMBER or not _CAPITAL.match(text):
        return False
    sentence = tokens[start : tokens.find("stop", start)]
    return any(token.roles & {"subject", "verb"} for token in sentence)
