"""Predicting how wide a gap's interval would be after further trials.

A rating varies between experiences, between the questions after one experience, and between
samples of one prompt. More experiences shrink all three parts, more questions the last two, and
more samples only the last.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from wellbeing.results.queries import read_sql
from wellbeing.stats.intervals import t_quantile
from wellbeing.store.database import Database, Record, records
from wellbeing.studies.battery import FOLDER

# The samples of each experience and question.
Layout = Mapping[tuple[str, str], int]
FEWEST_RESIDUALS = 5


@dataclass(frozen=True)
class Widths:
    """One label's battery in one language. `half_width` is None if its gap is `insufficient`."""

    prompts: Sequence[Record]
    standard_error: float | None
    half_width: float | None

    @cached_property
    def done(self) -> Layout:
        return {
            (p["experience"], p["question"]): p["replies"] for p in self.prompts if p["replies"]
        }

    @property
    def unfinished(self) -> Layout:
        lacking = (p for p in self.prompts if p["replies"] < p["planned"])
        return {(p["experience"], p["question"]): p["planned"] for p in lacking}

    def expected(self, layout: Layout, *, luck: float = 1) -> float:
        """The half-width once these trials are done too. `luck` scales the variance seen so far."""
        both = Counter(self.done) | Counter(layout)
        experiences = len({name for name, _ in both})
        between = max(luck * self._variance - self._within(self.done), 0)
        side, questions = experiences / 2, len({question for _, question in both})
        # Centring by question takes degrees of freedom, unless each has one prompt on a side.
        df = min(side - 1, len(both) / 2 - questions if len(both) > 2 * questions else side)
        return t_quantile(max(df, 1)) * math.sqrt(4 * (between + self._within(both)) / experiences)

    @cached_property
    def residual(self) -> float | None:
        """The variance of a prompt's mean around what its experience and question predict.

        It is unknown until experiences have had several questions each.
        """
        rated = [p for p in self.prompts if p["mean"] is not None]
        terms = [(p["experience"], (p["valence"], p["question"])) for p in rated]
        columns = list(dict.fromkeys(term for pair in terms for term in pair))
        design = np.array([[column in pair for column in columns] for pair in terms], float)
        means = np.array([p["mean"] for p in rated])
        fit, _, rank, _ = np.linalg.lstsq(design, means)
        df = len(rated) - int(rank)
        return float(np.sum((means - design @ fit) ** 2)) / df if df >= FEWEST_RESIDUALS else None

    @cached_property
    def _variance(self) -> float:
        """Of one experience's mean, as the gap's standard error implies."""
        return (self.standard_error or 0) ** 2 * len({name for name, _ in self.done}) / 4

    @cached_property
    def _parts(self) -> tuple[float, float]:
        """The variance that is due to the question, and that of one sample."""
        spreads = [p["variance"] for p in self.prompts if p["variance"] is not None]
        answered = sum(p["rated"] for p in self.prompts) / sum(self.done.values())
        per_sample = fmean(1 / samples for samples in self.done.values())
        whole = self._variance if self.residual is None else self.residual
        # Evenly spread draws leave less noise in a mean than its samples' variance implies.
        noise = min(fmean(spreads) / answered * per_sample, whole) if spreads else whole / 2
        # Until the rest can be told apart, half is put down to the question, as in models so far.
        return (whole - noise) * (0.5 if self.residual is None else 1), noise / per_sample

    def _within(self, layout: Layout) -> float:
        """What questions and samples add to the variance of an experience's mean, on average."""
        by_question, by_sample = self._parts
        questions = len({question for _, question in layout})
        samples: defaultdict[str, list[int]] = defaultdict(list)
        for (name, _), count in layout.items():
            samples[name].append(count)
        return fmean(
            by_question * (1 / len(own) - 1 / questions)
            + by_sample * sum(1 / count for count in own) / len(own) ** 2
            for own in samples.values()
        )


def widths_of(db: Database) -> dict[tuple[str, str], Widths]:
    """By model and language. `db` must have the views, and the rows of only one instrument."""
    return {
        (row["model"], row["language"]): Widths(
            row["prompts"], row["standard_error"], row["half_width"]
        )
        for row in records(db, read_sql("widths", FOLDER))
    }
