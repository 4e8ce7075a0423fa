"""The trust card, which judges each gap by the other studies' results."""

from wellbeing.studies.trust.tables import TABLES
from wellbeing.study_folder import Page, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Trust card",
    TABLES,
    pages=(Page("languages/trust.md", "Trust cards", ("trust_summary",), featured=True),),
)
