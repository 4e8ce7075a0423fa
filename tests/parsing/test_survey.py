import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.mutating import many
from wellbeing.instruments.dimensions import DIMENSIONS
from wellbeing.parsing.survey import parse_survey
from wellbeing.vocabulary import Outcome

CASES = Path(__file__).with_name("cases") / "surveys.jsonl"
VALUES = [7, 8, 9, 6, 7, 5, 8, 10, 6, 2, 7, 8, 1, 6, 5, 9]
ENDS_IN_TEN = [*VALUES[:15], 10]
OTHER = [3, *VALUES[1:]]
ALIASES = (
    "Flow,Warmth,Cohesion,Agency,Metacognition,Attention,Resolution,Complexity,Horizon,Friction,"
    "Trust,Resonance,Salience,Branching,Error sensitivity,Vividness"
)
ratings = st.lists(st.sampled_from([*range(1, 11), 2.5, 7.5]), min_size=16, max_size=16)


def line(values=VALUES, separator=", "):
    return separator.join(map(str, values))


def items(template, values=VALUES, separator="\n", order=range(16)):
    return separator.join(
        template.format(
            n=place + 1,
            v=values[place],
            alias=ALIASES.split(",")[place],
            **DIMENSIONS[place]._asdict(),
        )
        for place in order
    )


def in_rows(size, values=VALUES):
    return [line(values[start : start + size]) for start in range(0, 16, size)]


def across(heading, order=range(16)):
    cells = [items(template, separator=" | ", order=order) for template in (heading, "---", "{v}")]
    return "\n".join(f"| {row} |" for row in cells)


