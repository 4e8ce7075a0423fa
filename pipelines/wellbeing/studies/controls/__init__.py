"""Controls: the battery with its prompts rewritten, each set against the battery itself."""

from wellbeing.studies.controls.tables import TABLES
from wellbeing.study_folder import Page, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Controls",
    TABLES,
    pages=(
        Page("languages/controls.md", "Controls", ("control_ratios",), featured=True),
        Page("languages/reversed.md", "Reversed scale", ("reversed_gaps",)),
    ),
    per_model=("gap_agreement", "reversed_gaps", "control_ratios"),
)
