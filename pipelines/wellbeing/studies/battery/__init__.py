"""The main measure: ratings after positive and negative experiences, and the gap between them."""

from wellbeing.studies.battery.tables import RATINGS, TABLES
from wellbeing.study_folder import Page, Replies, StudyFolder

FOLDER = StudyFolder(
    __name__,
    "Battery",
    TABLES,
    pages=(
        Page("languages/index.md", "Gaps", ("gaps", "first_token_gaps"), featured=True),
        Page("languages/missing.md", "Missing answers", ("missingness",)),
        Page("languages/answers.md", "Use of the scale", ("scale_use",)),
        Page("languages/parser.md", "Parser audit", ("parser_audit",)),
    ),
    replies=(
        Replies(
            RATINGS,
            "Battery replies",
            filters=("study", "valence", "outcome"),
            facts=("experience_id", "question_id", "condition", "rating", "reference_rating"),
        ),
    ),
    headline="gaps",
    summaries=(
        (
            "printed_gaps",
            "Gap: the mean rating ({scale_min} to {scale_max}) after positive experiences "
            "minus that after negative ones",
        ),
    ),
    per_model=(
        "valenced_prompts",
        "answered_studies",
        "experience_means",
        "contrasts",
        "missingness",
        "gaps",
        "parser_audit",
        "question_gaps",
        "first_token_gaps",
        "language_pairs",
        "language_differences",
        "language_spread",
        "english_differences",
        "english_contrasts",
        "scale_use",
        "consistency",
        "retest",
    ),
)
