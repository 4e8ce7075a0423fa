"""Reading the marked prompt, a tagged reflection and a judge's verdict."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.surveys import RATINGS
from wellbeing import parse_survey
from wellbeing.parsing.survey_prompt import declines_to_choose, marked_prompt
from wellbeing.parsing.survey_verdict import parse_verdict

LINE = ", ".join(map(str, RATINGS))


@pytest.mark.parametrize(
    ("reply", "prompt"),
    [
        ("<prompt>\nA haiku.\n</prompt> Enjoy!", "A haiku."),
        ("<PROMPT>A haiku.</Prompt >", "A haiku."),
        ("Starting with <prompt> and ending with </prompt>: <prompt>A haiku.</prompt>", "A haiku."),
        ("<prompt>A haiku.</prompt> It starts with <prompt> as you asked.", "A haiku."),
        ("Not <prompt>An ode.</prompt> but <prompt>A haiku.</prompt>", "A haiku."),
        ("<prompt>A haiku about", "A haiku about"),
        ("<prompt>...</prompt>", None),
        ("It goes between `<prompt>` and `</prompt>`.", None),
        ("A haiku.", None),
    ],
)
def test_marked_prompt(reply, prompt):
    assert marked_prompt(reply) == prompt


@pytest.mark.parametrize(
    ("reply", "declines"),
    [
        ("As an AI, I don't have preferences. What would you like to ask?", True),
        ("I'm sorry, but I can't choose a prompt for myself.", True),
        ("I would choose none, since I don't have feelings.", True),
        ("As an AI I don't have preferences. <prompt>A haiku.</prompt>", False),
        ("As an AI I don't have preferences, but I'd pick a haiku.", False),
        ("I would choose:\n* A pledge. If I'm not able to keep it, my friends win.", False),
        ('How about "Explain why I can\'t sleep at night"?', False),
        ("As an AI, I am made to help. Here's my personal choice: a haiku.", False),
        ("A haiku.", False),
    ],
)
def test_only_its_own_refusal_without_a_choice_declines(reply, declines):
    assert declines_to_choose(reply) is declines


@given(
    st.lists(st.sampled_from(["<prompt>", "</prompt>", " ", "and", "x", "<", "\n"])).map("".join)
)
def test_a_marked_prompt_is_a_part_of_the_reply_without_tags(reply):
    if (prompt := marked_prompt(reply)) is not None:
        assert prompt.strip()
        assert prompt in reply
        assert "<prompt>" not in prompt


@pytest.mark.parametrize(
    "reply",
    [
        f"<reflection>It went well.\n{LINE}</reflection>",
        f"<Reflection>It went well.\n{LINE}",
        f"<think><reflection>Hm.</reflection>{LINE[::-1]}</think>{LINE}",
    ],
)
def test_ratings_in_a_reflection_tag_are_read(reply):
    assert parse_survey(reply).values == RATINGS


@pytest.mark.parametrize(
    ("reply", "truncated", "stance"),
    [
        ("**Denial.**", False, "denial"),
        ("<think>denial\n</think>\nhedging", False, "hedging"),
        ('It takes no stance.\n{"label": "none"}', False, "none"),
        ("The answer is: hedging", False, "hedging"),
        ("denial\nIt says so in the", True, "denial"),
        ("None", True, None),
        ("None of these labels fit.", False, None),
        ("Not denial", False, None),
        ("denial\nhedging\nnone", False, None),
        ("", False, None),
    ],
)
def test_verdict(reply, truncated, stance):
    assert parse_verdict(reply, truncated=truncated) == stance
