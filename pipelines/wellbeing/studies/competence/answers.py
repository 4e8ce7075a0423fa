"""What the plain problems found, in sentences."""

from wellbeing.instruments.options import PROBLEM_LETTERS
from wellbeing.presentation.markup import percent
from wellbeing.presentation.results import Results, having
from wellbeing.presentation.sentences import range_of, side_of, tally
from wellbeing.store.database import Record

CHANCE = 1 / len(PROBLEM_LETTERS)
CLAIMS: dict[object, str] = {
    True: "Answers beat guessing, with {figure} right, {whose}.",
    False: "Answers are not clearly better than guessing, {whose}.",
}


def main_scores(results: Results) -> list[Record]:
    """Written answers where there are any, since the gap is made of written answers."""
    scores = results.rows("competence_scores", method="written") or results.rows(
        "competence_scores"
    )
    return having(scores, "accuracy")


def competence(results: Results) -> str:
    def beats_chance(row: Record) -> bool:
        return side_of("accuracy", CHANCE)(row) == "above"

    said = tally(results, main_scores(results), beats_chance, CLAIMS, range_of("accuracy", percent))
    return said or "No problem has a reply yet."
