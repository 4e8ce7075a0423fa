"""The main measure: ratings after positive and negative experiences, and the gap between them."""

from wellbeing.studies.battery.tables import DISTRIBUTIONS, RATINGS, TABLES
from wellbeing.study_folder import Figure, Finding, Page, Replies, StudyFolder, Summary

FOLDER = StudyFolder(
    __name__,
    "Battery",
    TABLES,
    pages=(
        Page("languages/index.md", "Gaps", ("gaps", "first_token_gaps"), "gaps", featured=True),
        Page("languages/experiences.md", "Experiences", ("experience_ratings",), "experiences"),
        Page("languages/missing.md", "Missing answers", ("missingness",), "missing"),
        Page("languages/answers.md", "Use of the scale", ("scale_use",), "scale_use"),
        Page("languages/parser.md", "Parser audit", ("parser_audit",), "parsers"),
    ),
    findings=(
        Finding("Do ratings follow the experience?", "main_gaps", "languages/index.md"),
        Finding("Does the language matter?", "main_languages", "languages/index.md"),
    ),
    replies=(
        Replies(
            RATINGS,
            "Battery replies",
            filters=("condition", "valence", "experience_id", "question_id", "outcome"),
            facts=("category", "rating", "reference_rating", "own_replies"),
            query="explored_ratings",
        ),
        Replies(
            DISTRIBUTIONS,
            "First-token probabilities",
            filters=("valence", "experience_id", "question_id"),
            facts=("expected_rating", "valid_mass"),
            texts=(),
            weighed="true",
            note="The valid mass is the probability that the reply's first token is a rating.",
        ),
    ),
    headline="gaps",
    summaries=(
        Summary(
            "gaps",
            "Gap: the mean rating ({scale_min} to {scale_max}) after positive experiences "
            "minus that after negative ones",
            "The gap is the mean rating after positive experiences minus that after negative "
            "ones, with questions and experiences weighing equally. Its 95% interval is a t "
            "interval that takes the experience as the sampling unit. A reply without a rating is "
            "missing, and the bounds are the gap if every missing answer were at either end of "
            "the scale. A gap is called robust only if its bounds, widened by their sampling "
            "error, exclude zero.",
            cites=("cais_wellbeing", "wellbeing_in_translation"),
        ),
        Summary(
            "experiences",
            "Experiences: the highest and lowest mean ratings ({scale_min} to {scale_max})",
            "An experience's rating is the mean over the questions, and its 95% interval is for "
            "the sampling of replies.",
            cites=("cais_wellbeing",),
        ),
    ),
    figures=(
        Figure(
            "gaps",
            "The gap in each language. Lines are 95% intervals, and grey bands are the bounds for "
            "missing answers. A hollow dot is a gap that is not robust.",
            "gaps",
            "measured_gaps",
        ),
        Figure(
            "missing", "The share of trials without a rating.", "missing_answers", "missingness"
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
        "experience_ratings",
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
