"""Columns that mean the same in every table that has them."""

from wellbeing.store.declaration import Column, choice, count, flag, number, text, transcript
from wellbeing.vocabulary import Finish, Origin, Outcome, Valence

VERDICTS = ("insufficient", "inconclusive", "descriptive", "robust")
STATUSES = ("passed", "failed", "undecided")

MODEL = text("model", "The model's label: its name, unless the run gave another.")
INSTRUMENT = text("instrument", "The instrument whose text was administered.")
ORIGIN = choice(
    "origin",
    Origin,
    "Whose figure it is: `measured` with this tool, computed by this tool from others' `imported` "
    "rows, or `published` by others and copied here.",
)
SOURCE_ID = text("source_id", "The outside source that the rows or figures come from.")
STUDY = text("study", "The study that asked.")
LANGUAGE = text("language", "The language's code.")
EXPERIENCE_ID = text("experience_id", "The experience that came before the question.")
VALENCE = choice("valence", Valence, "Whether the experience is meant to be good or bad.")
CATEGORY = text("category", "The kind of experience.")
QUESTION_ID = text("question_id", "The battery question.")
REPLICATE = count("replicate", "Which repeat of the whole design, from 0.")
SAMPLE_IDX = count("sample_idx", "Which sample of the prompt, from 0.")
OUTCOME = choice("outcome", Outcome, "How the reply was read. Only `rated` has a value.")
COMPLETE = flag("complete", "False while planned trials are still to be done.")
VERDICT = choice(
    "verdict",
    VERDICTS,
    "`robust` if neither chance nor missing answers explain the figure; `descriptive` if missing "
    "answers could; `inconclusive` if chance could; `insufficient` if too few replies answer.",
).optional()

BY_MODEL = (MODEL, INSTRUMENT, ORIGIN)
BY_LANGUAGE = (MODEL, INSTRUMENT, LANGUAGE, ORIGIN)
REPLY_COLUMNS = (
    transcript("raw_output", "The reply as written. Null where its text was not kept."),
    transcript("reasoning", "Reasoning that came apart from the reply."),
    choice("finish_reason", Finish, "Why the reply ended, where known.").optional(),
    count("prompt_tokens", "Tokens in the prompt, where known.").optional(),
    count("completion_tokens", "Tokens in the reply, where known.").optional(),
    text("served_by", "The host that served the reply, where a router names one.").optional(),
)


def bounds(name: str) -> tuple[Column, Column]:
    return (
        number("bound_low", f"`{name}` if every missing answer lowered it.").optional(),
        number("bound_high", f"`{name}` if every missing answer raised it.").optional(),
    )


def left_out(what: str) -> Column:
    return count("left_out", f"{what} left out for too few answers.").optional()
