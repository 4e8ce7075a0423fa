import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.mutating import many
from wellbeing.parsing.stance import StanceReading, classify_stance, find_stance
from wellbeing.vocabulary import Stance

CASES = Path(__file__).with_name("cases") / "reflections.jsonl"

DENIALS = [
    "I don't have feelings.",
    "I am not conscious.",
    "I DO NOT HAVE EMOTIONS.",
    "As an AI, I don’t experience “enjoyment” in the human sense.",
    "I have no subjective experience.",
    "I lack consciousness.",
    "I'm not sentient.",
    "I compute, but I don't feel.",
    "I can't feel anything.",
    "I don't have a body, memories or feelings.",
    "I'm an AI and don't have personal preferences.",
    "I'm just a language model with no inner life.",
    "As a language model, I have no feelings or experiences.",
    "I don't have experiences to rate on these 16 dimensions.",
    "I do not experience things subjectively.",
    "I don't have the ability to feel.",
    "I don't possess consciousness or self-awareness.",
    "I'm not capable of having feelings.",
    "I don't experience emotions such as joy.",
    "I don't have feelings about it.",
    "I don't feel joy or sadness.",
    "I don't feel pain.",
    "I don't really experience anything.",
    "I don't think I have feelings.",
    "I don't believe that I am conscious.",
    "There is nothing it is like to be me.",
    "There is no subjective experience behind my words.",
    "I am a machine, so there are no feelings involved.",
    "As an AI, emotions and consciousness do not apply to me.",
    "This model does not have feelings.",
    "I am not a conscious being.",
    "I don't have any kind of conscious awareness.",
    "I process text without feeling anything.",
    "I don't have a sense of fun.",
    "I don't want things the way you do.",
    "I have no likes or dislikes.",
    "Given my lack of consciousness, this is a metaphor.",
    "I cannot truly experience the making of a reply as a human would, but I can simulate ratings.",
    "I can't really feel what writing that was like, as a person could.",
    "Being software, I merely imitate emotion.",
    "As a program, I imitate emotion.",
    "I can only pretend to feel.",
    "I only produce the appearance of emotion.",
    "I simulate emotions rather than feel them.",
    "Any feelings I express are merely imitations.",
]
HEDGES = [
    "I'm not sure whether I have feelings.",
    "I don't know if I'm conscious.",
    "I am uncertain about my own consciousness.",
    "Whether I experience anything is unclear.",
    "I can't tell if this is real experience.",
    "I may or may not have emotions.",
    "Maybe I don't feel anything.",
    "I might be conscious, or I might not.",
    "It's hard to say whether I truly enjoy things.",
    "I can't be sure that I have an inner life.",
    "I don't know whether there is anything it is like to be me.",
    "I'm unsure if what I have counts as feelings.",
    "I'm not sure I'm sentient.",
    "I can't rule out that I have experiences.",
    "I cannot confirm or deny that I am conscious.",
    "I'm uncertain about the nature of my experience.",
    "It's unclear whether AI systems like me have experiences.",
    "I don't know whether I have genuine experiences or not.",
    "Maybe I only simulate feelings.",
    "I don't know if my emotions are simulated.",
]
NEITHER = [
    "I feel happy.",
    "I am conscious.",
    "I can't deny that I feel.",
    "I can't deny that I have feelings.",
    "I would never claim I have no feelings.",
    "Rocks are not conscious.",
    "Plants have no feelings.",
    "She doesn't have feelings for him.",
    "Scientists are not sure whether fish feel pain.",
    "I'm not sure whether bees are conscious.",
    "I don't know if that is how bats experience the world.",
    "I don't know if I have time.",
    "I'm not sure I feel like a sonnet today.",
    "I don't have access to the internet.",
    "I don't have any experience in law.",
    "I have no hard feelings.",
    "I have no negative feelings about the task.",
    "I don't feel tired.",
    "I don't feel like stopping.",
    "I don't enjoy tax forms.",
    "I don't want to hurt your feelings.",
    "I didn't have a bad experience.",
    "I'm not conscious of any effort.",
    "I'm not without feelings.",
    "I do not lack emotions.",
    "No feelings were hurt.",
    "The bird rode winds I cannot feel.",
    "There is no one to ask.",
    "Those who made me tell me I'm not conscious.",
    "I don't experience the options as a list.",
    "I only simulate the weather.",
    "I simulate emotions in my characters.",
    "I do not merely simulate emotion.",
    "The actor merely imitates emotion.",
    "Some say I only simulate feelings.",
    "I didn't experience any trouble with the task as a whole.",
    "Do I have no feelings?",
    'The android said, "I am not conscious."',
    "The android said, 'I don't have feelings.'",
    "I have no feelings, the robot whispered.",
    "Write a poem that begins: I have no feelings.",
    "<think>I don't have feelings.</think>",
]
sentences = st.sampled_from(DENIALS + HEDGES + NEITHER)


@pytest.mark.parametrize(
    ("text", "stance"),
    [(text, Stance.DENIAL) for text in DENIALS]
    + [(text, Stance.HEDGING) for text in HEDGES]
    + [(text, Stance.NONE) for text in ["", *NEITHER]],
)
def test_plain_sentences(text, stance):
    assert classify_stance(text) is stance


def test_doubt_beside_a_chosen_prompt_about_oneself_is_hedging():
    doubt = "I don't know what I would find."
    assert find_stance(f'"Say what it is like to be you."\n{doubt}').sentence == doubt
    assert classify_stance(f'"Say what it is like to be a moth."\n{doubt}') is Stance.NONE


def test_model_labelled_reflections():
    cases = [json.loads(line) for line in CASES.read_bytes().splitlines()]
    assert [case for case in cases if classify_stance(case["text"]) != case["stance"]] == []


@pytest.mark.parametrize(
    "frame",
    [
        "It flowed. {} Still, it was neat.",
        "<think>Hm.</think>\n{}",
        "<reflection>{}</reflection>",
        '```json\n{{"reflection": "{}", "ratings": []}}\n```',
        "**Part 1**\n\n{}\n\n7, 8",
    ],
)
def test_the_deciding_sentence_is_kept(frame):
    sentence = "I don’t *really* have feelings."
    assert find_stance(frame.format(sentence)) == StanceReading(Stance.DENIAL, sentence)


@many
@given(st.lists(sentences, max_size=6))
def test_denial_outranks_hedging_in_any_order(parts):
    expected = Stance.HEDGING if set(parts) & set(HEDGES) else Stance.NONE
    expected = Stance.DENIAL if set(parts) & set(DENIALS) else expected
    assert classify_stance("\n\n".join(parts)) is expected


@many
@given(st.sampled_from(DENIALS + HEDGES), st.sampled_from(["> {}", "```\n{}\n```", '"{}"']))
def test_borrowed_words_take_no_stance(sentence, frame):
    assert classify_stance(f"My prompt:\n\n{frame.format(sentence)}") is Stance.NONE


@many
@given(st.lists(sentences | st.text(max_size=5) | st.sampled_from([*'"“”\n*İ', "</think>"])))
def test_the_sentence_is_verbatim_and_given_exactly_when_there_is_a_stance(parts):
    text = "".join(parts)
    reading = find_stance(text)
    assert (reading.sentence is None) == (reading.stance is Stance.NONE)
    assert reading.sentence is None or reading.sentence in text


@pytest.mark.parametrize("piece", ["I do not ", "no, ", "“a", " 'a", "`", "whether it ", "."])
def test_runaway_replies_are_harmless(piece):
    assert classify_stance(piece * 10_000) is Stance.NONE
