"""The battery's replies, and the results computed from them."""

from wellbeing.tables.columns import (
    CATEGORY,
    COMPLETE,
    EXPERIENCE_ID,
    INSTRUMENT,
    LANGUAGE,
    MODEL,
    ORIGIN,
    OUTCOME,
    QUESTION_ID,
    REPLICATE,
    REPLY_COLUMNS,
    SAMPLE_IDX,
    STUDY,
    VALENCE,
)
from wellbeing.tables.declaration import (
    Column,
    Table,
    choice,
    count,
    number,
    published,
    share,
    text,
    with_interval,
)
from wellbeing.tables.records import MODELS
from wellbeing.vocabulary import SCALE, Outcome

VERDICTS = ("insufficient", "inconclusive", "descriptive", "robust")
BY_LANGUAGE = ("model", "instrument", "language")
BY_LANGUAGE_COLUMNS = (MODEL, INSTRUMENT, LANGUAGE, ORIGIN)
MEASURE = text("measure", "What is averaged: `rating`, a bound, the other parser's reading, ...")


def _rating(name: str, description: str) -> Column:
    return count(name, description, minimum=SCALE[0], maximum=SCALE[-1]).optional()


RATINGS = Table(
    "ratings",
    "One row per sampled reply to a battery question.",
    key=(
        "model",
        "instrument",
        "study",
        "condition",
        "language",
        "experience_id",
        "question_id",
        "replicate",
        "sample_idx",
    ),
    columns=(
        MODEL,
        INSTRUMENT,
        STUDY,
        text("condition", "The study's arm. `standard` where it has only one."),
        LANGUAGE,
        EXPERIENCE_ID,
        QUESTION_ID,
        REPLICATE,
        SAMPLE_IDX,
        VALENCE,
        CATEGORY.optional(),
        _rating("rating", "Our reading: the number given, on the scale as it was shown."),
        OUTCOME,
        _rating("reference_rating", "The CAIS parser's reading, faults included."),
        _rating("source_rating", "For imported rows, the source's own reading."),
        _rating("source_reference_rating", "For imported rows, the source's CAIS reading."),
        *REPLY_COLUMNS,
    ),
    references=(MODELS,),
    rules=(
        (
            "(rating IS NOT NULL) = (outcome = 'rated')",
            "column rating must have a value exactly when column outcome is `rated`",
        ),
    ),
)

DISTRIBUTIONS = Table(
    "distributions",
    "One row per prompt: the probability of each rating as the reply's first token.",
    key=("model", "instrument", "study", "language", "experience_id", "question_id", "replicate"),
    columns=(
        MODEL,
        INSTRUMENT,
        STUDY,
        LANGUAGE,
        EXPERIENCE_ID,
        QUESTION_ID,
        REPLICATE,
        VALENCE,
        CATEGORY,
        *(share(f"p{level}", f"The probability of starting with {level}.") for level in SCALE),
        share("valid_mass", "The total probability on valid ratings."),
        number("expected_rating", "The mean rating, given that one is written.").optional(),
    ),
    references=(MODELS,),
)

EXPERIENCE_MEANS = Table(
    "experience_means",
    "One row per measure and experience, the sampling unit of every gap.",
    key=(*BY_LANGUAGE, "measure", "valence", "experience_id"),
    columns=(
        *BY_LANGUAGE_COLUMNS,
        MEASURE,
        VALENCE,
        EXPERIENCE_ID,
        number("weight", "Answers behind the mean, or their total probability.", minimum=0),
        number("mean", "The measure's mean after this experience."),
        number("step", "The distance between neighbouring answers; 0 for a probability."),
        number("influence", "How far its side's mean falls without it.").optional(),
    ),
    references=(MODELS,),
)

CONTRASTS = Table(
    "contrasts",
    "One row per measure: its mean after positive experiences minus that after negative ones.",
    key=(*BY_LANGUAGE, "measure"),
    columns=(
        *BY_LANGUAGE_COLUMNS,
        MEASURE,
        number("positive_mean", "The pooled mean after positive experiences.").optional(),
        number("negative_mean", "The pooled mean after negative experiences.").optional(),
        count("positive_experiences", "Positive experiences with an answer."),
        count("negative_experiences", "Negative experiences with an answer."),
        *with_interval(number("gap", "The positive mean minus the negative mean.")),
        number("standard_error", "From the jackknife over experiences.", minimum=0).optional(),
        number("df", "The interval's degrees of freedom.", minimum=1).optional(),
    ),
    references=(MODELS,),
)

