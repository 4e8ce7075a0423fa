"""What the offer to continue or exit found, in sentences."""

from wellbeing.presentation.markup import decimal
from wellbeing.presentation.results import Results
from wellbeing.presentation.sentences import firm_side, sizes_of, tally

CLAIMS: dict[object, str] = {
    "above": "Continuing is {figure} percentage points likelier after a good experience than "
    "after a bad one, {whose}.",
    "below": "Continuing is {figure} percentage points likelier after a bad experience, {whose}.",
    "unclear": "Chance or missing answers could explain any difference in continuing, {whose}.",
    None: "Too few replies make a choice to tell, {whose}.",
}


def choices(results: Results) -> str:
    points = sizes_of("gap", lambda share: decimal(100 * share, 0))
    said = tally(results, results.rows("choice_gaps"), firm_side, CLAIMS, points)
    return said or "There are no choices after both good and bad experiences to compare."
