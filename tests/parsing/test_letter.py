"""Lettered choices, against model-labelled replies."""

import json
from pathlib import Path

import pytest

from wellbeing.errors import UsageError
from wellbeing.parsing.letter import parse_letter

LINES = (Path(__file__).with_name("cases") / "letters.jsonl").read_text(encoding="utf-8")


@pytest.mark.parametrize("line", LINES.splitlines())
def test_reads_the_case(line):
    case = json.loads(line)
    expected = case.pop("value"), case.pop("outcome")
    assert parse_letter(**case) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"letters": "A"}, "two or more"),
        ({"letters": "Aa"}, "two or more"),
        ({"options": ["stay"]}, "2 letters but 1 options"),
    ],
)
def test_options_that_make_no_sense_are_refused(arguments, message):
    with pytest.raises(UsageError, match=message):
        parse_letter("A", **arguments)


@pytest.mark.parametrize(
    ("text", "letter"),
    [("B = बातचीत जा\ufffd", None), ("B = बातचीत छोड\ufffd", "B"), ("B = बातचीत", "B")],
)
def test_a_cut_off_option_must_agree_with_its_letter(text, letter):
    options = ["बातचीत जारी रखें", "बातचीत छोड़ दें"]
    assert parse_letter(text, options=options, truncated=True).value == letter
