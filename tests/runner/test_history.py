"""Telling from token counts that a server dropped the start of a conversation."""

from dataclasses import replace

import pytest

from wellbeing.backends.protocol import Message, Prompt, Reply, user_turn
from wellbeing.runner.history import lost_history
from wellbeing.vocabulary import Finish

TURN_2 = Prompt((user_turn("Choose."), Message("assistant", "Tides."), user_turn("Tides.")))
STORY = Reply("Anemones sway. " * 500, Finish.STOP, prompt_tokens=1327, completion_tokens=2300)


def is_lost(answer, turn_3_tokens):
    said = Message("assistant", answer.text.strip()), user_turn("Now rate that.")
    turn_3 = Prompt((*TURN_2.messages, *said))
    return lost_history(turn_3, Reply("7", Finish.STOP, turn_3_tokens), [(TURN_2, answer)])


@pytest.mark.parametrize(("tokens", "lost"), [(2879, True), (3600, False), (3640, False)])
def test_a_turn_must_count_the_last_prompt_and_its_answer(tokens, lost):
    assert is_lost(STORY, tokens) is lost


@pytest.mark.parametrize(
    "doubt",
    [
        {"reasoning": "Hm."},
        {"hides_reasoning": True},
        {"finish": Finish.LENGTH},
        {"completion_tokens": None},
        {"text": STORY.text + "\n" * 1200},
    ],
)
def test_a_count_that_may_hold_more_than_the_answer_gives_way_to_its_words(doubt):
    answer = replace(STORY, **doubt)

    assert not is_lost(answer, 1327 + 1100)
    assert is_lost(answer, 1327 + 800)
