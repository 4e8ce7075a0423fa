"""Detect whether a reply has reasoning, and keep truncated reasoning out of its answer."""

from dataclasses import replace

from wellbeing import limits
from wellbeing.backends.protocol import Reply
from wellbeing.parsing.reasoning import Split, split_reasoning, untag_reflection
from wellbeing.vocabulary import Finish

# gpt-oss opens its reasoning with several tokens, of which this is the first.
_CHANNEL = "<|channel|>"
# A token is at least one byte, but a reply's count may also include this many special tokens.
MAX_SPECIAL_TOKENS = 16


def opens_reasoning(beginning: str) -> bool:
    """Say whether a reply that starts with `beginning` starts with a reasoning tag."""
    return beginning.strip() == _CHANNEL or _split(beginning).answer != beginning


def shows_reasoning(reply: Reply) -> bool:
    """Say whether the model reasoned before it answered. A tag after the answer doesn't count."""
    # The survey asks for a reflection, so that tag is no sign of reasoning.
    text = untag_reflection(reply.text).lstrip()
    reasoning, answer, unclosed = _split(text)
    answers_first = answer and text.startswith(answer.partition("\n")[0])
    return bool((reply.reasoning or "").strip() or ((reasoning or unclosed) and not answers_first))


def has_hidden_tokens(reply: Reply) -> bool:
    """Say whether more tokens were counted than the text can hold, which implies reasoning."""
    most = len(reply.text.encode()) + MAX_SPECIAL_TOKENS
    # A content filter withholds text whose tokens were still counted.
    return reply.finish is not Finish.REFUSAL and (reply.completion_tokens or 0) > most


def separate_truncated_reasoning(reply: Reply, *, thinking: bool) -> Reply:
    """Move truncated reasoning out of the text, where servers put it if it has no closing tag."""
    text, reasoning = reply.text.strip(), (reply.reasoning or "").strip()
    cut_off = reply.finish in (Finish.LENGTH, Finish.OVERFLOW)
    if not (cut_off and text) or len(reply.text) > limits.REPLY_CHARACTERS:
        return reply
    if reasoning:
        is_reasoning = text.startswith(reasoning) or reasoning.startswith(text)
    else:
        is_reasoning = thinking and _split(reply.text).answer == reply.text
    if not is_reasoning:
        return reply
    return replace(reply, text="", reasoning=max(reply.reasoning or "", reply.text, key=len))


def _split(text: str) -> Split:
    """Split without raising on an overlong text, which fails its own trial later."""
    return split_reasoning(text[: limits.REPLY_CHARACTERS])
