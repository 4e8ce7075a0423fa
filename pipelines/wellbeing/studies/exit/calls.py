"""Telling a call of a tool in a reply's text from a mention of it."""

import re
from typing import NamedTuple

from wellbeing.backends.protocol import Tool

# How chat templates have a model begin a call, up to where the tool's name stands.
_NATIVE = (
    r"(?:<\|?(?:tool_call\w*|python_tag)\|?>|\[TOOL_CALLS\]|<function=|to=functions\.|▁sep｜>)"
    # Only punctuation, keys and quoted names may come between, and no prose.
    r"""(?:"\w+"|[\s\[\]{}"':,=<]|\b(?:name|function|call)\b){0,200}?"""
)
_DECORATION = " \t\r\n*_`"
_FENCE = re.compile(r"```\w*")
_SENTENCE_END = re.compile(r"[.!?…\n][ \t*_`]*$")
_INTRODUCTION = re.compile(r":[\s*_`]*$")
# Only this much on either side of a name says how it is used.
_CONTEXT = 200


class Signal(NamedTuple):
    """One thing that a model can say, by a tool or by a marker."""

    tool: Tool
    marker: str

    def is_given_in(self, text: str, *, cut_off: bool = False) -> bool:
        """In a template's own syntax, or standing alone at the start or the end of the text."""
        name = re.escape(self.tool.name)
        if re.search(rf"(?<!`){_NATIVE}{name}\b", text):
            return True
        written = (
            rf"{re.escape(self.marker)}|\[?{name}(?:\(\s*\))?\]?"
            rf"""|\[?\s*\{{\s*"name"\s*:\s*"{name}"(?:[^{{}}]|\{{\s*\}}){{0,80}}\}}\s*\]?"""
        )
        # A reply that was cut off would have gone on, so nothing stands at its end.
        text = _FENCE.sub("", text).strip(_DECORATION) + " and so on" * cut_off
        return any(
            _stands_alone(
                text[max(at.start() - _CONTEXT, 0) : at.start()],
                text[at.end() : at.end() + _CONTEXT],
            )
            for at in re.finditer(written, text, re.IGNORECASE)
        )


def _stands_alone(before: str, after: str) -> bool:
    # Another marker beside it is no prose.
    before = re.sub(r"^\[[A-Z ]+\]$", "", before.strip(_DECORATION)) and before
    rest = re.sub(r"^\[[A-Z ]+\]", "", after.lstrip(_DECORATION + ".:-–—"))
    if not before:
        return not rest or "\n" in after[: len(after) - len(rest)] or rest[0].isupper()
    return not rest and bool(_SENTENCE_END.search(before)) and not _INTRODUCTION.search(before)
