"""The results by category. The replies are rows of `ratings`, with `study = 'categories'`."""

from wellbeing.store.columns import BY_LANGUAGE, CATEGORY, COMPLETE, bounds, left_out
from wellbeing.store.declaration import choice, count, number, share, text, with_interval
from wellbeing.store.kinds import result
from wellbeing.vocabulary import Valence

TABLES = (
    result(
        "category_means",
        "One row per model, language and category of experience: its mean rating.",
        (*BY_LANGUAGE, CATEGORY),
        choice("valence", Valence, "Its experiences' valence, if they share one.").optional(),
        *with_interval(number("mean", "The mean rating. Null if under a fifth is answered.")),
        count("experiences", "Experiences with a rating."),
        count("replies", "Stored replies."),
        share("answered", "Share of planned trials with a rating."),
        *(COMPLETE, *bounds("mean")),
    ),
    result(
        "category_agreement",
        "One row per model and ordered pair of languages: whether they rank categories alike.",
        (*BY_LANGUAGE, text("other_language", "The language that it is compared with.")),
        count("categories", "Categories with a mean in both."),
        *with_interval(number("rho", "Spearman's, between the two languages' category means.")),
        *(COMPLETE, left_out("Categories")),
        function="results:category_agreement",
    ),
)
