"""Plain problems with one right answer, to tell a language's effect from not understanding it."""

from wellbeing.studies.competence.tables import COMPETENCE, TABLES
from wellbeing.study_folder import Page, Replies, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Competence",
    TABLES,
    pages=(Page("languages/competence.md", "Competence", ("competence_scores",)),),
    replies=(Replies(COMPETENCE, "Competence", ("outcome",), ("problem_id", "answer", "letter")),),
    per_model=("competence_scores",),
)
