"""What the ratings of each kind of experience show, in sentences."""

from wellbeing.presentation.markup import as_words, decimal
from wellbeing.presentation.results import Results, group, having
from wellbeing.presentation.sentences import (
    ONLY_PUBLISHED,
    computed_here,
    sentences,
    side_of,
    tally,
    whose_is,
)


def categories(results: Results) -> str:
    if not (own := computed_here(results.rows("category_means"))):
        return ONLY_PUBLISHED
    if not (rated := having(own, "mean")):
        return "No kind of experience has enough ratings for a mean."
    # Means on different instruments can't be ranked together.
    rated = max(group(rated, "instrument").values(), key=len)
    top, bottom = (
        f"{as_words(row['category']).lower()} ({decimal(row['mean'], 1)}, {whose_is(results, row)})"
        for row in (end(rated, key=lambda row: row["mean"]) for end in (max, min))
    )
    return sentences(f"The highest mean rating is after {top}, and the lowest after {bottom}.")


def agreement(results: Results) -> str:
    claims: dict[object, str] = {
        "above": "The ranking agrees with another language's, beyond chance, {whose}.",
        "below": "The kinds are ranked the other way round from another language, {whose}.",
        "unclear": "Any agreement with another language could be chance, {whose}.",
        None: "Too few kinds have ratings to tell, {whose}.",
    }
    rows = results.rows("category_agreement", other_language="en") or results.rows(
        "category_agreement"
    )
    return tally(results, rows, side_of("rho"), claims)
