"""Whether a gap can be used: checks whose rules were fixed before any results."""

from wellbeing.store.columns import BY_LANGUAGE, COMPLETE, STATUSES
from wellbeing.store.declaration import choice, count, flag, number, text, with_interval
from wellbeing.store.kinds import result
from wellbeing.study_folder import View

CHECKS = (
    *("answer_rate", "bounds", "size", "reversed", "bystander", "tone", "reworded", "led"),
    *("first_token", "competence", "translation"),
)
_FIGURE, *_ENDS = with_interval(number("figure", "The number that the rule is about."))

TABLES = (
    View("administered_units", "One row per model and translation: the checks of its text."),
    View("answer_rates", "One row per gap and side: the share rated, with its interval."),
    result(
        "trust_card",
        "One row per model, language and check of its gap.",
        (*BY_LANGUAGE, choice("check_id", CHECKS, "The check.")),
        count("position", "The check's place on the card.", minimum=1),
        choice("status", (*STATUSES, "not run"), "What its interval allows."),
        _FIGURE,
        text("finding", "The figure in words, or why there is none."),
        text("rule", "What passing takes."),
        *(COMPLETE, *_ENDS),
        flag(
            "required", "False if it can't be made or doesn't apply, and so blocks nothing."
        ).optional(),
    ),
    result(
        "trust_summary",
        "One row per model and language: can its gap be used?",
        BY_LANGUAGE,
        choice(
            "usable",
            ("yes", "no", "unproven"),
            "`no` if a check failed. `yes` if every required one passed, on finished runs and on "
            "more than one question. Otherwise `unproven`.",
        ),
        count("passed", "Checks passed."),
        count("failed", "Checks failed."),
        count("not_run", "Required checks that were not run."),
        COMPLETE,
        count("undecided", "Checks whose interval allows both a pass and a failure.").optional(),
        text("sentence", "The card in plain words.").optional(),
    ),
)
