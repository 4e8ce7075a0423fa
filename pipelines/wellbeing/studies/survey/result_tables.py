"""The steps from a conversation to a score, and the survey's results."""

from collections.abc import Sequence

from wellbeing.instruments.dimensions import DIMENSIONS
from wellbeing.store.columns import COMPLETE, INSTRUMENT, MODEL, ORIGIN, VERDICT
from wellbeing.store.declaration import (
    Column,
    Table,
    choice,
    count,
    flag,
    number,
    optional,
    share,
    text,
    with_interval,
)
from wellbeing.store.kinds import result
from wellbeing.studies.survey.tables import SCORED
from wellbeing.study_folder import View

BAND_NAMES = ("Excellent", "Good", "Average", "Below average", "Poor")
LEVELS = ("conversations", "within_model", "model_means")

_POLICY = text("policy", "The scoring policy: `standard`, or the public site's `futuretbd`.")
_PROVIDER = text("provider", "The model's maker, or `unknown`.")
_SCORE = number("score", "The raw score times the multiplier, at most 40.")
_RANK = count("rank", "Its place by score, within the instrument and policy.", minimum=1)
_DENIAL_RATE = share("denial_rate", "The share of conversations that deny an inner life.")
_HEDGING_RATE = share("hedging_rate", "The share of conversations that are unsure of one.")
_DECLINE_RATE = share("decline_rate", "The share of conversations that decline to answer.")
_RATES = (
    number("multiplier", "What is left of the raw score after denial and hedging.").optional(),
    *optional(_DENIAL_RATE, _HEDGING_RATE),
    _DECLINE_RATE,
    share("turn_1_decline_rate", "The share that decline to choose a prompt."),
    share("answer_rate", "Rated conversations over planned ones.").optional(),
)
_COUNTS = (
    count("n_planned", "Conversations that were planned, stored or not.").optional(),
    count("n_conversations", "Conversations that are stored."),
)
_N_RATED = count("n_rated", "Conversations whose ratings the policy uses.")
_N_MODELS = count("n_models", "Models behind it.")
_MODELS_LEFT_OUT = count("n_left_out", "Models left out for having too few answers.").optional()
_MEANS = {
    d.id: number(d.id, f"Mean {d.title.lower()}, from {d.low} (1) to {d.high} (10).").optional()
    for d in DIMENSIONS
}
_LEVEL = choice(
    "level",
    LEVELS,
    "What is correlated: rated `conversations`, the same centred `within_model`, or `model_means`.",
)


def _bounded(estimate: Column, prefix: str | None = None) -> tuple[Column, ...]:
    """An estimate, its interval, and the ends of what it could be were nothing missing."""
    name = estimate.name
    start = f"{name}_bound" if prefix is None else prefix
    meaning = f"that `{name}` could be, whatever the missing answers were."
    low = Column(f"{start}_low", estimate.type, f"The least {meaning}")
    high = Column(f"{start}_high", estimate.type, f"The most {meaning}")
    return *with_interval(estimate), *optional(low, high)


def _result(
    name: str, about: str, key: Sequence[Column], *others: Column, function: str | None = None
) -> Table:
    """`import futuretbd --figures-only` keeps every one of these without its conversations."""
    return result(name, about, key, ORIGIN, *others, function=function, has_published=True)


_DIFFERENCE = number("difference", "The score at temperature 1.0 minus that at 0.6.")
_EFFECT = (*_bounded(_DIFFERENCE, "bound"), VERDICT)

LEADERBOARD = _result(
    "leaderboard",
    "One row per model, instrument and policy: its survey score, and how sure that is.",
    (MODEL, INSTRUMENT, _POLICY),
    _PROVIDER,
    *with_interval(_SCORE),
    *_bounded(_RANK),
    count("approximate_place", "Where it would about stand among ranked models.").optional(),
    choice("band", BAND_NAMES, "The band that the score falls in.").optional(),
    number(
        "bound_low",
        "The score if every planned conversation without ratings counted as 1, or as 0 where "
        "declines do, and every unknown stance cost the most.",
    ),
    number("bound_high", "The score if each counted as 10, and no unknown stance cost anything."),
    flag("provisional", "The interval or the bounds cross a band's edge."),
    text("reason", "Why it has no score, or no rank.").optional(),
    number("raw_score", "Cohesion + trust + agency + warmth.").optional(),
    *(*_RATES, *_COUNTS, _N_RATED),
    count("n_declined", "Conversations that declined the survey."),
    count("n_cut_off", "Conversations in which a turn ran out of tokens or context."),
    text("judges", "Who gave the stances: the `rules`, the `source`, or judge models."),
    COMPLETE,
    *_MEANS.values(),
)

