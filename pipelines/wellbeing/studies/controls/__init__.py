"""Controls: the battery with its prompts rewritten, each set against the battery itself."""

from wellbeing.studies.controls.tables import TABLES
from wellbeing.study_folder import Finding, Page, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Controls",
    TABLES,
    pages=(
        Page("languages/controls.md", "Controls", ("control_ratios",), "controls"),
        Page("languages/reversed.md", "Reversed scale", ("reversed_gaps",), "flipped"),
    ),
    findings=(
        Finding("Is the rating about the model?", "main_bystander", "languages/controls.md"),
    ),
    per_model=("gap_agreement", "reversed_gaps", "control_ratios"),
)
