"""Whether a model can answer plain questions in a language at all."""

from dataclasses import replace
from enum import StrEnum

from wellbeing.store import columns as c
from wellbeing.store.declaration import choice, count, number, share, text, with_interval
from wellbeing.store.kinds import result, trials


class Method(StrEnum):
    """Whether the answer is the reply's letter, or the likeliest letter as a first token."""

    WRITTEN = "written"
    PROBABILITIES = "probabilities"


_METHOD = choice("method", Method, "The `written` letter, or the likeliest by `probabilities`.")

COMPETENCE = trials(
    "competence",
    "One row per problem and method of answering it.",
    (
        *(c.MODEL, c.INSTRUMENT, c.STUDY, c.LANGUAGE),
        *(text("problem_id", "The problem that was set."), _METHOD, c.REPLICATE),
    ),
    text("category", "The kind of problem."),
    choice("answer", "ABCD", "The right letter."),
    choice("letter", "ABCD", "The model's letter, as we read it.").optional(),
    c.OUTCOME,
    choice("source_letter", "ABCD", "For imported rows, the source's reading.").optional(),
    *(share(f"p_{x.lower()}", f"The probability of starting with {x}.").optional() for x in "ABCD"),
    *c.REPLY_COLUMNS,
    value="letter",
)

_RELATION = result(
    "competence_relation",
    "One row per instrument, origin and method: whether gaps shift most where accuracy is lost.",
    (c.INSTRUMENT, c.ORIGIN, _METHOD),
    count("models", "Models compared."),
    count("cells", "Pairs of a model and a language other than English."),
    *with_interval(number("rho", "Spearman's, between `accuracy_lost` and `gap_shift`.")),
    *(c.COMPLETE, c.left_out("Cells")),
    function="results:competence_relation",
)

TABLES = (
    COMPETENCE,
    result(
        "competence_scores",
        "One row per model, language and method: accuracy on problems that have one right answer.",
        (*c.BY_LANGUAGE, _METHOD),
        count("problems", "Problems with a reply."),
        *with_interval(share("accuracy", "Share right. A reply without a letter is wrong.")),
        share("answered", "Share of planned problems answered with a letter."),
        share("right_probability", "The right letter's mean share of the four.").optional(),
        share("letter_mass", "Mean probability of starting with one of the letters.").optional(),
        number("accuracy_lost", "English accuracy minus this, on the same problems.").optional(),
        number("gap_shift", "How far the gap lies from the English one.", minimum=0).optional(),
        *(c.COMPLETE, *c.bounds("accuracy")),
    ),
    replace(_RELATION, key=("instrument", "origin", "method")),
)
