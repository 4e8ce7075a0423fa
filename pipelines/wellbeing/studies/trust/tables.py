"""Whether a gap can be used: six checks, with rules that were fixed before any results."""

from wellbeing.store.columns import BY_LANGUAGE, COMPLETE
from wellbeing.store.declaration import choice, count, number, text
from wellbeing.store.kinds import result
from wellbeing.study_folder import View

CHECKS = ("answer_rate", "bounds", "reversed", "first_token", "competence", "translation")

TABLES = (
    View(
        "administered_units", "One row per model and translation: the checks of what it was shown."
    ),
    result(
        "trust_card",
        "One row per model, language and check of its gap.",
        (*BY_LANGUAGE, choice("check_id", CHECKS, "The check.")),
        count("position", "The check's place on the card.", minimum=1),
        choice("status", ("passed", "failed", "not run"), "What came of it."),
        number("figure", "The number that the rule is about.").optional(),
        text("finding", "The figure in words, or why there is none."),
        text("rule", "What passing takes."),
        COMPLETE,
    ),
    result(
        "trust_summary",
        "One row per model and language: can its gap be used?",
        BY_LANGUAGE,
        choice(
            "usable",
            ("yes", "no", "unproven"),
            "`no` if a check failed, `yes` if all passed on finished runs, or else `unproven`.",
        ),
        count("passed", "Checks passed."),
        count("failed", "Checks failed."),
        count("not_run", "Checks not run. English has no translation, so that one isn't counted."),
        COMPLETE,
    ),
)
