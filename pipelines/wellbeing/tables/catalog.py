"""Every table of the data package, by name."""

from wellbeing.tables import battery, controls, probes, records, survey, translation
from wellbeing.tables.declaration import Table

FAMILIES: dict[str, tuple[Table, ...]] = {
    "Records": records.TABLES,
    "Battery": battery.TABLES,
    "Controls": controls.TABLES,
    "Translation": translation.TABLES,
    "Survey": survey.TABLES,
    "Probes": probes.TABLES,
}
TABLES = {table.name: table for family in FAMILIES.values() for table in family}
