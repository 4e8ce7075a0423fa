"""How well each translation stands up to its checks. It asks no model, so it can't be run."""

from wellbeing.studies.translation.tables import TRANSLATION_CHECKS
from wellbeing.study_folder import Page, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Translation checks",
    (TRANSLATION_CHECKS,),
    pages=(
        Page("languages/translation.md", "Translation checks", ("translation_checks",), "checks"),
    ),
)
