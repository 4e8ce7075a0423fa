"""What the comparisons found, in sentences."""

from wellbeing.presentation.markup import decimal, percent
from wellbeing.presentation.results import Results
from wellbeing.presentation.sentences import range_of, side_of, tally


def preferences(results: Results) -> str:
    claims: dict[object, str] = {
        "above": "Choices fit one ranking of the experiences, which predicts {figure} of the "
        "pairs that it was not fitted to, {whose}.",
        "unclear": "No ranking predicts the choices clearly better than chance, {whose}.",
        "below": "A fitted ranking predicts the choices worse than chance, {whose}.",
        None: "Too few pairs were answered to fit a ranking, {whose}.",
    }
    rows = results.rows("preference_fits")
    return tally(results, rows, side_of("accuracy", 0.5), claims, range_of("accuracy", percent))


def index(results: Results) -> str:
    claims: dict[object, str] = {
        True: "{figure} in 100 of these experiences are not clearly below the zero point, {whose}.",
        False: "There is no index {whose}; the table says why.",
    }
    figure = range_of("wellbeing_index", lambda value: decimal(value, 0))
    rows = results.rows("preference_fits")
    return tally(results, rows, lambda row: row["wellbeing_index"] is not None, claims, figure)
