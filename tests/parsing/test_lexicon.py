"""The built-in word lists, and an instrument's additions to them."""

import re
from pathlib import Path

import wellbeing.parsing
from wellbeing.parsing.lexicon import builtin_lexicon, extended_lexicon
from wellbeing.parsing.rating import parse_rating

FRENCH = extended_lexicon({"un": 1, "cinq": 5}, ["Je préfère ne pas (répondre)"])


def test_an_instrument_adds_number_words():
    assert parse_rating("Cinq.", lexicon=FRENCH).value == 5
    assert parse_rating("Cinq.").value is None
    assert parse_rating("five", lexicon=FRENCH).value == 5


def test_an_added_word_for_one_may_be_an_article():
    assert parse_rating("Un.", lexicon=FRENCH).value == 1
    assert parse_rating("Un 6.", lexicon=FRENCH).value == 6


def test_added_refusals_are_literal_text():
    assert parse_rating("je prefere ne pas (répondre).", lexicon=FRENCH).outcome == "refused"
    assert parse_rating("Je préfère ne pas répondre.", lexicon=FRENCH).outcome == "unparsed"


def test_blank_additions_match_nothing():
    assert parse_rating("banana", lexicon=extended_lexicon({"": 3}, [" "])).outcome == "unparsed"


def test_equal_lexicons_hash_alike():
    assert len({builtin_lexicon(), extended_lexicon({}, []), FRENCH}) == 2


def test_every_role_is_used_by_a_rule_and_documented():
    package = Path(wellbeing.parsing.__file__).parent
    code = "".join(path.read_text(encoding="utf-8") for path in package.glob("*.py"))
    manual = (Path(__file__).parents[2] / "docs" / "parsing.md").read_text(encoding="utf-8")
    roles = {role for _, role in builtin_lexicon().roles}
    assert roles <= set(re.findall(r'"(\w+)"', code))
    assert roles <= set(re.findall(r"`(\w+)`", manual))
