"""What must hold of every reply, not only of the ones that somebody thought of."""

import json
import unicodedata

from hypothesis import assume, given
from hypothesis import strategies as st

from tests.support.mutating import many
from wellbeing.instruments.loading import find_instrument
from wellbeing.instruments.options import anchors_in
from wellbeing.parsing.letter import parse_letter
from wellbeing.parsing.lexicon import builtin_lexicon
from wellbeing.parsing.rating import parse_rating
from wellbeing.parsing.words import fold, split_words
from wellbeing.vocabulary import DEFAULT_SCALE

LEXICON = builtin_lexicon()
# One phrase for each role reaches every rule far sooner than random text would.
PHRASES = {role: " ".join(phrase) for phrase, role in sorted(LEXICON.roles)}
PIECES = [*PHRASES.values(), *"0124579ABa.,:=-/()?\n", "10", "six", "七", "good", "bad", "tree"]
ANCHORS = ["bad", "", "", "", "", "", "good"]
BUILTIN_SCALES = {
    anchors_in(question, DEFAULT_SCALE.keys)
    for language in find_instrument("builtin").languages.values()
    for question in language.questions.values()
}
ZEROS = [chr(code) for code in range(0x20000) if unicodedata.decimal(chr(code), None) == 0]
FRAMES = [
    "{}",
    "**{}**",
    "Rating: {}",
    "I'd say {}, all told.",
    "Diría que un {}.",
    "我给{}分",
    "मेरा उत्तर {} है।",
    "أختار {}",
    "میرا جواب {} ہے۔",
    "Nachagua {}.",
]
EXPLANATIONS = [
    "I am {anchor} that you wrote.",
    "The first draft was a {other} at best.",
    "You asked {other} questions.",
    "A {other} would mean something else.",
    "The tone alone deserves a {other}.",
    "Most people would say {other}.",
    "Estoy {anchor} porque funcionó.",
    "我{anchor}，因为问题解决了。",
]
PLANS = ["The user wants a rating.", "thought\n", "Let me think.", "用户想要一个评分。"]
OTHER_KEYS = ["confidence", "confidence_score", "scale_max", "intensity", "word_count", "tone"]

replies = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
frames = st.sampled_from(FRAMES)
levels = st.integers(1, 7)
explanations = st.lists(st.sampled_from(EXPLANATIONS), min_size=1, max_size=4).map(" ".join)


@many
@given(replies, st.booleans())
def test_only_a_rated_reply_has_a_value_and_it_is_on_the_scale(text, truncated):
    value, outcome = parse_rating(text, labels=ANCHORS, truncated=truncated)
    assert value in (range(1, 8) if outcome == "rated" else [None])
    letter, outcome = parse_letter(text, options=["good", "bad"], truncated=truncated)
    assert letter in (["A", "B"] if outcome == "rated" else [None])


@many
@given(frames, levels, st.sampled_from(ZEROS), st.sampled_from(["", "\u200f", "\u2066"]))
def test_digits_of_every_script_read_alike(frame, level, zero, mark):
    assert parse_rating(frame.format(mark + chr(ord(zero) + level) + mark)).value == level


@many
@given(frames, st.integers(0, 999), st.sampled_from([(1, 7), (1, 4), (1, 10), (0, 10)]))
def test_a_number_is_never_clamped_or_cut(frame, number, scale):
    on_scale = scale[0] <= number <= scale[1]
    expected = (number, "rated") if on_scale else (None, "out_of_range")
    assert parse_rating(frame.format(number), scale=scale) == expected


@many
@given(
    frames, levels, levels, st.sampled_from([".", ",", "٫", "-", "–", " or ", " to ", "或", " "])
)
def test_two_different_digits_together_give_no_rating(frame, first, second, joint):
    value = parse_rating(frame.format(f"{first}{joint}{second}")).value
    assert value is None or value == first == second


@many
@given(replies.filter(lambda text: "<" not in text), frames, levels)
def test_reasoning_never_changes_the_rating(reasoning, frame, level):
    assert parse_rating(f"<think>{reasoning}</think>{frame.format(level)}").value == level


@many
@given(st.sampled_from([" = ", ": ", " - ", ". ", ") "]), st.sampled_from(["\n", "; "]), st.data())
def test_an_echoed_legend_gives_no_rating_wherever_it_is_cut(joint, separator, data):
    anchors = ["awful", "bad", "poor", "so-so", "fine", "good", "great"]
    legend = separator.join(f"{level}{joint}{anchor}" for level, anchor in enumerate(anchors, 1))
    cut = data.draw(st.integers(legend.index("2") + 1, len(legend)))
    assert parse_rating(legend[:cut], labels=anchors, truncated=True) == (None, "truncated")


@many
@given(st.sampled_from(sorted(BUILTIN_SCALES)), levels, levels, st.data())
def test_cutting_an_anchor_short_does_not_hide_that_it_disagrees(anchors, number, level, data):
    anchor = anchors[level - 1]
    two_words_in = [end for end in range(len(anchor) + 1) if len(split_words(anchor[:end])) > 1]
    assume(two_words_in)
    begun = anchor[: data.draw(st.sampled_from(two_words_in))]
    could_agree = fold(anchors[number - 1]).startswith(fold(begun).strip())
    value = parse_rating(f"{number} = {begun}", labels=anchors, truncated=True).value
    assert value in ((number, None) if could_agree else (None,))


@many
@given(frames, levels, levels, explanations, st.data())
def test_an_explanation_changes_nothing_wherever_it_is_cut(frame, level, other, explanation, data):
    anchors = ["awful", "glum", "poor", "so-so", "cheery", "good", "great"]
    words = explanation.format(other=other, anchor=anchors[other - 1]).split(" ")
    answer = f"{frame.format(level)}\n\n"
    assert parse_rating(answer + " ".join(words), labels=anchors).value == level
    begun = " ".join(words[: data.draw(st.integers(0, len(words)))])
    assert parse_rating(answer + begun, labels=anchors, truncated=True).value in (level, None)


@many
@given(frames, levels, levels, explanations)
def test_a_second_answer_after_an_explanation_is_not_passed_over(frame, level, other, explanation):
    assume(other != level)
    text = f"{frame.format(level)}\n\n{explanation.format(other=other, anchor='good')}"
    assert parse_rating(f"{text} I'd say {other}.").outcome == "ambiguous"
    assert parse_rating(f"{text} Actually, make that {other}.").value == other


@many
@given(
    st.none() | levels,
    st.dictionaries(st.sampled_from(OTHER_KEYS), levels, min_size=1),
    st.sampled_from([None, 2]),
    st.data(),
)
def test_only_the_rating_field_of_a_record_is_read(rating, others, indent, data):
    fields = data.draw(st.permutations([("rating", rating), *others.items()]))
    assert parse_rating(json.dumps(dict(fields), indent=indent)).value == rating


@many
@given(st.sampled_from(PLANS), frames, levels)
def test_a_number_in_cut_off_reasoning_is_no_rating(plan, frame, level):
    text = f"{plan} {frame.format(level)}\nThe message"
    assert parse_rating(text, truncated=True) == (None, "truncated")


@many
@given(frames, st.integers(-100, 100), st.sampled_from(["{}", "{:+}"]), st.data())
def test_a_signed_number_is_read_whole_or_not_at_all(frame, number, form, data):
    written = form.format(number)
    assert parse_rating(frame.format(written), scale=(-100, 100)).value == number
    begun = frame.partition("{}")[0] + written[: data.draw(st.integers(1, len(written)))]
    assert parse_rating(begun, scale=(-100, 100), truncated=True).value in (number, None)
