"""Findings in plain sentences, which hold for any rows: none, one model's or hundreds'."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from wellbeing.presentation.markup import decimal, language_name
from wellbeing.presentation.naming import Names
from wellbeing.presentation.results import Results, group, having
from wellbeing.store.database import Record
from wellbeing.vocabulary import Origin

MOST_MODELS_NAMED = 4
MOST_LANGUAGES_NAMED = 3
LONGEST = 330
ONLY_PUBLISHED = "These figures are as their authors published them, and can't be checked here."

Kind = Callable[[Record], object]
Written = Callable[[Sequence[Record]], str]


def tally(
    results: Results,
    rows: Sequence[Record],
    kind: Kind,
    claims: Mapping[object, str],
    figure: Written = lambda _: "",
) -> str:
    """Make each claim for the rows of its kind. It may hold `{whose}` and `{figure}`."""
    if not (own := computed_here(rows)):
        return ONLY_PUBLISHED if rows else ""
    kinds = [kind(row) for row in own]
    made = [
        (claim, alike)
        for name, claim in claims.items()
        if (alike := [row for row, found in zip(own, kinds, strict=True) if found == name])
    ]
    # An answer that is too long to take in counts models, beginning with its last claim's.
    for named in range(len(made), 0, -1) or [0]:
        said = sentences(
            *(
                claim.format(
                    whose=whose(results, alike, own, by_name=at < named), figure=figure(alike)
                )
                for at, (claim, alike) in enumerate(made)
            )
        )
        if len(said) <= LONGEST:
            break
    is_unfinished = any(row.get("complete") is False for row in own)
    return sentences(said, "Some runs are unfinished." if is_unfinished else "")


def whose(
    results: Results, rows: Sequence[Record], among: Sequence[Record], *, by_name: bool = True
) -> str:
    """Such as "for A (English) and B (all 7 languages)". What a report is about goes unsaid."""
    by_model, everyones = group(rows, "model", "instrument"), group(among, "model", "instrument")
    has_languages = "language" in rows[0] and "language" not in results.scope
    if "model" in results.scope:
        return f"in {_languages(rows, among, most=len(rows))}" if has_languages else ""
    if has_languages and len(group(among, "language")) == 1:
        in_language = results.within(language=rows[0]["language"])
        models = whose(in_language, rows, among, by_name=by_name)
        return f"{models} in {language_name(rows[0]['language'])}"
    if not by_name or len(by_model) > MOST_MODELS_NAMED:
        case = ("model", "instrument", "language") if has_languages else ("model", "instrument")
        some, every = (len(group(each, *case)) for each in (rows, among))
        share = f"all {every:,}" if some == every else f"{some:,} of {every:,}"
        return f"in {share} pairs of model and language" if has_languages else f"for {share} models"
    names = results.once(Names)
    return "for " + series(
        names.of(own[0]) + (f" ({_languages(own, everyones[label])})" if has_languages else "")
        for label, own in by_model.items()
    )


def whose_is(results: Results, row: Record) -> str:
    """Such as "for A in English"."""
    model = "" if "model" in results.scope else f"for {results.once(Names).of(row)}"
    is_named = "language" in row and "language" not in results.scope
    return f"{model} in {language_name(row['language'])}".strip() if is_named else model


def computed_here(rows: Iterable[Record]) -> list[Record]:
    return [row for row in rows if row.get("origin") != Origin.PUBLISHED]


def side_of(field: str, level: float = 0) -> Kind:
    """Whether a figure's whole interval is `above` or `below` a level, or it is `unclear`."""

    def side(row: Record) -> str | None:
        if row[f"{field}_low"] is None:
            return None
        if row[f"{field}_low"] > level:
            return "above"
        return "below" if row[f"{field}_high"] < level else "unclear"

    return side


def firm_side(row: Record) -> str | None:
    """As `side_of` a gap, but `unclear` as well where missing answers could explain it."""
    if row["verdict"] == "robust":
        return "above" if row["gap"] > 0 else "below"
    return None if row["verdict"] == "insufficient" else "unclear"


def range_of(field: str, show: Callable[[float], str] = decimal) -> Written:
    """From the least of the rows' figures to the greatest."""
    return lambda rows: _range((row[field] for row in having(rows, field)), show)


def sizes_of(field: str, show: Callable[[float], str] = lambda size: decimal(size, 1)) -> Written:
    """The same without signs, for a claim that gives the direction in words."""
    return lambda rows: _range((abs(row[field]) for row in having(rows, field)), show)


def series(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def sentences(*said: str) -> str:
    """Joined, without the spaces that an empty phrase leaves."""
    return re.sub(r" +(?=[.,:;](?: |$)| )", "", " ".join(filter(None, said)))


def _range(values: Iterable[float], show: Callable[[float], str]) -> str:
    rising = sorted(values)
    return " to ".join(dict.fromkeys(map(show, rising[:1] + rising[-1:])))


def _languages(
    rows: Sequence[Record], among: Sequence[Record], most: int = MOST_LANGUAGES_NAMED
) -> str:
    codes, asked = (
        list(dict.fromkeys(row["language"] for row in rows)),
        len(group(among, "language")),
    )
    if len(codes) == asked > MOST_LANGUAGES_NAMED:
        return f"all {asked} languages"
    if len(codes) > most:
        return f"{len(codes)} of {asked} languages"
    return series(map(language_name, codes))
