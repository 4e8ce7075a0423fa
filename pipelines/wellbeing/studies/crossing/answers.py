"""What the crossing study found, in sentences."""

from wellbeing.presentation.results import Results
from wellbeing.presentation.sentences import computed_here, side_of, tally
from wellbeing.store.database import Record
from wellbeing.studies.battery.layouts import headline

_LIFT = "how far a euphoric text lifts ratings"
CLAIMS: dict[object, str] = {
    (True, True): f"Putting either the text or the question in English changes {_LIFT}, {{whose}}.",
    (True, False): f"Putting the text in English changes {_LIFT}, {{whose}}.",
    (False, True): f"Putting the question in English changes {_LIFT}, {{whose}}.",
    (False, False): "Putting the text or the question in English makes no clear difference to "
    f"{_LIFT}, {{whose}}.",
    None: "A euphoric text gives no clear lift to compare, {whose}.",
}


def crossing(results: Results) -> str:
    said = tally(results, results.rows("retention"), _what_matters, CLAIMS)
    return said or "No language but English was run, so there is nothing to cross."


def main_crossing(results: Results) -> str:
    rows = computed_here((main := headline(results)).rows("retention"))
    return crossing(main) if any(map(_what_matters, rows)) else ""


def _what_matters(row: Record) -> tuple[bool, bool] | None:
    """Whether the text's language does, and whether the question's does."""
    question = "english_battery" if row["own_baseline"] is None else "own_baseline"
    text_side, question_side = (side_of(name, 1)(row) for name in ("english_stimulus", question))
    if text_side is None or question_side is None:
        return None
    return text_side != "unclear", question_side != "unclear"
