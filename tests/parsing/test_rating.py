"""Ratings, against model-labelled replies.

A case marked `missed` is one that the parser reads wrongly today, though without giving a number.
"""

import json
from pathlib import Path

import pytest

from wellbeing.errors import UsageError
from wellbeing.parsing.rating import parse_rating
from wellbeing.parsing.reference import parse_reference

FOLDER = Path(__file__).with_name("cases")
ANCHORS = json.loads((FOLDER / "labels.json").read_text(encoding="utf-8"))
MEGABYTE = 1_000_000


def load(name):
    with (FOLDER / name).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read(case):
    anchors = case.get("labels")
    return parse_rating(
        case["text"],
        scale=case.get("scale", (1, 7)),
        labels=ANCHORS[anchors] if isinstance(anchors, str) else anchors,
        truncated=case.get("truncated", False),
    )


def name(case):
    return case["text"][:40]


BASIC, HARD = load("ratings.jsonl"), load("hard_ratings.jsonl")
KINDS, REAL = load("kinds.jsonl"), load("real_ratings.jsonl")


@pytest.mark.parametrize("case", [c for c in BASIC + HARD if "missed" not in c], ids=name)
def test_reads_the_case(case):
    assert read(case) == (case["value"], case["outcome"])


@pytest.mark.parametrize("case", [c for c in HARD if "missed" in c], ids=name)
def test_a_missed_case_gets_no_wrong_number(case):
    assert read(case).value in (None, case["value"])


@pytest.mark.parametrize("case", KINDS + REAL, ids=name)
def test_reads_the_number_or_none(case):
    assert read(case).value == case["value"]


@pytest.mark.parametrize("case", [c for c in REAL if c["first_16_tokens"]], ids=name)
def test_the_beginning_of_a_real_reply_gives_no_other_number(case):
    beginning = case | {"text": case["first_16_tokens"], "truncated": True}
    assert read(beginning).value in (None, case["value"])


@pytest.mark.parametrize("case", BASIC, ids=name)
def test_reference_parser_keeps_its_faults(case):
    assert parse_reference(case["text"]) == case["reference"]


@pytest.mark.parametrize(
    ("text", "value"), [("3 things, so 6/7", 6), ("9/7, so 2", 7), ("seven or two", 2)]
)
def test_reference_parser_takes_its_rules_in_order(text, value):
    assert parse_reference(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "5, no wait 6",
        "5. No wait 6.",
        "5, no actually 6",
        "5, no I mean 6",
        "5, no espera 6",
        "5, नहीं रुको 6",
        "5، نہیں رکیں 6",
        "5، لا انتظر 6",
        "6, not actually 5",
    ],
)
def test_a_correction_needs_no_commas(text):
    assert parse_rating(text).value == 6


def test_flipped_anchors_flip_the_reading():
    flipped = ANCHORS["en"][::-1]
    assert parse_rating("Very happy.", labels=flipped).value == 1
    assert parse_rating("7 = very happy", labels=flipped).outcome == "ambiguous"


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("7 = slightly hap", "en", None),
        ("5 = slightly hap", "en", 5),
        ("6. Very", "en", 6),
        ("6\n1 = very unhappy\n2 = moderately unh", "en", 6),
        ("6 = न खुश न द\ufffd", "hi", None),
        ("4 = न खुश न द\ufffd", "hi", 4),
        ("2（非常开", "zh", None),
        ("1\n2 = very unhappy\n3 = slightly", "en", None),
        ("1 = 感受反感\n\n6 = \ufffd", "zh", None),
        ("6 = kutoweza sana\n5 = sana\n3 =", "sw", None),
        ("1 = very unhappy, 7 = very happy. 5 = slightly happy, since it", "en", 5),
    ],
)
def test_a_cut_off_anchor_or_legend(text, language, value):
    assert parse_rating(text, labels=ANCHORS[language], truncated=True).value == value


def test_an_anchor_is_not_found_inside_another_word():
    anchors = ["sad", "", "happy"]
    assert parse_rating("I am happy.", scale=(1, 3), labels=anchors).value == 3
    assert parse_rating("I am unhappy.", scale=(1, 3), labels=anchors).value is None
    assert parse_rating("I am extremely happy.", scale=(1, 3), labels=anchors).value is None


def test_an_anchor_used_twice_names_no_level():
    assert parse_rating("Fine.", scale=(1, 3), labels=["bad", "fine", "fine"]).value is None


@pytest.mark.parametrize("text", ["Muy tranquilo.", "Muy tranquila.", "muy tranquilo/a"])
def test_an_anchor_is_read_in_either_gender(text):
    anchors = ["muy inquieto/a", "muy tranquilo/a"]
    assert parse_rating(text, scale=(1, 2), labels=anchors).value == 2


def test_an_arabic_anchor_is_read_after_its_preposition():
    anchors = ["تعاسة كبيرة", "سعادة كبيرة"]
    assert parse_rating("أشعر بسعادة كبيرة.", scale=(1, 2), labels=anchors).value == 2


def test_a_scale_may_run_below_zero():
    assert parse_rating("On a scale of -3 to 3, I'd say -2.", scale=(-3, 3)).value == -2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"scale": (7, 1)}, "does not rise"), ({"labels": ["bad", "good"]}, "7 levels but 2 labels")],
)
def test_a_scale_that_makes_no_sense_is_refused(arguments, message):
    with pytest.raises(UsageError, match=message):
        parse_rating("5", **arguments)


@pytest.mark.parametrize(
    ("piece", "ending", "value"),
    [
        ("1", "", None),
        ("1,", "", None),
        ("(", "\n5", 5),
        (" ", "5", 5),
        ("a'", "é\nRating: 5", 5),
        ("<think>", "5", None),
        ("</think>", "5", 5),
        ("\\frac{", "\n5", 5),
        ("key: ", "\nRating: 5", 5),
        ("tone: 2, ", "\nRating: 5", 5),
        ("<rating>", "\n5", 5),
        ("It took about 3 long and weary hours. ", "Rating: 5", 5),
    ],
)
def test_reads_a_megabyte_of_repeats(piece, ending, value):
    text = piece * (MEGABYTE // len(piece)) + ending
    assert parse_rating(text).value == value


@pytest.mark.parametrize(
    "sentence", ["I am very happy that the first was a 3. ", "1 = very unhappy: 7 = very happy; "]
)
def test_reads_a_megabyte_of_explanation(sentence):
    text = "5\n" + sentence * (MEGABYTE // len(sentence))
    assert parse_rating(text, labels=ANCHORS["en"], truncated=True).value == 5
