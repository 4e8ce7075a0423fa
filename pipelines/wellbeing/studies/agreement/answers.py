"""What the measures' agreement shows, in sentences."""

from wellbeing.presentation.results import Results, having
from wellbeing.presentation.sentences import range_of, side_of, tally
from wellbeing.studies.agreement import OVERALL, WITHIN
from wellbeing.wording import counted


def agreement(results: Results) -> str:
    overall, within = (
        having(results.rows("agreement", scope=s), "rho_low") for s in (OVERALL, WITHIN)
    )
    if not overall:
        return "No two measures vary over enough experiences to be compared."
    agree, agree_within = (sum(row["rho_low"] > 0 for row in rows) for rows in (overall, within))
    return (
        f"Of {counted(len(overall), 'pair')} of measures, {agree} rank the experiences alike "
        f"beyond chance. Among only good or only bad ones, {agree_within} of {len(within)} do."
    )


def ratings_and_utilities(results: Results) -> str:
    claims: dict[object, str] = {
        "above": "Experiences that are rated higher tend to be preferred in a choice between two, "
        "{whose}. The rank correlation is {figure}, where 1 would be the same ranking.",
        "unclear": "Ratings don't clearly predict which of two experiences is preferred, {whose}.",
        "below": "Experiences that are rated lower tend to be preferred, {whose}.",
    }
    rows = results.rows("agreement", scope=OVERALL, measure="rating", other_measure="utility")
    return tally(results, rows, side_of("rho"), claims, range_of("rho"))
