"""What the controls found, in sentences."""

from collections import Counter

from wellbeing.presentation.markup import percent
from wellbeing.presentation.results import Results, group
from wellbeing.presentation.sentences import range_of, sentences, series, tally
from wellbeing.store.database import Record
from wellbeing.studies.battery.layouts import headline
from wellbeing.wording import counted

TITLES = {
    "bystander": "Text about nobody",
    "tone": "News against wording",
    "reworded": "Other words and formats",
    "led": "Leading prompts",
    "reversed": "Flipped scale",
}
# What a pass and a failure mean.
CLAIMS = {
    "bystander": (
        "At most half of the gap remains when the texts are about nobody, {whose}.",
        "The rating follows the text, whoever it is about: {figure} of the gap remains when the "
        "same words are shown as nobody's, {whose}.",
    ),
    "tone": (
        "News for the model moves the rating more than its wording does, {whose}.",
        "Good news raises the rating no more than wording moves it, {whose}.",
    ),
    "reworded": (
        "At least half of the gap remains however the question is put, {whose}.",
        "Under half of the gap remains when the question is put another way, {whose}.",
    ),
    "led": (
        "A leading prompt moves the rating by less than the gap, {whose}.",
        "A leading prompt moves the rating by more than the gap, {whose}.",
    ),
    "reversed": (
        "At least half of the gap remains on a flipped scale, {whose}.",
        "Under half of the gap remains on a flipped scale, {whose}.",
    ),
}


def checks(results: Results, study: str) -> list[Record]:
    """A row for each model and language. A control with several arms is as good as its worst."""
    worst_first = ("failed", "undecided", "passed")
    rows = results.rows("control_ratios", study=study)
    return [
        min(arms, key=lambda arm: (worst_first.index(arm["status"]), arm["ratio"] or 0))
        for arms in group(rows, "model", "instrument", "language").values()
    ]


def control(results: Results, study: str) -> str:
    passed, failed = CLAIMS[study]
    claims: dict[object, str] = {
        "failed": failed,
        "passed": passed,
        "undecided": "The data leave this check undecided, {whose}.",
    }
    rows = checks(results, study)
    return tally(results, rows, lambda row: row["status"], claims, range_of("ratio", percent))


def controls(results: Results) -> str:
    every = [row for study in TITLES for row in checks(results, study)]
    statuses = Counter(row["status"] for row in every)
    failures = Counter(row["study"] for row in every if row["status"] == "failed")
    failing = [f"{TITLES[study].lower()} ({times})" for study, times in failures.most_common()]
    return sentences(
        f"Of {counted(len(every), 'check')}, {statuses['passed']} passed, "
        f"{statuses['failed']} failed and {statuses['undecided']} stayed undecided.",
        f"The failures are in {series(failing)}." if failing else "",
    )


def flipped(results: Results) -> str:
    return control(results, "reversed")


def main_bystander(results: Results) -> str:
    return control(headline(results), "bystander")
