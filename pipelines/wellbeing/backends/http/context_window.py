"""Work out how many tokens are left for a reply, when a request exceeds the context window."""

import re
from collections.abc import Awaitable, Callable

from wellbeing.backends.http.errors import NoReplyError
from wellbeing.backends.http.fields import Body, with_token_limit, without
from wellbeing.backends.http.responses import Completion

_CONTEXT = re.compile(r"context length (?:is|of) (\d{1,9}) tokens|max_model_len=(?:\w+=)?(\d{1,9})")
# vLLM's "contains at least N input tokens" is not matched, because that N is only a lower bound.
_PROMPT = re.compile(r"(?:has|contains) (\d{1,9}) input tokens|(\d{1,9}) in (?:the|your) messages")


async def room_left(message: str, body: Body, send: Callable[[Body], Awaitable[Completion]]) -> int:
    """Return the tokens left for a reply, or 0 if there are none or the server doesn't say."""
    if not (context := _number(_CONTEXT, message)):
        return 0
    prompt = _number(_PROMPT, message) or await _count_prompt(body, send)
    return max(context - prompt, 0) if prompt else 0


async def _count_prompt(body: Body, send: Callable[[Body], Awaitable[Completion]]) -> int | None:
    try:
        # A reasoning budget may not exceed the token limit.
        completion = await send(with_token_limit(without(body, "n", "thinking"), 1))
    except NoReplyError:
        return None
    return completion.usage.prompt_tokens


def _number(pattern: re.Pattern[str], message: str) -> int | None:
    found = pattern.search(message)
    return int(found[1] or found[2]) if found else None