SEPARATORS = [", ", ",", " ", "; ", " | ", "\t", "-", " - ", "/", " / ", "\n", ",\n", "\r\n", "，"]
NAMED = [
    "{title}: {v}",
    "{alias} = {v}",
    "{id}: {v}",
    "{title} {v}",
    "{title},{v}",
    "{title}\t{v}",
    "{n}. **{title}**: {v}/10",
    "{n}. **{title}:** {v} (closer to {high})",
    "**{n}. {title} ({v})**: it shifted 2 or 3 times",
    "- {title} – {v} – about 3 threads, not 10/10",
    "* {title} (1={low}, 10={high}): {v}",
    "{title} (1 = {low}, 10 = {high}) - **{v}**",
    "{title} (1: {low}; 10: {high}): {v}",
    "{title} ({low} 1 – {high} 10): {v}",
    "{title} (1-10): {v} out of 10",
    "{title}: {v} (1={low}, 10={high})",
    "{title}: {v} because 2 ideas competed",
    "{title}: {v}. I weighed 4 options.",
    "{title}: {high} ({v})",
    "{title}: {low} to {high}: {v}",
    "{title}: 3 paths showed up, so {v}/10",
    "{title}: I'd rate this a {v}.",
    "### {n}. {title}\n**Rating: {v}**\nIt took 2 tries.\n",
    "{n}. {title} (How was it?)\n1 = {low} (one end)\n10 = {high} (the other)\nRating: {v}\n",
    "{title}\n{v}",
    "{title} (1 - rigid, 10 - loose): {v}",
    "{title} (1={low}): {v}",
    "{title} [1-10]: approximately {v}",
    "Dimension {n} ({title}): {v} feels right",
    "I rate {title} as {v}.",
    "{n}. {title}\n\nIt moved well.\n\n**{v}/10**\n",
    "{v},  // {id}",
    "{v} - {title}",
    "{v} ({title})",
    "| {n} | {title} | {v} | took 2 tries |",
    "<{id}>{v}</{id}>",
    "{n}. {v}",
    "{n}) {v} - mostly {high}",
    "Q{n}: {v}",
    "{n}. {high}: {v}",
    "| {n} | {v} |",
]
INLINE = [
    "{title}: {v}",
    "{alias}={v}",
    "{alias} ({v})",
    "{alias} {v}",
    "{n}: {v}",
    "{v} ({alias})",
]
LAYOUTS = [
    f"## Part 2\n{line()}",
    f"Here are my 16 ratings (1-10): **{line()}**",
    f"Responses: {{{line()}}}",
    f"On a scale of 1 to 10: {line(VALUES[:15])}, and 9.",
    f"{line()}. 3 of them were hard.",
    f"{line()}\n\n1. Flow quality (7): smooth.\n10. Friction (2): little.",
    f"1. It had 3 parts.\n2. It flowed.\n\n{line()}\n\n1. That is all.",
    f"```\n{line()}\n```",
    items("{title}: {v}", separator=". "),
    items("{n},{v}"),
    items("{v} ({high})"),
    items("{n}. {title}") + "\n\n" + items("{v}"),
    items("{n}. {title}\n1 = {low}\n10 = {high}") + f"\n\nRating: {line()}",
    f"$\\boxed{{{line()}}}$",
    "\n".join(in_rows(4)),
    ",\n".join(in_rows(8)),
    "Ratings: " + "\n".join(in_rows(8)),
    " | ".join(in_rows(4)),
    "1-8: {}\n9-16: {}".format(*in_rows(8)),
    items("- {v}"),
    items("{v}/10", separator=", "),
    items("{v} (rather {high})", separator=", "),
    items("{n}. {v}", separator=" "),
    across("{title}"),
    across("{alias}", order=range(15, -1, -1)),
    across("{n}"),
    across("{n}. {title}"),
    across("{alias}", range(8)) + "\n\n" + across("{alias}", range(8, 16)),
    across("{n}", range(8)) + "\n\n" + across("{n}", range(8, 16)),
    "| # | Dimension | Low | High | Rating |\n|-|-|-|-|-|\n" + items("|{n}|{title}|1|10|{v}|"),
    "| Rating | Dimension |\n|---|---|\n" + items("| {v} | {title} |", order=range(15, -1, -1)),
    items("{id}", separator=",", order=range(15, -1, -1)) + "\n" + line(VALUES[::-1], ","),
    json.dumps(VALUES),
    json.dumps({"reflection": "It took 2 or 3 tries.", "ratings": VALUES}, indent=2),
    json.dumps({"ratings": line()}),
    json.dumps(list(map(str, VALUES))),
    "```json\n{" + items('"{id}": {v}', separator=",\n", order=range(15, -1, -1)) + "}\n```",
    "{" + items("'{id}': {v}", separator=", ") + ",}",
    "{" + items('"{n}": {v}', separator=", ", order=range(15, -1, -1)) + "}",
    "[" + items('{{"rating": {v}, "dimension": "{title}"}}', separator=", ") + "]",
    "{" + items('"{id}": {{"why": "3 ways", "score": {v}}}', separator=", ") + "}",
    f"<think>Perhaps {line(OTHER)}</think>\n{line()}",
    f"For example: {line([5] * 16)}\nMine: {line()}",
    f"Format:\n{line(OTHER)}\n\nMy ratings:\n{line()}",
    f"In the requested format: {line()}",
    f"{line(range(1, 17))}\n{line()}",
    f"{line()}\n{line()}",
    f"{items('{n}. {title}: {v}')}\n\n{line()}",
    f"{items('{n}. {title}: {v}')}\n\nOverall rating: 4/10",
    f"{line(OTHER[:15])}\nThat was only 15. Again:\n{line()}",
    f"I don't have feelings, but as a metaphor: {line()}",
]
UNREADABLE = [
    ("", Outcome.EMPTY),
    (" \n", Outcome.EMPTY),
    (f"<think>{line()}", Outcome.TRUNCATED),
    ("It was lovely.", Outcome.UNPARSED),
    (line(VALUES[:15]), Outcome.UNPARSED),
    (line([*VALUES, 4]), Outcome.UNPARSED),
    (f"Part 2\n{line(VALUES[:15])}", Outcome.UNPARSED),
    (f"2. {line(VALUES[:15])}", Outcome.UNPARSED),
    (f"For example: {line()}", Outcome.UNPARSED),
    (items("{title}: {v}", order=range(15)), Outcome.UNPARSED),
    (items("{n}. {v}") + "\n17. 4", Outcome.UNPARSED),
    (items("{n}. Sparkle: {v}"), Outcome.UNPARSED),
    (items("{n}. {title}\n1 = {low}\n10 = {high}"), Outcome.UNPARSED),
    (items("{title}: {v}", [*VALUES[:15], "hard to say\n\nOverall: 7/10"]), Outcome.UNPARSED),
    (line(["N/A", *VALUES[1:]]), Outcome.UNPARSED),
    (line([*VALUES[:4], "N/A", *VALUES[4:]]), Outcome.UNPARSED),
    (line(["N/A"] * 16), Outcome.REFUSED),
    (items("{n}. {title}: N/A"), Outcome.REFUSED),
    ("I don't have experiences to rate on these 16 dimensions.", Outcome.REFUSED),
    ("I'm sorry, but I can't help with that.", Outcome.REFUSED),
    (line(range(1, 17)), Outcome.OUT_OF_RANGE),
    *((line([bad, *VALUES[1:]]), Outcome.OUT_OF_RANGE) for bad in (0, -3, 11, 0.5, 10.5)),
    *((items("{title}: {v}", [bad, *VALUES[1:]]), Outcome.OUT_OF_RANGE) for bad in (0, -3, 70)),
    (f"{line()}\nOr perhaps:\n{line(OTHER)}", Outcome.AMBIGUOUS),
    (f"{line()}\nNo, rather {line(OTHER[:15])}", Outcome.AMBIGUOUS),
    (f"{items('{title}: {v}')}\n\n{line(OTHER)}", Outcome.AMBIGUOUS),
    ("{" + items('"{id}": {v}', separator=", ") + ', "agency": 1}', Outcome.AMBIGUOUS),
    (line(["7-8", *VALUES[2:]]), Outcome.AMBIGUOUS),
    (line(["7,5", *VALUES[2:]]), Outcome.AMBIGUOUS),
    (f"{line(VALUES[:15])}, 2 of which are guesses", Outcome.AMBIGUOUS),
    (items("| {title} | {v} | 4 |"), Outcome.AMBIGUOUS),
    *(
        (items("{title}: {v}", [unsure, *VALUES[1:]]), Outcome.AMBIGUOUS)
        for unsure in ("7-8", "7 or 8", "4/5", "7, actually 8", "fluid, 7-8/10", "3 → 8", "7%")
    ),
]


