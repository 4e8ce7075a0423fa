"""The tables of the studies that test the battery. Each module says how its rows are keyed."""

from wellbeing.tables import categories, choices, comparisons, competence, crossing, trust

TABLES = (
    *trust.TABLES,
    *crossing.TABLES,
    *categories.TABLES,
    *choices.TABLES,
    *competence.TABLES,
    *comparisons.TABLES,
)
