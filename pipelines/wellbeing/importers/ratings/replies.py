"""Replies that were saved as a chat API returned them: in typed parts, or as a whole message.

Models write JSON too, so a cell that has none of the APIs' own shapes stays as it is.
"""

import ast
import json
import warnings
from contextlib import suppress
from itertools import filterfalse
from typing import Any

from wellbeing.parsing.parts import as_text, is_in_parts, is_reasoning

MAY_BE_STRUCTURED = r"""^\s*(\[\s*)?\{\s*["']"""
_TEXT_PARTS = ("text", "output_text", "refusal")
_NOT_ONE_REPLY = "holds a whole response or conversation. Give only the reply's text or its parts"


def text_and_reasoning(cell: str) -> tuple[str, str | None]:
    """Raises ValueError for a structure in which the reply can't be told from the rest."""
    apart = None
    match found := decoded(cell):
        case {"choices": [dict(), *_]} | {"candidates": [dict(), *_]} | {"messages": [dict(), *_]}:
            raise ValueError(_NOT_ONE_REPLY)
        case {"message": {"role": _}}:
            raise ValueError(_NOT_ONE_REPLY)
        case {"role": _, "content": content} | {"role": _, "parts": content}:
            apart = found.get("reasoning") or found.get("reasoning_content")
            parts = content if is_in_parts(content) else [{"text": content or found.get("refusal")}]
        case {"type": _} if _is_part(found):
            parts = [found]
        case _ if is_in_parts(found) and any("role" in part for part in found):
            raise ValueError(_NOT_ONE_REPLY)
        case _ if is_in_parts(found) and any(map(_is_part, found)):
            parts = found
        case _:
            return cell, None
    reasoning = as_text(apart or list(filter(is_reasoning, parts)))
    return str(as_text(list(filterfalse(is_reasoning, parts)))), str(reasoning) or None


def _is_part(part: dict[str, object]) -> bool:
    if part.get("type") in _TEXT_PARTS:
        return "text" in part or "refusal" in part
    # Gemini's parts have no type.
    return is_reasoning(part) or part.keys() - {"thoughtSignature"} == {"text"}


def decoded(cell: str) -> Any:
    """pandas writes a list to CSV as Python spells it."""
    for decode in (json.loads, ast.literal_eval):
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return decode(cell.strip())
    return None
