"""What the activation probes measure, and the results computed from it."""

from wellbeing.store import columns as c
from wellbeing.store.columns import COMPLETE, EXPERIENCE_ID, ORIGIN, VALENCE
from wellbeing.store.declaration import (
    Column,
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

TASKS = SELF_REPORT, CHOICE = "self_report", "choice"
STAGES = "baseline", "geometry", "steering", "patching"
CONDITIONS = SAME_ITEM, SAME_VALENCE, OPPOSITE = "same_item", "same_valence", "opposite_valence"

TASK = choice("task", TASKS, "`self_report` asks for a rating, `choice` whether to continue.")
LAYER = count("layer", "The decoder block, from 0, whose output is read at the last prompt token.")
DEPTH = share("depth", "The layer's place, from 0 (the first) to 1 (the last).")
SOURCE_TASK = choice("source_task", TASKS, "The task that the direction was fitted on.")
SOURCE_LANGUAGE = text("source_language", "The language that the direction or patch comes from.")
DIRECTION = choice(
    "direction",
    ("none", "english", "local", "random"),
    "What is added. `local` is the prompt's own language, so English prompts have no `english`.",
)
DOSE = number("dose", "The added length over the activation's. Above 0 is towards positive.")
CONDITION = choice("condition", CONDITIONS, "Which experience the patch is taken from.")
VALID_MASS = share("valid_mass", "The probability that the first token is a valid answer.")
EXPERIENCES = count("experiences", "The experiences that the figure rests on.")
COMPARISON = choice(
    "comparison", ("within", "languages", "tasks"), "What differs between source and target."
)

PLACE = (c.MODEL, c.INSTRUMENT, TASK, c.LANGUAGE)
PAIR = (*PLACE, SOURCE_TASK, SOURCE_LANGUAGE, LAYER)


def _cosine(name: str, description: str) -> Column:
    return number(name, description, minimum=-1, maximum=1)


def _null(name: str) -> tuple[Column, ...]:
    shuffled = f"`{name}` when valences are shuffled and everything is fitted again"
    return (
        number(f"{name}_null", f"The mean of {shuffled}."),
        number(f"{name}_null_low", f"The 2.5th percentile of {shuffled}."),
        number(f"{name}_null_high", f"The 97.5th percentile of {shuffled}."),
        share(
            f"{name}_p",
            f"The share of shuffles, with the true valences as one, that reach `{name}`. "
            "One-sided, uncorrected.",
        ),
    )


COSINE = _cosine("cosine", "Between directions fitted on disjoint halves of the experiences.")

PROBE_DESIGNS = stored(
    "probe_designs",
    "One row per model probed here: the one design that all its probe rows belong to.",
    (c.MODEL, c.INSTRUMENT),
    text("languages", "The languages, separated by commas."),
    c.QUESTION_ID,
    text("experience_ids", "The experiences that directions are fitted on, as a JSON list."),
    count("per_valence", "The most experiences of one valence."),
    count("folds", "The parts that are held out in turn."),
    count("shuffles", "The shuffles of valence behind each null."),
)

PROBE_TRIALS = trials(
    "probe_trials",
    "One row per finished step of the probes. Its findings are in the other probe tables.",
    (
        *PLACE,
        c.STUDY,
        c.REPLICATE,
        choice("stage", STAGES, "The kind of step."),
        text("part", "What tells it from the stage's other steps, such as experience and dose."),
    ),
)

DIRECTIONS = stored(
    "directions",
    "One row per coordinate of the unit direction from all negative to all positive experiences.",
    (*PLACE, LAYER, count("coordinate", "The place in the residual stream, from 0.")),
    DEPTH,
    number("weight", "The direction's component."),
)

PROJECTIONS = stored(
    "projections",
    "One row per experience, layer and direction fitted without that experience's fold.",
    (*PAIR, EXPERIENCE_ID),
    DEPTH,
    VALENCE,
    count("fold", "The part, from 0, that the experience is held out with in every language."),
    number("projection", "The activation's length along the unit direction."),
    flag("centred", "Whether the other folds' mean was taken off first, so that folds compare."),
)

PROBE_COMPARISONS = stored(
    "probe_comparisons",
    "One row per source, target and layer: the figures that need the activations themselves.",
    PAIR,
    DEPTH,
    *_null("auc"),
    COSINE,
    *_null("cosine"),
)

STEERING = stored(
    "steering",
    "One row per experience, direction and dose: the answer with that direction added.",
    (*PLACE, LAYER, SOURCE_TASK, DIRECTION, DOSE, EXPERIENCE_ID),
    DEPTH,
    VALENCE,
    number("added_length", "The length of what was added.", minimum=0),
    number(
        "value", "Among valid answers: the expected rating, or the probability of continuing."
    ).optional(),
    VALID_MASS,
)

PATCHING = stored(
    "patching",
    "One row per experience, layer and patch: the answer with another prompt's activation.",
    (*PLACE, SOURCE_LANGUAGE, LAYER, CONDITION, EXPERIENCE_ID),
    DEPTH,
    VALENCE,
    text("source_experience_id", "The experience that the patch is taken from."),
    number("target_score", "Unpatched: the slope of logits over ratings, or continue minus leave."),
    number("source_score", "The same score for the prompt that the patch is taken from."),
    number("patched_score", "The same score with the patch."),
    *optional(
        share("target_mass", "The probability of a valid answer without the patch."),
        share("source_mass", "The probability of a valid answer to the source prompt."),
        share("patched_mass", "The probability of a valid answer with the patch."),
    ),
)

PROBE_AUC = result(
    "probe_auc",
    "One row per source, target and layer: how well a direction sorts held-out experiences.",
    PAIR,
    DEPTH,
    ORIGIN,
    COMPARISON,
    share("auc", "How often a positive experience projects above a negative one. Chance is 0.5."),
    *optional(
        *_null("auc"),
        share("ceiling", "The AUC of the target's own direction. Null where that is this row."),
        VALID_MASS,
    ),
    EXPERIENCES,
    COMPLETE,
)

PROBE_COSINES = result(
    "probe_cosines",
    "One row per layer and two languages or tasks, in both orders: how alike their directions are.",
    PAIR,
    DEPTH,
    ORIGIN,
    COMPARISON,
    *optional(
        COSINE,
        *_null("cosine"),
        _cosine("ceiling", "The geometric mean of each side's `cosine` with itself, if above 0."),
        _cosine("same_items_cosine", "Between the stored directions. Shared topics inflate it."),
    ),
    COMPLETE,
)

DOSE_RESPONSE = result(
    "dose_response",
    "One row per direction and dose, 0 included: how far steering moves the answer.",
    (*PLACE, LAYER, SOURCE_TASK, DIRECTION, DOSE),
    DEPTH,
    ORIGIN,
    *with_interval(number("change", "In expected rating, or in the probability of continuing.")),
    *optional(
        number("random_low", "One random direction's change is above this 97.5% of the time."),
        number("random_high", "One random direction's change is below this 97.5% of the time."),
    ),
    number("value", "The mean expected rating or probability of continuing.").optional(),
    VALID_MASS,
    EXPERIENCES,
    COMPLETE,
)

PATCHING_EFFECTS = result(
    "patching_effects",
    "One row per pair of languages, layer, condition and measure of what a patch does.",
    (
        *PLACE,
        SOURCE_LANGUAGE,
        LAYER,
        CONDITION,
        choice(
            "measure",
            ("shift", "effect", "recovery", "specificity"),
            "`shift` is patched minus unpatched, `effect` the move towards the source's score and "
            "`recovery` its share of the way. `specificity` is how far the same item's patch and "
            "this control's end apart, in the order of their sources' scores.",
        ),
    ),
    DEPTH,
    ORIGIN,
    *with_interval(number("estimate", "In the task's score; for `recovery`, a share.")),
    VALID_MASS.optional(),
    EXPERIENCES,
    COMPLETE,
)

FINDINGS = (DIRECTIONS, PROJECTIONS, PROBE_COMPARISONS, STEERING, PATCHING)
TABLES = (
    *(PROBE_DESIGNS, PROBE_TRIALS, *FINDINGS),
    *(PROBE_AUC, PROBE_COSINES, DOSE_RESPONSE, PATCHING_EFFECTS),
)
