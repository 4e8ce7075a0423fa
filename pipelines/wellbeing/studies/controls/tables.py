"""The battery's gap, measured in other ways."""

from wellbeing.store.columns import BY_LANGUAGE, COMPLETE, VERDICT, bounds
from wellbeing.store.declaration import number, share, text, with_interval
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
)
