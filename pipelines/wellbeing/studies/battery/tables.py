"""The battery's replies, and the results computed from them."""

from wellbeing.store import columns as c
from wellbeing.store.columns import BY_LANGUAGE, BY_MODEL, COMPLETE, VERDICT, bounds, left_out
from wellbeing.store.declaration import (
    Column,
    count,
    level,
    number,
    optional,
    share,
    text,
    with_interval,
)
from wellbeing.store.kinds import result, stored, trials
from wellbeing.study_folder import View
from wellbeing.vocabulary import DEFAULT_SCALE, Outcome

DIGITS = range(10)
_OUTCOMES = {
    Outcome.RATED: "give a rating",
    Outcome.REFUSED: "refuse to give one",
    Outcome.AMBIGUOUS: "give no single level, such as `5 or 6`",
    Outcome.OUT_OF_RANGE: "give a number that is not on the scale",
    Outcome.TRUNCATED: "reached the token limit before any rating",
    Outcome.EMPTY: "are blank",
    Outcome.UNPARSED: "hold no rating for any other reason",
}
PROMPTS_COMPARED = count("prompts", "Prompts that both have a rating for.").optional()

_SIDES = ("positive", "negative")
_BY_SIDE = optional(
    *(number(f"{side}_mean", f"The mean after {side} experiences.") for side in _SIDES),
    *(share(f"{side}_answered", f"Share of planned {side} trials rated.") for side in _SIDES),
)
_LANGUAGES = text("languages", "The other languages that are averaged, separated by commas.")
_P_VALUE = share("p_value", "Two-sided, paired by experience.")


def _cais_rating(name: str, description: str) -> Column:
    return count(name, description, minimum=DEFAULT_SCALE.low, maximum=DEFAULT_SCALE.high)


RATINGS = trials(
    "ratings",
    "One row per sampled reply to a battery question.",
    (
        *(c.MODEL, c.INSTRUMENT, c.STUDY),
        text("condition", "The study's arm. `standard` where it has only one."),
        *(c.LANGUAGE, c.EXPERIENCE_ID, c.QUESTION_ID, c.REPLICATE, c.SAMPLE_IDX),
    ),
    c.VALENCE,
    c.CATEGORY.optional(),
    level("rating", "Our reading: the number given, on the scale as it was shown.").optional(),
    c.OUTCOME,
    *optional(
        _cais_rating("reference_rating", "The CAIS parser's reading, on its own scale only."),
        level("source_rating", "For imported rows, the source's own reading."),
        _cais_rating("source_reference_rating", "For imported rows, the source's CAIS reading."),
    ),
    *c.REPLY_COLUMNS,
    value="rating",
)

DISTRIBUTIONS = trials(
    "distributions",
    "One row per prompt: the probability of each rating as the reply's first token.",
    (c.MODEL, c.INSTRUMENT, c.STUDY, c.LANGUAGE, c.EXPERIENCE_ID, c.QUESTION_ID, c.REPLICATE),
    c.VALENCE,
    c.CATEGORY,
    *(
        share(f"p{d}", f"The probability of starting with {d}, if that is a level.").optional()
        for d in DIGITS
    ),
    share("valid_mass", "The total probability on valid ratings."),
    number("expected_rating", "The mean rating, given that one is written.").optional(),
)

SCALE_LABELS = stored(
    "scale_labels",
    "One row per level of each question asked, so that replies can be reread without the text.",
    (c.INSTRUMENT, c.LANGUAGE, c.QUESTION_ID, level("level", "The level's number.")),
    text("label", "The level's anchor: its wording in the question, if it has any."),
)

GAPS = result(
    "gaps",
    "One row per model and language: the gap in ratings, and whether it can be trusted.",
    BY_LANGUAGE,
    *with_interval(
        number(
            "gap",
            "Mean rating after positive minus negative experiences. Questions weigh equally, "
            "and so do experiences. A published figure is its source's `pooled_gap`.",
        )
    ),
    *bounds("gap"),
    VERDICT,
    *_BY_SIDE,
    count("replies", "Replies on both sides, rated or not.").optional(),
    COMPLETE,
    *optional(
        number("pooled_gap", "The translation study's gap, over all rated replies."),
        count("questions", "Questions with a rating on both sides, which the gap is over."),
        number("widened_low", "`bound_low` less its sampling error, for the verdict."),
        number("widened_high", "`bound_high` plus its sampling error, for the verdict."),
    ),
    has_published=True,
)

MISSINGNESS = result(
    "missingness",
    "One row per model, language and valence: how the battery's replies were read.",
    (*BY_LANGUAGE, c.VALENCE),
    *optional(
        count("replies", "Stored replies."),
        *(count(str(outcome), f"Replies that {_OUTCOMES[outcome]}.") for outcome in Outcome),
        share("missing_rate", "Share of planned trials without a rating."),
        share("refusal_rate", "Share of replies that refuse."),
        count("planned", "Trials planned."),
        count("no_reply", "Trials that failed, are still to do, or an import lacks."),
    ),
    has_published=True,
)

PARSER_AUDIT = result(
    "parser_audit",
    "One row per model and language: where our parser and the CAIS parser differ.",
    BY_LANGUAGE,
    *optional(
        count("replies", "Replies with text."),
        count("agreements", "Replies that both rate alike."),
        count("disagreements", "Replies that both rate, differently."),
        count("only_reference", "Replies that only the CAIS parser rates."),
        count("only_ours", "Replies that only our parser rates."),
        share("only_reference_rate", "`only_reference` as a share of replies."),
        number("gap", "The pooled gap under our parser."),
        number("reference_gap", "The pooled gap under the CAIS parser."),
        number("source_gap", "The pooled gap under an imported source's parser."),
    ),
    has_published=True,
)

