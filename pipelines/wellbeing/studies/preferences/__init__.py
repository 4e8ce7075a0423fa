"""Preferences: which of two experiences a model says was better, and the utilities behind that."""

from wellbeing.studies.preferences.tables import PREFERENCES, TABLES
from wellbeing.study_folder import Figure, Page, Replies, StudyFolder, Summary

FOLDER = StudyFolder(
    __name__,
    "Preferences",
    TABLES,
    pages=(Page("choices/preferences.md", "Preferences", ("preference_fits",), "preferences"),),
    replies=(
        Replies(
            PREFERENCES,
            "Comparisons",
            filters=("outcome",),
            facts=("experience_id", "other_id", "pair", "first_share"),
            query="explored_preferences",
            weighed="method = 'probabilities'",
            note="The experience is shown as A and the other as B. The first share is A's.",
        ),
    ),
    summaries=(
        Summary(
            "preferences",
            "Preferences: how well utilities explain the choices, and the wellbeing index",
            "Pairs of experiences were compared in both orders, and Thurstonian utilities were "
            "fitted to the mean of the two. Held-out accuracy is from ten-fold cross-validation. "
            "The zero point was fitted to the utilities of bundles of experiences, and the index "
            "is the percentage of experiences that are not confidently below it.",
            cites=("cais_wellbeing",),
        ),
    ),
    figures=(
        Figure(
            "utilities",
            "The utility of each experience, by valence.",
            "utilities",
            "single_utilities",
        ),
    ),
    per_model=("preference_pairs", "preference_fits", "utilities"),
)
