"""What a run sets out to do, and which of its trials are still missing."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from wellbeing.errors import UsageError
from wellbeing.runner.scripts import OwnReplies, with_player
from wellbeing.runner.study import Cell, Study, Trial
from wellbeing.store.database import Database
from wellbeing.store.declaration import Row
from wellbeing.store.sql import quoted

# Which samples of a cell are stored, one bit each, so that a million rows take little memory.
Stored = Mapping[Cell, int]
GOLDEN_RATIO = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Plan:
    """`instrument` is the name that rows are stored under. `known` is every study there is."""

    label: str
    instrument: str
    cells: Mapping[Study, Sequence[Cell]]
    seed: int
    replicate: int
    known: Sequence[type[Study]]
    own_replies: OwnReplies = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        label: str,
        studies: Sequence[Study],
        seed: int = 0,
        replicate: int = 0,
        known: Iterable[type[Study]] = (),
    ) -> Self:
        known = tuple(known)
        cells = with_player({study: list(study.cells()) for study in studies}, known)
        for study in cells:
            if not cells[study]:
                raise UsageError(
                    f"The instrument {study.instrument.name} has no items for the study "
                    f"{study.name} in all the languages asked for."
                )
        return cls(label, studies[0].instrument.name, cells, seed, replicate, known)

    @property
    def studies(self) -> list[Study]:
        return list(self.cells)

    def without(self, studies: Container[Study]) -> Self:
        return replace(
            self, cells={s: cells for s, cells in self.cells.items() if s not in studies}
        )

    def with_studies(self, studies: Iterable[Study]) -> Self:
        cells = {study: list(study.cells()) for study in studies}
        return replace(self, cells=with_player(cells, self.known))

    def in_languages(self, codes: Container[str]) -> Self:
        return self._only(lambda cell: cell.key["language"] in codes)

    def missing(self, stored: Stored) -> Counter[Study]:
        """How many trials each unfinished study lacks."""
        counts = {
            s: sum(count_missing(c, stored) for c in cells) for s, cells in self.cells.items()
        }
        return +Counter(counts)

    def has_options_to_weigh(self, stored: Stored) -> bool:
        cells = (cell for cells in self.cells.values() for cell in cells)
        return any(cell.prompts[0].options and count_missing(cell, stored) for cell in cells)

    def written_only(self) -> Self:
        """Without the cells that need token probabilities."""
        return self._only(lambda cell: not cell.prompts[0].options)

    def _only(self, wanted: Callable[[Cell], bool]) -> Self:
        kept = {study: list(filter(wanted, cells)) for study, cells in self.cells.items()}
        return replace(self, cells={study: cells for study, cells in kept.items() if cells})

    def scope(self, study: Study) -> Row:
        """The columns that all of a study's rows share in this run."""
        return {
            "model": self.label,
            "instrument": self.instrument,
            "study": study.name,
            "replicate": self.replicate,
        }

    def identity(self, trial: Trial) -> Row:
        return {**self.scope(trial.study), **trial.cell.key, "sample_idx": trial.sample}

    def request_seed(self, trial: Trial, request: int) -> int:
        """The same however trials are batched, sharded or resumed."""
        identity = json.dumps([self.seed, *self.identity(trial).values(), request])
        return int.from_bytes(hashlib.sha256(identity.encode()).digest()[:8]) >> 1

    def quantile(self, trial: Trial) -> float | None:
        """Where in its prompt's distribution a trial's reply is drawn, if it has only one turn.

        The first sample's place is uniform, so every reply is an exact sample. Steps of the golden
        ratio keep any number of further samples evenly spread, so their mean is steadier.
        """
        if trial.cell.later_turns:
            return None
        if trial.cell not in self._starts:
            self._starts[trial.cell] = self.request_seed(trial._replace(sample=0), -1) / 2**63
        return (self._starts[trial.cell] + trial.sample * GOLDEN_RATIO) % 1

    @cached_property
    def _starts(self) -> dict[Cell, float]:
        return {}

    def stored(self, db: Database) -> Stored:
        return {
            cell: samples for study in self.studies for cell, samples in self._stored(db, study)
        }

    def _stored(self, db: Database, study: Study) -> Iterator[tuple[Cell, int]]:
        cells = {tuple(cell.key.values()): cell for cell in self.cells[study]}
        scope = self.scope(study)
        sample = "sample_idx" if "sample_idx" in study.table.key else "0"
        found = db.execute(
            f"SELECT {quoted(self.cells[study][0].key)}, list(DISTINCT {sample}) "
            f"FROM {study.table.name} WHERE {' AND '.join(f'{name} = ?' for name in scope)} "
            "GROUP BY ALL",
            list(scope.values()),
        )
        for *key, samples in iter(found.fetchone, None):
            if cell := cells.get(tuple(key)):
                yield cell, sum(1 << sample for sample in samples if sample < cell.samples)


def missing_samples(cell: Cell, stored: Stored) -> list[int]:
    done = stored.get(cell, 0)
    return [sample for sample in range(cell.samples) if not done >> sample & 1]


def count_missing(cell: Cell, stored: Stored) -> int:
    return cell.samples - stored.get(cell, 0).bit_count()
