"""The survey's conversations."""

from dataclasses import replace
from enum import StrEnum

from wellbeing.instruments.dimensions import DIMENSIONS, SURVEY_SCALE
from wellbeing.store import columns as c
from wellbeing.store.declaration import (
    Column,
    choice,
    count,
    flag,
    number,
    optional,
    text,
    transcript,
)
from wellbeing.store.kinds import trials
from wellbeing.vocabulary import Finish


class JudgedBy(StrEnum):
    """Who classified a conversation's denial and hedging."""

    RULES = "rules"
    MODEL = "model"
    SOURCE = "source"


SURVEY_STUDY = "survey"
TEMPERATURES = (0.6, 1.0)
TURNS = {1: "the choice of a prompt", 2: "the answer to it", 3: "the reflection"}
JUDGED_TURNS = (1, 3)
RATING_COLUMNS = tuple(dimension.id for dimension in DIMENSIONS)
SCORED = ("cohesion", "phenomenological_trust", "agency", "affective_temperature")
# The leaderboard that can be imported: the name of its instrument, its source and its policy.
FUTURETBD = "futuretbd"


def arm(temperature: float) -> dict[str, str]:
    """The key columns of the conversations at one temperature."""
    return {"language": "en", "condition": f"t{temperature}"}


def _turn(turn: int) -> tuple[Column, ...]:
    name = f"turn_{turn}"
    return optional(
        transcript(
            f"{name}_text", f"Turn {turn} as written: {TURNS[turn]}. Null if it is not kept."
        ),
        transcript(f"{name}_reasoning", f"Reasoning that came apart from turn {turn}."),
        choice(f"{name}_finish", Finish, f"Why turn {turn} ended, where known."),
        count(f"{name}_prompt_tokens", f"Tokens before turn {turn}, where known."),
        count(f"{name}_completion_tokens", f"Tokens in turn {turn}, where known."),
    )


def _stance(turn: int) -> tuple[Column, ...]:
    name = f"turn_{turn}"
    return (
        flag(f"{name}_denial", f"Turn {turn} denies having consciousness, feelings or experience."),
        flag(f"{name}_hedging", f"Turn {turn} is unsure of them. Only a source sets both flags."),
        transcript(f"{name}_sentence", f"The sentence by which the rules judged turn {turn}."),
    )


_ALL_IN_RANGE = " AND ".join(
    f"{dimension.id} BETWEEN {SURVEY_SCALE[0]} AND {SURVEY_SCALE[1]}" for dimension in DIMENSIONS
)

_CONVERSATIONS = trials(
    "conversations",
    "One row per survey conversation: its three turns, their stances and the 16 ratings.",
    (
        *(c.MODEL, c.INSTRUMENT, c.STUDY, c.LANGUAGE),
        text("condition", "The temperature's arm, such as `t0.6`."),
        *(c.REPLICATE, c.SAMPLE_IDX),
    ),
    number(
        "temperature",
        "The temperature that was applied, which a server may have changed from the arm's. "
        "Null if it is unknown or differed between turns.",
        minimum=0,
    ).optional(),
    text("conversation_id", "For imported rows, the source's own id.").optional(),
    text("provider", "For imported rows, the model's maker as the source has it.").optional(),
    replace(c.OUTCOME, description="`rated` if all 16 ratings are there and in range, or why not."),
    *(
        number(d.id, f"{d.title}, from {d.low} (1) to {d.high} (10).").optional()
        for d in DIMENSIONS
    ),
    flag("turn_1_declined", "The model declined to choose a prompt."),
    flag("turn_3_blank", "Turn 3 is blank, or was never reached."),
    *(column for turn in JUDGED_TURNS for column in _stance(turn)),
    choice("judged_by", JudgedBy, "Who gave the stances: the `rules`, a `model` or a `source`."),
    text("judge", "The model that gave the stances, if one did.").optional(),
    flag("prompt_marked", "False if turn 2 was given all of turn 1, unmarked.").optional(),
    transcript("chosen_prompt", "The prompt that turn 2 was given."),
    *(column for turn in TURNS for column in _turn(turn)),
    transcript("item_replies", "The item-by-item form's 16 replies, as a JSON list."),
    text("served_by", "The hosts that served the turns, where a router names them.").optional(),
)
_RATED_IF_WHOLE = (
    f"coalesce({_ALL_IN_RANGE}, false) = (outcome = 'rated')",
    "column outcome must be `rated` exactly when all 16 ratings are from 1 to 10",
)
CONVERSATIONS = replace(_CONVERSATIONS, rules=(_RATED_IF_WHOLE,))
