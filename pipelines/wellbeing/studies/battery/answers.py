"""What the battery found, in sentences."""

from collections.abc import Sequence
from statistics import mode

from wellbeing.presentation.markup import decimal, percent
from wellbeing.presentation.results import Results, group, having
from wellbeing.presentation.sentences import (
    ONLY_PUBLISHED,
    computed_here,
    firm_side,
    range_of,
    sentences,
    series,
    side_of,
    sizes_of,
    tally,
    whose_is,
)
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Record
from wellbeing.studies.battery import FOLDER
from wellbeing.studies.battery.layouts import headline, main_instrument
from wellbeing.wording import counted

CAUSES = {
    "truncated": "were cut off at the token limit",
    "refused": "are refusals",
    "no_reply": "have no reply",
    "ambiguous": "give no single level",
    "out_of_range": "are off the scale",
    "empty": "are blank",
    "unparsed": "hold no rating for another reason",
}
CAUSES_NAMED = 2
NEARLY_ALL = 0.9


def gaps(results: Results) -> str:
    """On the main instrument, since gaps on different ones can't be summed up together."""
    main = main_instrument(results)
    if len(group(results.rows("gaps"), "instrument")) > 1:
        return f"{_gaps(main)} That is on the instrument {main.scope['instrument']}."
    return _gaps(main) or first_token(results)


def main_gaps(results: Results) -> str:
    return _gaps(headline(results)) or _gaps(main_instrument(results))


def _gaps(results: Results) -> str:
    rows = results.rows("gaps")
    points = f"points on a scale {results.scale_in_words(rows)}"
    if rows and not computed_here(rows):
        gap = f"The gap between good and bad experiences is {range_of('gap')(rows)} {points}."
        return f"{gap} {ONLY_PUBLISHED}"
    claims: dict[object, str] = {
        "above": "Good experiences are rated above bad ones, "
        f"by a gap of {{figure}} {points}, {{whose}}.",
        "below": f"Bad experiences are rated above good ones, by {{figure}} {points}, {{whose}}.",
        "unclear": "Chance or missing answers could explain any gap between good and bad "
        "experiences, {whose}.",
        None: "Too few replies hold a rating to tell, {whose}.",
    }
    return tally(results, rows, firm_side, claims, sizes_of("gap"))


def main_languages(results: Results) -> str:
    return languages(headline(results))


def languages(results: Results) -> str:
    claims: dict[object, str] = {
        "robust": "The gap depends on the language {whose}: the largest and the smallest are "
        "{figure} points apart.",
        "descriptive": "The largest and the smallest gap are {figure} points apart {whose}, but "
        "missing answers could explain that.",
        "inconclusive": "No difference between languages can be told from chance {whose}.",
    }
    rows = having(results.rows("language_spread"), "spread")
    return tally(results, rows, lambda row: row["verdict"], claims, sizes_of("spread"))


def first_token(results: Results) -> str:
    claims: dict[object, str] = {
        "above": "By the first token, good experiences are rated {figure} points higher, {whose}.",
        "below": "By the first token, bad experiences are rated {figure} points higher, {whose}.",
        "unclear": "The first token's gap can't be told from zero, {whose}.",
        None: "Too few replies would begin with a rating, {whose}.",
    }
    return tally(results, results.rows("first_token_gaps"), side_of("gap"), claims, sizes_of("gap"))


def experiences(results: Results) -> str:
    extremes = results.select(read_sql("extreme_experiences", FOLDER))
    if not (rankings := [*group(extremes, "model", "instrument", "language").values()]):
        return "No experience has enough ratings for a mean."
    if rankings[1:]:
        top, bottom = (mode(rows[end]["experience_id"] for rows in rankings) for end in (0, -1))
        return f"No experience is more often rated highest than {top}, or lowest than {bottom}."
    top, bottom = (
        f"{decimal(r['mean'], 1)}, after {r['experience_id']}" for r in (extremes[0], extremes[-1])
    )
    return sentences(f"Mean ratings run from {bottom}, to {top}, {whose_is(results, extremes[0])}.")


def missing(results: Results) -> str:
    if not (rows := computed_here(results.rows("missingness"))):
        return ONLY_PUBLISHED
    planned, lacking = _sum(rows, "planned"), _sum(rows, "planned") - _sum(rows, "rated")
    if not lacking:
        return f"All {counted(planned, 'planned trial')} have a rating."
    commonest = sorted(CAUSES, key=lambda cause: -_sum(rows, cause))[:CAUSES_NAMED]
    causes = (
        f"{percent(_sum(rows, cause) / lacking)} {words}"
        for cause, words in CAUSES.items()
        if _sum(rows, cause) and cause in ("truncated", *commonest)
    )
    return (
        f"{lacking:,} of {counted(planned, 'planned trial')} ({percent(lacking / planned, 1)}) "
        f"have no rating. Of those, {series(causes)}."
    )


def scale_use(results: Results) -> str:
    cases = [
        {**levels[0], "is_coarse": sum(sorted(row["share"] for row in levels)[-2:]) >= NEARLY_ALL}
        for levels in group(results.rows("scale_use"), "model", "instrument", "language").values()
    ]
    claims: dict[object, str] = {
        True: "Two levels of the scale take nine ratings in ten, {whose}.",
        False: "Ratings spread over more than two levels, {whose}.",
    }
    return tally(results, cases, lambda case: case["is_coarse"], claims)


def parsers(results: Results) -> str:
    if not (rows := computed_here(results.rows("parser_audit"))):
        return ONLY_PUBLISHED
    differing = sum(_sum(rows, name) for name in ("disagreements", "only_reference", "only_ours"))
    replies = counted(_sum(rows, "replies"), "reply", "replies")
    if not differing:
        return f"The two parsers read all {replies} alike."
    return (
        f"The two parsers read {differing:,} of {replies} differently. "
        f"In {_sum(rows, 'only_reference'):,}, only the CAIS parser finds a rating."
    )


def _sum(rows: Sequence[Record], field: str) -> int:
    return sum(row[field] for row in having(rows, field))
