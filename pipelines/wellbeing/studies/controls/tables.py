"""The battery's gap, measured in other ways."""

from wellbeing.store.columns import BY_LANGUAGE, COMPLETE, STATUSES, STUDY, VERDICT, bounds
from wellbeing.store.declaration import choice, count, number, share, text, with_interval
from wellbeing.store.kinds import result
from wellbeing.studies.battery.tables import PROMPTS_COMPARED

TABLES = (
    result(
        "gap_agreement",
        "One row per model, language and second way of measuring the gap: how far it lies from the "
        "battery's, on the experiences and questions that both asked.",
        (*BY_LANGUAGE, text("measure", "The second way: `reversed` or `first_token`.")),
        number("gap", "The gap measured the second way."),
        number("standard_gap", "The battery's gap."),
        *with_interval(number("difference", "`gap` minus `standard_gap`.")),
        *(COMPLETE, PROMPTS_COMPARED, *bounds("difference"), VERDICT),
        number("level_shift", "The mean rating the second way, minus the battery's.").optional(),
    ),
    result(
        "reversed_gaps",
        "One row per model and language: the gap on the flipped scale, turned back.",
        BY_LANGUAGE,
        *with_interval(number("gap", "The gap, once each rating is turned back.")),
        number("standard_gap", "The battery's gap, on the prompts that both asked.").optional(),
        number(
            "digit_bias",
            "The mean number written on both scales, minus the scale's middle. It is 0 if the "
            "model follows the anchors, and above 0 if it favours high numbers.",
        ).optional(),
        share("answered", "Share of planned trials with a rating."),
        *(COMPLETE, *bounds("gap"), VERDICT),
    ),
    result(
        "control_ratios",
        "One row per model, language, control and arm: its effect, its baseline and their ratio.",
        (*BY_LANGUAGE, STUDY, text("arm", "For `reworded`, what was changed. Otherwise `all`.")),
        count("prompts", "Prompts compared. For `tone`, matched sets of four."),
        *with_interval(
            number(
                "effect",
                "The gap under the control. For `led`, the rating when led up minus that when led "
                "down. For `tone`, the rating for cheerful minus that for gloomy wording.",
            )
        ),
        *with_interval(number("baseline", "The battery's gap. For `tone`, good minus bad news.")),
        *with_interval(number("ratio", "Null if the baseline can't be told from zero.")),
        choice("status", STATUSES, "Whether the interval and the bounds meet the control's rule."),
        text("reason", "Why it is undecided.").optional(),
        COMPLETE,
        function="results:control_ratios",
    ),
)
