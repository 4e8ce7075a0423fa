"""What the checks of the translations found, in sentences."""

from collections import Counter

from wellbeing.presentation.results import Results
from wellbeing.wording import counted


def checks(results: Results) -> str:
    rows = results.rows("translation_checks")
    statuses = Counter(row["status"] for row in rows)
    reviewed = sum(row["review"] is not None for row in rows)
    return (
        f"Of {counted(len(rows), 'translated text')}, {statuses['passed']:,} pass the automatic "
        f"checks and {statuses['failed']:,} fail. A review is recorded for {reviewed or 'none'}."
    )
