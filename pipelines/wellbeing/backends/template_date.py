"""A fixed date for chat templates that print today's, so that a run can resume on another day."""

import json

# Thursday, 1 January 2026 at midnight. It is spelt out because `strftime` follows the locale.
_FIELDS = {
    "Y": "2026",
    "y": "26",
    "m": "01",
    "-m": "1",
    "d": "01",
    "-d": "1",
    "e": " 1",
    "j": "001",
    "B": "January",
    "b": "Jan",
    "A": "Thursday",
    "a": "Thu",
    "F": "2026-01-01",
    "D": "01/01/26",
    "H": "00",
    "I": "12",
    "M": "00",
    "S": "00",
    "p": "AM",
    "T": "00:00:00",
    "z": "",
    "Z": "",
}
# transformers can't pass a function to a template, so a macro overrides its `strftime_now`.
_MACRO = (
    "{% macro strftime_now(format) %}{{ format"
    + "".join(f" | replace('%{code}', {json.dumps(text)})" for code, text in _FIELDS.items())
    + " }}{% endmacro %}\n"
)


def with_fixed_date(template: str) -> str:
    return _MACRO + template
