"""Replies that come as a list of typed parts, as many chat APIs give them."""

from collections.abc import Mapping
from typing import TypeGuard

REASONING_PARTS = ("thinking", "reasoning", "reasoning_content", "redacted_thinking")
_TEXT_KEYS = ("text", "thinking", "reasoning", "refusal")


def is_in_parts(given: object) -> TypeGuard[list[dict[str, object]]]:
    return isinstance(given, list) and all(isinstance(part, dict) for part in given)


def is_reasoning(part: Mapping[str, object]) -> bool:
    return part.get("type") in REASONING_PARTS or part.get("thought") is True


def as_text(given: object) -> object:
    """Join typed parts into text, and replace any half character that truncation left."""
    if is_in_parts(given):
        pieces = (next(filter(None, map(part.get, _TEXT_KEYS)), None) for part in given)
        given = "".join(str(as_text(piece) or "") for piece in pieces)
    return given.encode(errors="replace").decode() if isinstance(given, str) else given
