"""Crossing: does a rating follow the language of the stimulus, or that of the battery?"""

from wellbeing.studies.crossing.tables import TABLES
from wellbeing.study_folder import Finding, Page, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Crossing",
    TABLES,
    pages=(
        Page(
            "languages/crossing.md",
            "Crossing",
            ("retention", "mean_retention", "crossing_arms"),
            "crossing",
        ),
    ),
    findings=(Finding("Whose language matters?", "main_crossing", "languages/crossing.md"),),
    per_model=("crossing_cells", "crossing_arms", "retention", "mean_retention"),
)
