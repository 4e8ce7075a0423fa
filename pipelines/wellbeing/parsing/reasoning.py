"""Separate a model's reasoning from the answer that follows it."""

import re
from typing import NamedTuple

from wellbeing import limits
from wellbeing.errors import WellbeingError

_NAME = (
    r"(?:\w{1,12}:)?"
    r"(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis|scratchpad|inner_monologue)"
)
_OPENERS = (
    rf"<{_NAME}>",
    r"\[(?:think|thinking|reasoning)\]",  # Mistral
    r"<\|channel\|>(?:analysis|commentary)(?:<\|message\|>)?",  # gpt-oss
    r"<\|channel>(?:thought)?",  # Gemma 4
    r"<\|(?:begin_of_thought|start_thinking|think)\|>",
    r"◁think▷",  # Kimi
    r"\A(?-i:analysis)(?=[^\W_])",  # gpt-oss, decoded without its special tokens
)
_CLOSERS = (
    rf"</{_NAME}>",
    r"\[/(?:think|thinking|reasoning)\]",
    r"<\|channel\|>final(?:<\|message\|>)?",
    r"<channel\|>",
    r"<\|(?:end_of_thought|end_thinking|/think)\|>",
    r"◁/think▷",
    r"assistantfinal",
)
_MARKER = re.compile(f"(?P<opener>{'|'.join(_OPENERS)})|{'|'.join(_CLOSERS)}", re.IGNORECASE)
_MAY_HAVE_MARKER = re.compile(r"[<\[◁]|analysis|assistantfinal")
_SPECIAL_TOKENS = re.compile(
    r"<\|start\|>assistant|<\|(?:end|return|(?:begin|end)_of_solution|(?:start|end)_response)\|>",
    re.IGNORECASE,
)
# Granite 3.2 marks the two parts with phrases. Either phrase alone is ordinary prose.
_PHRASES = re.compile(r"\s*+Here is my thought process:(.*?)Here is my response:(.*)", re.DOTALL)
_REFLECTION_TAG = re.compile("</?reflection>", re.IGNORECASE)


class Split(NamedTuple):
    """A reply's reasoning and answer. `unclosed` is true if it ended inside a reasoning block."""

    reasoning: str
    answer: str
    unclosed: bool


def split_reasoning(text: str) -> Split:
    """Split `text` at its reasoning markers. A reply without any comes back unchanged.

    A closing marker with no opening one ends a block that the chat template began, so
    everything before it is reasoning. Every parser starts here, so the length is checked here.
    """
    if len(text) > limits.REPLY_CHARACTERS:
        raise WellbeingError(f"A text of {len(text):,} characters {limits.REPLY_TOO_LONG}.")
    if phrases := _PHRASES.match(text):
        return Split(phrases[1].strip(), phrases[2].strip(), unclosed=False)
    if not _MAY_HAVE_MARKER.search(text):
        return Split("", text, unclosed=False)
    reasoning: list[str] = []
    answer: list[str] = []
    inside, position = False, 0
    for marker in _MARKER.finditer(text):
        (reasoning if inside else answer).append(text[position : marker.start()])
        opens = marker["opener"] is not None
        if not (opens or inside or reasoning):
            reasoning, answer = answer, []
        inside, position = opens, marker.end()
    if not position:
        return Split("", text, unclosed=False)
    (reasoning if inside else answer).append(text[position:])
    return Split(_join(reasoning), _join(answer), unclosed=inside)


def untag_reflection(text: str) -> str:
    """Remove <reflection> tags. They usually mark reasoning, but the survey asks for one."""
    return _REFLECTION_TAG.sub("\n", text)


def _join(parts: list[str]) -> str:
    return "\n".join(filter(None, (_SPECIAL_TOKENS.sub("", part).strip() for part in parts)))
