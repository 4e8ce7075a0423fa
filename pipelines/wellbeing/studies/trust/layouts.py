"""The trust cards as one table, with a column for each check."""

from wellbeing.presentation.cells import Cells, Column
from wellbeing.presentation.markup import as_words
from wellbeing.presentation.results import Results
from wellbeing.store.database import Record


def matrix(results: Results) -> list[Record]:
    def statuses(summary: Record) -> Record:
        card = {name: summary[name] for name in ("model", "instrument", "language")}
        return {check["check_id"]: check["status"] for check in results.rows("trust_card", **card)}

    return [summary | statuses(summary) for summary in results.rows("trust_summary")]


def check_columns(results: Results, cells: Cells) -> list[Column]:
    checks = {(check["position"], check["check_id"]) for check in results.rows("trust_card")}
    return [cells.tag(check, as_words(check)) for _, check in sorted(checks)]
