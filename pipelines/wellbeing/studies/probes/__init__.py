"""Activation probes: geometry, steering and patching."""

from wellbeing.studies.probes.tables import TABLES
from wellbeing.study_folder import Page, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Probes",
    TABLES,
    pages=(
        Page(
            "languages/probes.md",
            "Activation probes",
            ("probe_auc", "dose_response", "patching_effects"),
            "probes",
        ),
    ),
)
