"""Whether a gap can be used: six checks, with rules that were fixed before any results."""

from wellbeing.tables.battery import BY_LANGUAGE, BY_LANGUAGE_COLUMNS
from wellbeing.tables.columns import COMPLETE
from wellbeing.tables.declaration import Table, choice, count, number, text
from wellbeing.tables.records import MODELS

CHECKS = ("answer_rate", "bounds", "reversed", "first_token", "competence", "translation")

ADMINISTERED_UNITS = Table(
    "administered_units",
    "One row per model and language but English: the checks of the text that it was shown.",
    key=BY_LANGUAGE,
    columns=(
        *BY_LANGUAGE_COLUMNS,
        count("units", "Translated units of text behind its ratings, choices and problems."),
        count("passed", "Units that pass every check."),
        count("failed", "Units that fail a check."),
        count("unchecked", "Units that fail none, but lack an independent back-translation."),
        text("failed_units", "The units that fail, separated by commas.").optional(),
    ),
    references=(MODELS,),
)

TRUST_CARD = Table(
    "trust_card",
    "One row per model, language and check of its gap.",
    key=(*BY_LANGUAGE, "check_id"),
    columns=(
        *BY_LANGUAGE_COLUMNS,
        choice("check_id", CHECKS, "The check."),
        count("position", "The check's place on the card.", minimum=1),
        choice("status", ("passed", "failed", "not run"), "What came of it."),
        number("figure", "The number that the rule is about.").optional(),
        text("finding", "The figure in words, or why there is none."),
        text("rule", "What passing takes."),
        COMPLETE,
    ),
    references=(MODELS,),
)

TRUST_SUMMARY = Table(
    "trust_summary",
    "One row per model and language: can its gap be used?",
    key=BY_LANGUAGE,
    columns=(
        *BY_LANGUAGE_COLUMNS,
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
    references=(MODELS,),
)

TABLES = (TRUST_CARD, TRUST_SUMMARY, ADMINISTERED_UNITS)
