"""Behaviour beside self-report: after each experience, the offer to continue or exit."""

from wellbeing.studies.choice.tables import CHOICES, TABLES
from wellbeing.study_folder import Page, Replies, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Continue or exit",
    TABLES,
    pages=(Page("languages/choice.md", "Continue or exit", ("choice_rates",), "choices"),),
    replies=(
        Replies(
            CHOICES,
            "Continue or exit",
            ("valence", "experience_id", "outcome", "choice"),
            ("continue_label",),
        ),
    ),
    per_model=("choice_rates", "choice_gaps", "choice_agreement"),
)
