"""The trust cards as one table, with a column for each check."""

from wellbeing.presentation.cells import Cells, Column
from wellbeing.presentation.markup import as_words
from wellbeing.presentation.results import Results
from wellbeing.store.database import Record


def status(check: Record) -> str:
    """A check that no further run could make is not one that is still to be run."""
    return str(check["status"]) if check["required"] else "not possible"


def matrix(results: Results) -> list[Record]:
    def statuses(summary: Record) -> Record:
        card = {name: summary[name] for name in ("model", "instrument", "language")}
        return {check["check_id"]: status(check) for check in results.rows("trust_card", **card)}

    return [summary | statuses(summary) for summary in results.rows("trust_summary")]


def check_columns(results: Results, cells: Cells) -> list[Column]:
    checks = {(row["position"], row["check_id"], row["rule"]) for row in results.rows("trust_card")}
    return [cells.tag(name, as_words(name)).meaning(rule) for _, name, rule in sorted(checks)]