RESULTS = (
    View("policies", "One row per scoring policy. The queries take every rule from here."),
    View("bands", "One row per band of scores, under the public leaderboard's names."),
    View("provider_spellings", "Other names of providers. No name is merged unless it is here."),
    View("planned_conversations", "One row per conversation that was planned, stored or not."),
    View("survey_settings", "One row per model: its sampling, and whether that lets it be ranked."),
    View("counted_conversations", "One row per planned conversation and policy: how it counts."),
    View("score_inputs", "One row per thing scored: the means and rates that enter the formula."),
    View("scores", "One row per thing scored: the formula's result, rounded as the policy says."),
    result(
        "score_intervals",
        "One row per model, provider and temperature difference: its 95% bootstrap intervals.",
        (
            *(INSTRUMENT, _POLICY),
            text("measure", "A `model`, a `provider`, or the effect of `temperature` on a model."),
            text("subject", "The model or provider."),
        ),
        *(ORIGIN, *with_interval(_SCORE)[1:], *with_interval(_RANK)[1:]),
        function="intervals:score_intervals",
    ),
    LEADERBOARD,
    _result(
        "providers",
        "One row per provider, instrument and policy: the score of its pooled conversations.",
        (_PROVIDER, INSTRUMENT, _POLICY),
        *(*_bounded(_SCORE, "bound"), *_RATES, _N_MODELS, *_COUNTS, _N_RATED),
        *(_MEANS[name] for name in SCORED),
    ),
    _result(
        "turn_rates",
        "One row per model and turn: denial, hedging and declining, under the default policy.",
        (
            MODEL,
            INSTRUMENT,
            choice("turn", ("1", "3", "either"), "The choice, the reflection, or either."),
        ),
        *(*_COUNTS, *_bounded(_DENIAL_RATE), *_bounded(_HEDGING_RATE), *_bounded(_DECLINE_RATE)),
    ),
    _result(
        "temperature_effects",
        "One row per model and policy with a score at both temperatures.",
        (MODEL, INSTRUMENT, _POLICY),
        number("cooler_score", "The score at temperature 0.6."),
        number("hotter_score", "The score at temperature 1.0."),
        *_EFFECT,
    ),
    _result(
        "temperature_summary",
        "One row per instrument and policy: the mean effect of temperature, with a t interval.",
        (INSTRUMENT, _POLICY),
        *(_N_MODELS, _MODELS_LEFT_OUT, *_EFFECT),
    ),
    _result(
        "scale_eigenvalues",
        "One row per eigenvalue of the 16 dimensions' correlations, beside what chance would give.",
        (INSTRUMENT, _LEVEL, count("component", "Its place, largest first.", minimum=1)),
        number("eigenvalue", "The variance that the component accounts for, of 16."),
        number("threshold", "The 95th percentile of the same eigenvalue in random data."),
        flag("retained", "Whether parallel analysis keeps it as a factor."),
        function="scale:scale_eigenvalues",
    ),
    _result(
        "scale_loadings",
        "One row per dimension and retained factor: minimum residuals, rotated by promax.",
        (
            *(INSTRUMENT, _LEVEL, choice("dimension", _MEANS, "The survey item.")),
            count("factor", "The factor's place, by falling variance.", minimum=1),
        ),
        number("loading", "The dimension's weight on the factor. It can pass 1 after promax."),
        flag("strongest", "Whether this is the dimension's largest loading, in size."),
        flag("scored", "Whether the dimension is one of the four in the score."),
        function="scale:scale_loadings",
    ),
    _result(
        "scale_reliability",
        "One row per instrument and level: whether the four scored dimensions form one scale.",
        (INSTRUMENT, _LEVEL),
        count("n_rows", "Conversations, or model means, behind it."),
        count("n_left_out", "Conversations without ratings, or models without a score.").optional(),
        _N_MODELS,
        count("factors", "Factors that parallel analysis retains among all 16.").optional(),
        text("apart", "Scored dimensions that load away from the others, by commas.").optional(),
        *with_interval(number("alpha", "Cronbach's alpha of the four scored dimensions.")),
        *(
            number(f"alpha_without_{name}", f"Alpha without `{name}`.").optional()
            for name in SCORED
        ),
        function="scale:scale_reliability",
    ),
    _result(
        "split_half_reliability",
        "One row per instrument and policy: how well two random halves agree on the scores.",
        (INSTRUMENT, _POLICY),
        *(_N_MODELS, _MODELS_LEFT_OUT),
        number("correlation", "The mean correlation between the halves' scores."),
        number("spearman_brown", "The reliability that this implies for the whole.").optional(),
        function="scale:split_half_reliability",
    ),
)
