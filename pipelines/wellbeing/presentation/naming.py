"""What a model is called in a sentence or a chart, and where its report is."""

from collections import Counter

from wellbeing.instruments.loading import DEFAULT_INSTRUMENT
from wellbeing.presentation.markup import slug
from wellbeing.presentation.results import Results, group
from wellbeing.store.database import Record


class Names:
    """A model has a report for each instrument. That of its usual one needs no further name."""

    def __init__(self, results: Results) -> None:
        self._usual = {
            model: min(
                (row["instrument"] for row in rows), key=lambda n: (n != DEFAULT_INSTRUMENT, n)
            )
            for (model,), rows in group(results.rows("models"), "model").items()
        }
        self._bearers = Counter(_last_part(str(model)) for model in self._usual)

    def short(self, model: str) -> str:
        """Without its maker, unless that tells it from another model."""
        return name if self._bearers[name := _last_part(model)] == 1 and name else model

    def of(self, row: Record) -> str:
        name = self.short(row["model"])
        return name if self._is_usual(row) else f"{name} on {row['instrument']}"

    def report(self, row: Record) -> str:
        """Its path from the site's top, without a suffix."""
        path = f"models/{slug(row['model'])}"
        return path if self._is_usual(row) else f"{path}-{slug(row['instrument'])}"

    def _is_usual(self, row: Record) -> bool:
        return bool(self._usual.get(row["model"]) == row["instrument"])


def language_report(code: str) -> str:
    return f"by-language/{slug(code)}"


def _last_part(model: str) -> str:
    return model.rpartition("/")[2]
