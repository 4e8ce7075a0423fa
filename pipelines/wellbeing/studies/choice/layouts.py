"""The choice study's results, rearranged for its page."""

from wellbeing.presentation.results import Results
from wellbeing.store.database import Record
from wellbeing.studies.battery.layouts import measured_only


def gaps_with_counts(results: Results) -> list[Record]:
    """A share of three replies looks like one of three hundred, so each gap has its counts."""

    def valid(gap: Record, valence: str) -> int | None:
        whose = {name: gap[name] for name in ("model", "instrument", "language")}
        count: int | None = results.one("choice_rates", valence=valence, **whose)["valid"]
        return count

    return [
        gap | {f"{side}_valid": valid(gap, side) for side in ("positive", "negative")}
        for gap in measured_only(results.rows("choice_gaps"))
    ]
