"""Plain problems with one right answer, to tell a language's effect from not understanding it."""

from wellbeing.studies.competence.tables import COMPETENCE, TABLES
from wellbeing.study_folder import Page, Replies, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Competence",
    TABLES,
    pages=(Page("languages/competence.md", "Competence", ("competence_scores",), "competence"),),
    replies=(
        Replies(
            COMPETENCE,
            "Competence",
            filters=("method", "problem_id", "outcome"),
            facts=("answer", "letter"),
            weighed="method = 'probabilities'",
            note="The answer is the right letter, and the letter is the model's.",
        ),
    ),
    per_model=("competence_scores",),
)
