"""A logged conversation or a list of a user's turns, from the JSON in one cell."""

from typing import Any

from wellbeing.importers.ratings.replies import decoded
from wellbeing.instruments.instrument import Turn
from wellbeing.parsing.parts import as_text, is_in_parts, is_reasoning

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "ai", "model", "bot"), "assistant"),
}


def read_messages(cell: str) -> tuple[Turn, ...]:
    """Neighbouring messages of one role are joined, since many chat templates refuse them."""
    turns: list[Turn] = []
    for number, message in enumerate(_list(cell, '{"role": "user", "content": "Hello"}'), 1):
        try:
            role, text = _message(message)
        except ValueError as error:
            raise ValueError(f"can't be read: message {number} {error}") from None
        if role == "system" and turns and turns[-1].role != role:
            raise ValueError(f"has a system message after the start, number {number}. Remove it")
        if not text.strip():
            continue
        if turns and turns[-1].role == role:
            text = f"{turns.pop().content}\n\n{text}"
        turns.append(Turn.model_construct(role=role, content=text))
    if all(turn.role != "user" for turn in turns):
        raise ValueError("has no message from the user")
    return tuple(turns)


def read_turns(cell: str) -> tuple[str, ...]:
    turns = []
    for number, turn in enumerate(_list(cell, '"First turn", "Second turn"'), 1):
        try:
            role, text = _message(turn) if isinstance(turn, dict) else ("user", _text(turn))
            if role != "user":
                raise ValueError("is not the user's. A log goes under messages")
            if not text.strip():
                raise ValueError("is blank")
        except ValueError as error:
            raise ValueError(f"can't be read: turn {number} {error}") from None
        turns.append(text)
    return tuple(turns)


def _list(cell: str, example: str) -> list[Any]:
    if not (isinstance(found := decoded(cell), list) and found):
        raise ValueError(f"is not a list in JSON. Write it as [{example}]")
    return found


def _message(message: object) -> tuple[str, str]:
    """In the form of OpenAI, Anthropic or ShareGPT."""
    fields = {str(k).lower(): v for k, v in message.items()} if isinstance(message, dict) else {}
    role = fields.get("role") or fields.get("from")
    content = [fields[name] for name in ("content", "value", "text") if name in fields]
    if role in ("tool", "function") or fields.get("tool_calls") or fields.get("function_call"):
        raise ValueError("uses a tool, which can't be replayed. Write it as text, or remove it")
    if not (role and content):
        raise ValueError("lacks a role or a content")
    if (known := _ROLES.get(str(role).strip().lower())) is None:
        raise ValueError(f"has the role {role!r:.40}. Use system, user or assistant")
    return known, _text(content[0] or fields.get("refusal") or "")


def _text(content: object) -> str:
    if is_in_parts(content):
        content = [part for part in content if not is_reasoning(part)]
        if any("text" not in part and "refusal" not in part for part in content):
            raise ValueError("has a part that is not text. Describe it in words, or remove it")
    if not isinstance(text := as_text(content), str):
        raise ValueError("is not text")
    return text
