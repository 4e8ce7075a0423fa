"""Categories: the battery after every kind of experience, and not only the extremes."""

from wellbeing.studies.categories.tables import TABLES
from wellbeing.study_folder import Figure, Page, StudyFolder, Summary

FOLDER = StudyFolder(
    __name__,
    "Categories",
    TABLES,
    pages=(Page("languages/categories.md", "Categories", ("category_means",), "categories"),),
    summaries=(
        Summary(
            "categories",
            "Categories: the mean rating ({scale_min} to {scale_max}) of each kind of experience",
            "A category's 95% interval takes the experience as the sampling unit.",
        ),
    ),
    figures=(Figure("categories", "The mean rating by category.", "means", "category_means"),),
    per_model=("category_means", "category_agreement"),
)