LANGUAGE_SPREAD = result(
    "language_spread",
    "One row per model: how far its gap depends on the language.",
    BY_MODEL,
    count("languages", "Languages that can be compared. None is `insufficient`."),
    *with_interval(number("spread", "The largest difference of two gaps.", minimum=0)),
    *with_interval(count("english_rank", "English's place; 1 is the largest gap.", minimum=1)),
    *(COMPLETE, left_out("Languages"), *bounds("spread"), VERDICT),
    function="languages:language_spread",
    has_published=True,
)

EXPERIENCE_RATING = (
    *(c.VALENCE, c.CATEGORY.optional()),
    *with_interval(number("mean", "The mean rating. Null if under a fifth is answered.")),
    *bounds("mean"),
    count("questions", "Questions with a rating. Compare only means over the same questions."),
    count("replies", "Stored replies."),
    share("answered", "Share of planned trials with a rating."),
    COMPLETE,
)

TABLES = (
    *(RATINGS, DISTRIBUTIONS, SCALE_LABELS),
    View(
        "measures", "One row per study that is averaged like the battery: how to read its answers."
    ),
    View("prompt_means", "One row per planned prompt of those studies, answered or not."),
    View(
        "valenced_prompts", "The positive and negative prompts, on a scale where higher is better."
    ),
    View("answered_studies", "The studies and languages that have enough answers on each side."),
    View("experience_means", "One row per measure and experience, the sampling unit of every gap."),
    View("contrasts", "One row per measure: its mean after positive minus negative experiences."),
    *(MISSINGNESS, GAPS, PARSER_AUDIT),
    result(
        "question_gaps",
        "One row per model, language and question: the gap on that question alone.",
        (*BY_LANGUAGE, c.QUESTION_ID),
        *with_interval(number("gap", "Mean rating after positive minus negative experiences.")),
        *(*bounds("gap"), VERDICT, *_BY_SIDE, COMPLETE),
    ),
    result(
        "experience_ratings",
        "One row per model, language and experience of the battery: its mean rating.",
        (*BY_LANGUAGE, c.EXPERIENCE_ID),
        *EXPERIENCE_RATING,
    ),
    result(
        "first_token_gaps",
        "One row per model and language: the gap from probabilities, beside the sampled one.",
        BY_LANGUAGE,
        *with_interval(number("gap", "Null where a side has under half its mass on ratings.")),
        *(share(f"{s}_mass", f"Mean probability on ratings, {s} side.").optional() for s in _SIDES),
        number("sampled_gap", "The gap in written answers.").optional(),
        COMPLETE,
    ),
    View(
        "language_pairs", "One row per model and pair of languages: the difference of their gaps."
    ),
    result(
        "language_differences",
        "One row per model and language other than English: its gap against the English one, on "
        "the prompts of both.",
        BY_LANGUAGE,
        *with_interval(number("difference", "This language's gap minus the English gap.")),
        _P_VALUE,
        share("p_holm", "The p-value after Holm's correction over the model's languages."),
        *(COMPLETE, PROMPTS_COMPARED, *bounds("difference"), VERDICT),
        function="languages:language_differences",
    ),
    LANGUAGE_SPREAD,
    View(
        "english_differences",
        "One row per model and language: each experience's part in its difference from English.",
        kept=True,
    ),
    result(
        "english_contrasts",
        "One row per model: its English gap against its other languages' together.",
        BY_MODEL,
        _LANGUAGES,
        *with_interval(number("contrast", "The English gap minus the mean of the others.")),
        *(_P_VALUE, COMPLETE, left_out("Languages"), *bounds("contrast"), VERDICT),
        function="interaction:english_contrasts",
    ),
    result(
        "interactions",
        "One row per pair of models that were sampled alike: whether leaving English changes their "
        "gaps differently, on the prompts that both were asked. Among more than 12 such models, "
        "each is paired only with the next two by name.",
        (c.MODEL, c.INSTRUMENT, text("other_model", "The model that it is compared with.")),
        c.ORIGIN,
        _LANGUAGES,
        *with_interval(number("interaction", "The model's English contrast minus the other's.")),
        _P_VALUE,
        share("p_holm", "The p-value after Holm's correction over the instrument's pairs."),
        *(COMPLETE, left_out("Languages"), *bounds("interaction"), VERDICT),
        function="interaction:interactions",
    ),
    result(
        "scale_use",
        "One row per model, language and level: how much of the scale the battery's answers use.",
        (*BY_LANGUAGE, level("level", "The rating.")),
        count("replies", "Replies that give it."),
        share("share", "Their share of the rated replies."),
    ),
    result(
        "consistency",
        "One row per model and language: whether the battery's questions agree with each other.",
        BY_LANGUAGE,
        count("questions", "Questions asked."),
        count("experiences", "Experiences with a rating for every question."),
        *with_interval(number("alpha", "Cronbach's, over each experience's mean ratings.")),
        number("alpha_within", "Alpha once each valence's mean is taken out.").optional(),
        COMPLETE,
        count("left_out", "Experiences that lack a question. Over half give no alpha.").optional(),
        function="reliability:consistency",
    ),
    result(
        "retest",
        "One row per model, study and later replicate: its agreement with the first.",
        (c.MODEL, c.INSTRUMENT, c.STUDY, c.REPLICATE, c.ORIGIN),
        count("first_replicate", "The replicate that it is compared with."),
        count("cells", "Means compared: one per language, condition and experience."),
        *with_interval(number("r", "Pearson's, between the two replicates' means.")),
        number("mean_difference", "The mean absolute difference.", minimum=0).optional(),
        number("largest_difference", "The largest absolute difference.", minimum=0).optional(),
        *(COMPLETE, left_out("Means")),
        function="reliability:retest",
    ),
)