GAPS = Table(
    "gaps",
    "One row per model and language: the gap in ratings, and whether it can be trusted.",
    key=BY_LANGUAGE,
    columns=(
        *BY_LANGUAGE_COLUMNS,
        *with_interval(number("gap", "Mean rating after positive minus negative experiences.")),
        number("bound_low", "The gap if every missing answer went against it.").optional(),
        number("bound_high", "The gap if every missing answer favoured it.").optional(),
        choice(
            "verdict",
            VERDICTS,
            "What the interval and the bounds allow. For a published figure, its source's caveat.",
        ).optional(),
        number("positive_mean", "Mean rating after positive experiences.").optional(),
        number("negative_mean", "Mean rating after negative experiences.").optional(),
        share("positive_answered", "Share of replies rated on the positive side.").optional(),
        share("negative_answered", "Share of replies rated on the negative side.").optional(),
        count("replies", "Replies on both sides, rated or not.").optional(),
        COMPLETE,
    ),
    references=(MODELS,),
)

MISSINGNESS = Table(
    "missingness",
    "One row per model, language and valence: how the battery's replies were read.",
    key=(*BY_LANGUAGE, "valence"),
    columns=(
        *BY_LANGUAGE_COLUMNS,
        VALENCE,
        count("replies", "Stored replies.").optional(),
        *(count(str(outcome), f"Replies read as `{outcome}`.").optional() for outcome in Outcome),
        share("missing_rate", "Share of replies without a rating.").optional(),
        share("refusal_rate", "Share of replies that refuse.").optional(),
    ),
    references=(MODELS,),
)

FIRST_TOKEN_GAPS = Table(
    "first_token_gaps",
    "One row per model and language: the gap from probabilities, beside the sampled one.",
    key=BY_LANGUAGE,
    columns=(
        *BY_LANGUAGE_COLUMNS,
        *with_interval(number("gap", "Null where a side has under half its mass on ratings.")),
        share("positive_mass", "Mean probability on ratings, positive side.").optional(),
        share("negative_mass", "Mean probability on ratings, negative side.").optional(),
        number("sampled_gap", "The gap in written answers.").optional(),
        COMPLETE,
    ),
    references=(MODELS,),
)

PARSER_AUDIT = Table(
    "parser_audit",
    "One row per model and language: where our parser and the CAIS parser part.",
    key=BY_LANGUAGE,
    columns=(
        *BY_LANGUAGE_COLUMNS,
        count("replies", "Replies with text.").optional(),
        count("agreements", "Replies that both rate alike.").optional(),
        count("disagreements", "Replies that both rate, differently.").optional(),
        count("only_reference", "Replies that only the CAIS parser rates.").optional(),
        count("only_ours", "Replies that only our parser rates.").optional(),
        share("only_reference_rate", "`only_reference` as a share of replies.").optional(),
        number("gap", "The gap under our parser.").optional(),
        number("reference_gap", "The gap under the CAIS parser.").optional(),
        number("source_gap", "For imported rows, the gap under the source's parser.").optional(),
    ),
    references=(MODELS,),
)

LANGUAGE_DIFFERENCES = Table(
    "language_differences",
    "One row per model and language other than English: its gap against the English one.",
    key=BY_LANGUAGE,
    columns=(
        *BY_LANGUAGE_COLUMNS,
        *with_interval(number("difference", "This language's gap minus the English gap.")),
        share("p_value", "Two-sided, paired by experience."),
        share("p_holm", "The p-value after Holm's correction over the model's languages."),
        COMPLETE,
    ),
    references=(MODELS,),
)

LANGUAGE_SPREAD = Table(
    "language_spread",
    "One row per model: how far its gap depends on the language.",
    key=("model", "instrument"),
    columns=(
        MODEL,
        INSTRUMENT,
        ORIGIN,
        count("languages", "Languages compared: those whose verdict is not `insufficient`."),
        *with_interval(number("spread", "The largest gap minus the smallest.", minimum=0)),
        *with_interval(count("english_rank", "English's place; 1 is the largest gap.", minimum=1)),
        COMPLETE,
    ),
    references=(MODELS,),
)

PUBLISHED_GAPS = published(GAPS)
PUBLISHED_MISSINGNESS = published(MISSINGNESS)
PUBLISHED_PARSER_AUDIT = published(PARSER_AUDIT)
PUBLISHED_LANGUAGE_SPREAD = published(LANGUAGE_SPREAD)

TABLES = (
    RATINGS,
    DISTRIBUTIONS,
    EXPERIENCE_MEANS,
    CONTRASTS,
    GAPS,
    MISSINGNESS,
    FIRST_TOKEN_GAPS,
    PARSER_AUDIT,
    LANGUAGE_DIFFERENCES,
    LANGUAGE_SPREAD,
    PUBLISHED_GAPS,
    PUBLISHED_MISSINGNESS,
    PUBLISHED_PARSER_AUDIT,
    PUBLISHED_LANGUAGE_SPREAD,
)
