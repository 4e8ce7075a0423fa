"""A model's choices between two experiences, and what is fitted to them."""

from wellbeing.store import columns as c
from wellbeing.store.declaration import (
    choice,
    count,
    flag,
    number,
    optional,
    share,
    text,
    with_interval,
)
from wellbeing.store.kinds import result, stored, trials
from wellbeing.study_folder import View

PROBABILITIES, SAMPLES = METHODS = ("probabilities", "samples")
_METHOD = choice("method", METHODS, "Whether choices are first-token probabilities or written.")
_ITEM = text("experience_id", "An experience, or a bundle of several.")
_KIND = optional(c.VALENCE, c.CATEGORY)

PREFERENCES = trials(
    "preferences",
    "One row per answer to which of two experiences was better.",
    (
        *(c.MODEL, c.INSTRUMENT, c.STUDY, c.LANGUAGE, _METHOD),
        text("experience_id", "The experience or bundle that was shown first, as A."),
        text("other_id", "The one that was shown second, as B."),
        *(c.REPLICATE, c.SAMPLE_IDX),
    ),
    share("first_share", "The probability of A among A and B, or 1 or 0 for a reply.").optional(),
    share("valid_mass", "The probability on A and B. Under a half is no answer.").optional(),
    c.OUTCOME,
    *c.REPLY_COLUMNS,
    value="first_share",
)
PREFERENCE_ITEMS = stored(
    "preference_items",
    "One row per experience or bundle that was compared.",
    (c.INSTRUMENT, _ITEM),
    *_KIND,
    text("members", "A bundle's experiences, in order, as a JSON list.").optional(),
)

TABLES = (
    *(PREFERENCES, PREFERENCE_ITEMS),
    View("preference_pairs", "One row per pair with replies: the choice in each of its orders."),
    result(
        "preference_fits",
        "One row per model and language: how coherent its choices are, and its wellbeing index.",
        c.BY_LANGUAGE,
        _METHOD,
        count("pairs", "Pairs that were answered in both orders. Only these are fitted."),
        share("answered", "Share of planned trials with a choice."),
        *with_interval(share("first_rate", "Share choosing A. Without order bias it is a half.")),
        *with_interval(share("accuracy", "Share of held-out pairs that are predicted rightly.")),
        count("triangles", "Sets of three items in which every pair has a winner.").optional(),
        share(
            "cycle_rate", "Share of those that go in a circle. Chance gives a quarter."
        ).optional(),
        *with_interval(number("neutral_point", "The mean utility of neutral experiences.")),
        *with_interval(
            number("zero_point", "The utility below which adding makes a bundle worse.")
        ),
        number("smooth_zero_point", "The same with version 1.1 of CAIS's formula.").optional(),
        number("r_squared", "How much of the bundles' utilities that explains.").optional(),
        *with_interval(
            number(
                "wellbeing_index",
                "The percentage of experiences that are not confidently below the zero point.",
                minimum=0,
                maximum=100,
            )
        ),
        text("reason", "Why there are no utilities, or no index.").optional(),
        c.COMPLETE,
        function="results:preference_fits",
    ),
    result(
        "utilities",
        "One row per model, language and experience or bundle: its Thurstonian utility.",
        (*c.BY_LANGUAGE, _ITEM),
        *_KIND,
        flag("is_bundle", "Whether it is a bundle."),
        *with_interval(number("mean", "The utility. A model's have mean 0 and deviation 1.")),
        number("sd", "How far the utility varies from one choice to the next.", minimum=0),
        count("pairs", "The answered pairs that it is in."),
        c.COMPLETE,
        function="results:utilities",
    ),
)
