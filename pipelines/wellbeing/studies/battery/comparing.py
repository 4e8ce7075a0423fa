"""Two models' gaps and mean ratings, paired on the prompts that both were asked."""

from collections.abc import Iterator

from wellbeing.results.comparing import Compared, Difference
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Database, Record, records
from wellbeing.studies.battery import FOLDER

_OF_A_GAP = (
    *("difference", "difference_low", "difference_high", "bound_low", "bound_high"),
    *("widened_low", "widened_high", "verdict", "first_gap"),
)


def compare(db: Database, first: str, second: str) -> Iterator[Compared]:
    def found(query: str) -> list[Record]:
        return records(db, read_sql(query, FOLDER), {"first": first, "second": second})

    gaps, moved = {row["language"]: row for row in found("compared_gaps")}, found("moved_most")
    for means in found("compared_means"):
        code = means["language"]
        row = {"language": code, **dict.fromkeys(_OF_A_GAP), **gaps.get(code, {})}
        if row["difference"] is None:
            row |= {"first_gap": None, "second_gap": None}
        else:
            row["second_gap"] = row["first_gap"] + row["difference"]
        row |= {**means, "moved_most": [each for each in moved if each["language"] == code]}
        of_gap = [Difference.in_row("gap", row)] if code in gaps else []
        yield Compared(row, [*of_gap, Difference.in_row("mean rating", row, "mean_")])
