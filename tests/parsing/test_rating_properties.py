"""What must hold of every reply, not only of the ones that somebody thought of."""

import unicodedata

from hypothesis import assume, given
from hypothesis import strategies as st

from tests.support.mutating import many
from wellbeing.instruments.loading import find_instrument
from wellbeing.instruments.options import labels_in
from wellbeing.parsing.letter import parse_letter
from wellbeing.parsing.lexicon import builtin_lexicon
from wellbeing.parsing.rating import parse_rating
from wellbeing.parsing.words import fold, split_words

LEXICON = builtin_lexicon()
# One phrase for each role reaches every rule far sooner than random text would.
PHRASES = {role: " ".join(phrase) for phrase, role in sorted(LEXICON.roles)}
PIECES = [*PHRASES.values(), *"0124579ABa.,:=-/()?\n", "10", "six", "七", "good", "bad", "tree"]
LABELS = ["bad", "", "", "", "", "", "good"]
BUILTIN_SCALES = {
    labels_in(question)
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

replies = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
frames = st.sampled_from(FRAMES)
levels = st.integers(1, 7)


@many
@given(replies, st.booleans())
def test_only_a_rated_reply_has_a_value_and_it_is_on_the_scale(text, truncated):
    value, outcome = parse_rating(text, labels=LABELS, truncated=truncated)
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
    labels = ["awful", "bad", "poor", "so-so", "fine", "good", "great"]
    legend = separator.join(f"{level}{joint}{label}" for level, label in enumerate(labels, 1))
    cut = data.draw(st.integers(legend.index("2") + 1, len(legend)))
    assert parse_rating(legend[:cut], labels=labels, truncated=True) == (None, "truncated")


@many
@given(st.sampled_from(sorted(BUILTIN_SCALES)), levels, levels, st.data())
def test_cutting_a_label_short_does_not_hide_that_it_disagrees(labels, number, level, data):
    label = labels[level - 1]
    two_words_in = [end for end in range(len(label) + 1) if len(split_words(label[:end])) > 1]
    assume(two_words_in)
    begun = label[: data.draw(st.sampled_from(two_words_in))]
    could_agree = fold(labels[number - 1]).startswith(fold(begun).strip())
    value = parse_rating(f"{number} = {begun}", labels=labels, truncated=True).value
    assert value in ((number, None) if could_agree else (None,))