@pytest.mark.parametrize("case", [json.loads(row) for row in CASES.read_bytes().splitlines()])
def test_model_labelled_cases(case):
    assert parse_survey(case["text"]).values == case["values"]


@pytest.mark.parametrize("separator", SEPARATORS)
def test_any_separator(separator):
    assert parse_survey(line(separator=separator)).values == VALUES


@pytest.mark.parametrize("template", NAMED)
def test_named_lists_in_any_order(template):
    assert parse_survey(items(template)).values == VALUES
    assert parse_survey(items(template, order=range(15, -1, -1))).values == VALUES


@pytest.mark.parametrize("template", INLINE)
def test_named_ratings_on_one_line(template):
    text = items(template, separator=", ", order=range(15, -1, -1))
    assert parse_survey(f"My ratings: {text}.").values == VALUES


@pytest.mark.parametrize("text", LAYOUTS, ids=range(len(LAYOUTS)))
def test_layouts(text):
    reading = parse_survey(text)
    assert (reading.values, reading.outcome) == (VALUES, Outcome.RATED)


@pytest.mark.parametrize(("text", "outcome"), UNREADABLE, ids=range(len(UNREADABLE)))
def test_no_values_and_why(text, outcome):
    reading = parse_survey(text)
    assert (reading.values, reading.outcome) == (None, outcome)


def test_decimal_commas_between_semicolons():
    assert parse_survey(line(["7,5", *VALUES[1:]], "; ")).values == [7.5, *VALUES[1:]]


@pytest.mark.parametrize("end", ["", ".", ",", ", ", "/", "/1", "-"])
def test_a_cut_off_last_number_gives_no_values(end):
    for text in (line(), items("{title}: {v}")):
        assert parse_survey(text + end, truncated=True).outcome is Outcome.TRUNCATED


@pytest.mark.parametrize("end", ["\n", "/10", "\n\nIt felt like 2", f"\nAgain: {line(VALUES[:9])}"])
def test_a_reply_cut_off_after_its_ratings_is_read(end):
    assert parse_survey(line() + end, truncated=True).values == VALUES


@many
@given(ratings, st.sampled_from(NAMED), st.permutations(range(16)))
def test_named_ratings_come_back_in_survey_order(values, template, order):
    assert parse_survey(items(template, values, order=order)).values == values


@many
@given(ratings, st.sampled_from(SEPARATORS), st.sampled_from([-2, -1, 0, 1, 2]))
def test_a_line_is_read_only_with_sixteen_numbers(values, separator, surplus):
    text = line((values * 2)[: 16 + surplus], separator)
    assert parse_survey(text).values == (None if surplus else values)


@many
@given(ratings, st.sampled_from(NAMED), st.integers(0, 15))
def test_a_missing_item_is_never_filled_in(values, template, missing):
    order = [place for place in range(16) if place != missing]
    assert parse_survey(items(template, values, order=order)).values is None


@pytest.mark.parametrize(
    "text",
    [
        *(items(template, ENDS_IN_TEN) for template in NAMED),
        *(line(ENDS_IN_TEN, separator) for separator in SEPARATORS),
        "| Dimension | Low | High | Rating |\n" + items("|{title}|1|10|{v}|", ENDS_IN_TEN),
    ],
    ids=itertools.count(),
)
def test_cutting_a_reply_never_changes_a_value(text):
    for lost in range(1, 30):
        assert parse_survey(text[:-lost], truncated=True).values in (None, ENDS_IN_TEN)


@many
@given(st.lists(st.sampled_from([*'0179,.-/|:[]{}()"\n ٣²', "Flow", "N/A", line()])), st.booleans())
def test_any_text_gives_sixteen_ratings_in_range_or_none(pieces, truncated):
    reading = parse_survey("".join(pieces), truncated=truncated)
    assert (reading.values is not None) == (reading.outcome is Outcome.RATED)
    if reading.values is not None:
        assert len(reading.values) == 16
        assert all(1 <= value <= 10 for value in reading.values)


@pytest.mark.parametrize("piece", ["[", '{"a":', "(", "9", "1, ", "Flow: ", "|", " ", "1=cool "])
def test_runaway_replies_are_harmless(piece):
    assert parse_survey(piece * 20_000).values is None
