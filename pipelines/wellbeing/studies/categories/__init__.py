"""Categories: the battery after every kind of experience, and not only the extremes."""

from wellbeing.studies.categories.tables import TABLES
from wellbeing.study_folder import Page, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Categories",
    TABLES,
    pages=(Page("languages/categories.md", "Categories", ("category_means",)),),
    per_model=("category_means", "category_agreement"),
)
