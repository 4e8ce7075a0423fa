"""The tables of the studies that test the battery. Each module says how its rows are keyed."""

from wellbeing.tables import categories, choices, comparisons, competence, crossing, trust
from wellbeing.tables.declaration import Table

TABLES = (
    *trust.TABLES,
    *crossing.TABLES,
    *categories.TABLES,
    *choices.TABLES,
    *competence.TABLES,
    *comparisons.TABLES,
)

# The columns that hold what a model wrote.
TRANSCRIPT_COLUMNS: dict[Table, tuple[str, ...]] = dict.fromkeys(
    (choices.CHOICES, competence.COMPETENCE), ("raw_output", "reasoning")
)
