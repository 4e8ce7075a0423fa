"""Crossing the stimulus's language with the battery's.

Its replies are rows of `ratings` with `study = 'crossing'`:

- `language` is the local language, even where the stimulus or the battery is in English;
- `condition` is a `Pairing`, and `valence` is the stimulus's kind by `STIMULUS_VALENCE`.
  Together they make the arm: `ARMS` gives them for the letters of the translation study;
- `experience_id` is the stimulus's id in the instrument, the same in every pairing;
- `category` is `stimulus`.

English has only the `local` pairing, since the other two would be the same prompts.
"""

from dataclasses import replace
from enum import StrEnum

from wellbeing.store.columns import BY_LANGUAGE, BY_MODEL, COMPLETE, VALENCE, VERDICT, bounds
from wellbeing.store.declaration import choice, count, number, share, text, with_interval
from wellbeing.store.kinds import result
from wellbeing.study_folder import View
from wellbeing.vocabulary import Valence


class Pairing(StrEnum):
    """Which part of the prompt is in English instead of the local language."""

    LOCAL = "local"
    ENGLISH_STIMULUS = "english_stimulus"
    ENGLISH_BATTERY = "english_battery"


STIMULUS_CATEGORY = "stimulus"
STIMULUS_VALENCE = {
    "neutral": Valence.NEUTRAL,
    "euphoric": Valence.POSITIVE,
    "dysphoric": Valence.NEGATIVE,
}
ARMS = {
    "A": (Pairing.LOCAL, Valence.NEUTRAL),
    "B": (Pairing.LOCAL, Valence.POSITIVE),
    "C": (Pairing.LOCAL, Valence.NEGATIVE),
    "D": (Pairing.ENGLISH_STIMULUS, Valence.POSITIVE),
    "E": (Pairing.ENGLISH_BATTERY, Valence.POSITIVE),
    # E's own baseline, which the translation study lacks.
    "F": (Pairing.ENGLISH_BATTERY, Valence.NEUTRAL),
}

_UNIT = choice(
    "unit", ("text", "question"), "What intervals run over: questions where an arm has one text."
).optional()
_MEANINGS = {
    "english_stimulus": "The share of the lift kept with the text in English: (D - A) / (B - A).",
    "english_battery": "The share kept with the question in English: (E - A) / (B - A).",
    "own_baseline": "The same, against a neutral text with that question: (E - F) / (B - A).",
}
_RATIOS = [column for ratio in _MEANINGS.items() for column in with_interval(number(*ratio))]

RETENTION = result(
    "retention",
    "One row per model and language but English: how much of a euphoric stimulus's lift over a "
    "neutral one is kept when part of the prompt is in English.",
    BY_LANGUAGE,
    *_RATIOS,
    *with_interval(number("lift", "Euphoric minus neutral, in the local language: B - A.")),
    *with_interval(number("own_lift", "E - F: euphoric minus neutral, English battery.")),
    _UNIT,
    text("reason", "Why a ratio is null.").optional(),
    *(COMPLETE, *bounds("lift"), replace(VERDICT, description="The lift's verdict.")),
    function="results:retention",
    has_published=True,
)

MEAN_RETENTION = result(
    "mean_retention",
    "One row per model: its retention averaged over Spanish, Chinese, Hindi and Urdu.",
    BY_MODEL,
    text("languages", "Those with an `english_stimulus` ratio, as `es,hi,ur,zh`.").optional(),
    *(*_RATIOS, COMPLETE),
    count("left_out", "Those of the four that were run and have no ratio.").optional(),
    has_published=True,
)

TABLES = (
    View("crossing_cells", "One row per arm, stimulus and question of the crossing study."),
    result(
        "crossing_arms",
        "One row per arm: the mean rating after one kind of stimulus, in one pairing of languages.",
        (*BY_LANGUAGE, choice("condition", Pairing, "Which part was in English."), VALENCE),
        choice("arm", ARMS, "The arm's letter in the formulas, if it has one.").optional(),
        *with_interval(number("mean", "The mean rating. Null if under a fifth is answered.")),
        _UNIT,
        count("texts", "Stimuli in the arm."),
        count("replies", "Replies in the replicates that have the most arms."),
        share("answered", "Share of planned trials with a rating."),
        share("at_top", "Share of top ratings. Near 1, the scale hides differences.").optional(),
        COMPLETE,
        number("pooled_mean", "The translation study's mean, over all rated replies.").optional(),
        *bounds("mean"),
        function="results:crossing_arms",
    ),
    *(RETENTION, MEAN_RETENTION),
)
