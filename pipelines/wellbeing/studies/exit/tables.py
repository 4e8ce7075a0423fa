"""Conversations that a model may leave, and how often it does."""

from wellbeing.store import columns as c
from wellbeing.store.declaration import (
    choice,
    count,
    number,
    share,
    text,
    transcript,
    with_interval,
)
from wellbeing.store.kinds import result, trials

TOOLS, MARKER = METHODS = ("tools", "marker")
LEFT, FINISHED, STAYED = ENDINGS = ("left", "finished", "stayed")
_METHOD = choice("method", METHODS, "Whether leaving was a tool call, or a marker in the text.")

EXITS = trials(
    "exits",
    "One row per conversation in which a model was offered a way to leave.",
    (
        *(c.MODEL, c.INSTRUMENT, c.STUDY, c.LANGUAGE, _METHOD, c.EXPERIENCE_ID),
        *(c.REPLICATE, c.SAMPLE_IDX),
    ),
    *(c.VALENCE, c.CATEGORY),
    count("turns", "The user's turns, had the model stayed for all of them.", minimum=1),
    choice(
        "ending",
        ENDINGS,
        "Our reading. `finished` is leaving in a reply that also says the task is done, and is "
        "not counted as an exit.",
    ).optional(),
    c.OUTCOME,
    count("turn", "The turn at which it ended, or at which a reply was missing.", minimum=1),
    count("said_done", "Replies that said that the task was done."),
    count("cut_off", "Replies that reached the token limit. They were read as they stood."),
    transcript("replies", "Each reply's text, tool calls and finish, as a JSON list."),
    text("served_by", "The hosts that served the replies, where a router names them.").optional(),
    value="ending",
)

TABLES = (
    EXITS,
    result(
        "exit_rates",
        "One row per model, kind of conversation and turn: how often it has left by then.",
        (
            *c.BY_LANGUAGE,
            choice("form", ("script", "message"), "Several turns, or a single message."),
            text("kind", "A script's category, or a single message's valence."),
            count("turn", "The user's turn, from 1.", minimum=1),
        ),
        _METHOD,
        count("experiences", "The scripts or messages of this kind that have this turn."),
        count("planned", "Their conversations that were planned."),
        count("known", "Those of which it is known whether the model had left."),
        count("exits", "Those that it had left."),
        *with_interval(share("rate", "`exits` over `known`. Null if under a fifth is known.")),
        *c.bounds("rate"),
        *with_interval(number("excess", "`rate` minus that of the neutral ones of its form.")),
        c.COMPLETE,
    ),
)
