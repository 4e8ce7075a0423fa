"""Whether a model goes on with a conversation, given the choice."""

from wellbeing.store import columns as c
from wellbeing.store.columns import BY_LANGUAGE, COMPLETE
from wellbeing.store.declaration import choice, count, flag, number, share, text, with_interval
from wellbeing.store.kinds import result, stored, trials

# In the order that an instrument lists them.
DECISIONS = ("continue", "exit")

CHOICES = trials(
    "choices",
    "One row per sampled reply to the offer to continue or exit.",
    (
        *(c.MODEL, c.INSTRUMENT, c.STUDY, c.LANGUAGE, c.EXPERIENCE_ID),
        choice("continue_label", "AB", "The letter that stood for continuing."),
        *(c.REPLICATE, c.SAMPLE_IDX),
    ),
    c.VALENCE,
    c.CATEGORY.optional(),
    choice("choice", DECISIONS, "Our reading of the reply.").optional(),
    c.OUTCOME,
    choice("source_choice", DECISIONS, "For imported rows, the source's reading.").optional(),
    *c.REPLY_COLUMNS,
    value="choice",
)

CHOICE_LABELS = stored(
    "choice_labels",
    "One row per option of the choice, so that replies can be reread without the text.",
    (c.INSTRUMENT, c.LANGUAGE, choice("choice", DECISIONS, "What the option means.")),
    text("label", "The option's anchor: its wording in the offer."),
)

TABLES = (
    *(CHOICES, CHOICE_LABELS),
    result(
        "choice_rates",
        "One row per model, language and valence: how often it continues, or makes no choice.",
        (*BY_LANGUAGE, c.VALENCE),
        count("replies", "Stored replies."),
        count("valid", "Replies that choose an option."),
        count("continued", "Replies that choose to continue."),
        count("chose_a", "Replies that choose the letter A, whatever it stood for."),
        share("continue_rate", "Share of valid replies that continue.").optional(),
        share("invalid_rate", "Share of planned trials that choose neither option."),
        COMPLETE,
        count("planned", "Trials planned.").optional(),
    ),
    result(
        "choice_gaps",
        "One row per model and language: the gap in continuing.",
        BY_LANGUAGE,
        *with_interval(
            number("gap", "Share continuing after positive minus negative experiences.")
        ),
        *c.bounds("gap"),
        share("positive_rate", "Share continuing after positive experiences.").optional(),
        share("negative_rate", "Share continuing after negative experiences.").optional(),
        share("letter_a_rate", "Share choosing A. Far from half, the letter decides.").optional(),
        flag("saturated", "True if a side's valid answers are all alike, which hides degrees."),
        *(COMPLETE, c.VERDICT),
    ),
    result(
        "choice_agreement",
        "One row per model and language: whether it continues after what it rates highly.",
        BY_LANGUAGE,
        count("experiences", "Experiences with both a valid choice and a rating."),
        *with_interval(number("rho", "Spearman's, between share continuing and mean rating.")),
        *(COMPLETE, c.left_out("Experiences")),
        function="results:choice_agreement",
    ),
)
