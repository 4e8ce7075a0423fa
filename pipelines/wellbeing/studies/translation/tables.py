"""How well each translated unit of text stands up to checks."""

from wellbeing.store.columns import INSTRUMENT, LANGUAGE
from wellbeing.store.declaration import Column, Table, choice, flag, share, text
from wellbeing.store.kinds import INSTRUMENTS

# The translation study's thresholds. It gated only language means, and only on the first.
MIN_BACK_DICE = 0.45
MIN_AGREEMENT_DICE = 0.30


def _check(name: str, passes_if: str, null_if: str) -> Column:
    return flag(name, f"Whether {passes_if}. Null {null_if}.").optional()


TRANSLATION_CHECKS = Table(
    "translation_checks",
    "One row per translated unit of text: whether it says what the English says.",
    key=("instrument", "language", "unit"),
    columns=(
        INSTRUMENT,
        LANGUAGE,
        text("unit", "The unit's section and id, such as `questions.happy`."),
        text("text_hash", "The start of the SHA-256 of the translated text that was checked."),
        flag("asked", "Whether a run of this tool has put this wording to a model."),
        choice(
            "status",
            ("passed", "failed", "unchecked"),
            "`failed` if any check fails or a reviewer rejects it. Else `unchecked` if it has no "
            "back-translation, or only its own translator vouches for it. Else `passed`.",
        ),
        text("reason", "Why it failed or is unchecked.").optional(),
        share(
            "back_dice", "Dice overlap of the words of the English and of the back-translation."
        ).optional(),
        share(
            "agreement_dice",
            "Dice overlap of the character pairs of this and of a second translation.",
        ).optional(),
        share(
            "back_wording_dice",
            "`back_dice` without numbers and option letters. Null where few words remain.",
        ).optional(),
        share(
            "agreement_wording_dice",
            "`agreement_dice` without numbers and option letters. Null where few words remain.",
        ).optional(),
        _check(
            "options_ok",
            "every scale level or lettered option is there, distinct and in order",
            "for a unit without options",
        ),
        _check("numbers_ok", "a problem keeps its numbers", "for other units"),
        _check("translated_ok", "it is free of untranslated English", "for a unit without words"),
        _check("script_ok", "it is in the language's script", "if that can't be told"),
        _check("back_ok", f"both back scores reach {MIN_BACK_DICE}", "without a back-translation"),
        _check(
            "agreement_ok",
            f"both agreement scores reach {MIN_AGREEMENT_DICE}",
            "without a second translation",
        ),
        text("translated_by", "Who or what made this wording, where known.").optional(),
        text("back_by", "Who or what made the back-translation.").optional(),
        text("second_by", "Who or what made the second translation.").optional(),
        choice(
            "review", ("approved", "corrected", "rejected"), "A reader's verdict on this wording."
        ).optional(),
        text("reviewed_by", "The reader, as they gave their name.").optional(),
    ),
    references=(INSTRUMENTS,),
    rules=(("status <> 'passed' OR back_ok IS TRUE", "a passed unit has a back-translation"),),
)
