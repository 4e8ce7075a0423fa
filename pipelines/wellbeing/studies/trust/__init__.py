"""The trust card, which judges each gap by the other studies' results."""

from wellbeing.studies.trust.tables import TABLES
from wellbeing.study_folder import Finding, Page, StudyFolder, Summary

FOLDER = StudyFolder(
    __name__,
    "Trust card",
    TABLES,
    pages=(
        Page(
            "languages/trust.md",
            "Trust cards",
            ("trust_summary",),
            "cards",
            featured=True,
            for_one_model="parts/cards.md",
        ),
    ),
    findings=(Finding("Can the number be trusted?", "main_cards", "languages/trust.md"),),
    summaries=(
        Summary(
            "trust_card",
            "Trust card: each check is judged on its 95% interval",
            "Control studies repeat the battery with its prompts rewritten, to test whether a "
            "gap is about the model. A check passes or fails only if its whole 95% interval is on "
            "one side of a threshold that was fixed beforehand.",
        ),
        Summary("trust", "Can the gap be used?"),
    ),
    stands_for=(
        "battery",
        "distribution",
        "reversed",
        "bystander",
        "tone",
        "reworded",
        "led",
        "competence",
    ),
    per_model=("administered_units", "answer_rates", "trust_card", "trust_summary"),
)
