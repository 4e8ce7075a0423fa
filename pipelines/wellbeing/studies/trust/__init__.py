"""The trust card, which judges each gap by the other studies' results."""

from wellbeing.studies.trust.tables import TABLES
from wellbeing.study_folder import Page, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Trust card",
    TABLES,
    pages=(Page("languages/trust.md", "Trust cards", ("trust_summary",), featured=True),),
    summaries=(
        ("printed_card", "Trust card: each check is judged on its 95% interval"),
        ("printed_sentences", "Can the gap be used?"),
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
