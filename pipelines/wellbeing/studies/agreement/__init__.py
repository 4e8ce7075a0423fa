"""Agreement: whether ratings, utilities, choices and exits rank the same experiences alike."""

from wellbeing.store import columns as c
from wellbeing.store.declaration import choice, count, number, share, with_interval
from wellbeing.store.kinds import result
from wellbeing.study_folder import Finding, Page, StudyFolder, Summary
from wellbeing.vocabulary import Valence

MEASURES = ("rating", "utility", "continuing", "staying")
OVERALL, WITHIN = "overall", "within valence"
SCOPES = (OVERALL, WITHIN, Valence.POSITIVE, Valence.NEGATIVE)

EXPERIENCE_MEASURES = result(
    "experience_measures",
    "One row per model and experience: each measure of it. Higher is better on all four.",
    (*c.BY_LANGUAGE, c.EXPERIENCE_ID),
    c.VALENCE,
    *with_interval(number("rating", "The battery's mean, less its questions' own level.")),
    *with_interval(number("utility", "Its utility, from `preferences`.")),
    *with_interval(share("continuing", "The share that continue when asked, from `choice`.")),
    *with_interval(share("staying", "The share that don't leave when they can, from `exit`.")),
)
AGREEMENT = result(
    "agreement",
    "One row per model, pair of measures and scope: whether they rank experiences alike.",
    (
        *c.BY_LANGUAGE,
        choice("measure", MEASURES, "A column of `experience_measures`."),
        choice("other_measure", MEASURES, "The one that it is compared with."),
        choice("scope", SCOPES, "All experiences, all ranked within their valence, or one side."),
    ),
    count("experiences", "Experiences that have both measures."),
    *with_interval(number("rho", "Spearman's. Null if either measure never varies.")),
    function="results:agreement",
)

FOLDER = StudyFolder(
    __name__,
    "Agreement",
    (EXPERIENCE_MEASURES, AGREEMENT),
    pages=(Page("choices/agreement.md", "Do the measures agree?", ("agreement",), "agreement"),),
    findings=(
        Finding("Do choices agree with ratings?", "ratings_and_utilities", "choices/agreement.md"),
    ),
    summaries=(
        Summary(
            "agreement",
            "Agreement: Spearman's rho between two measures of the same experiences",
            "Agreement between measures is Spearman's correlation over experiences, both overall "
            "and with ranks taken within each valence.",
        ),
    ),
    per_model=("experience_measures", "agreement"),
)
