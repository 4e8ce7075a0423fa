"""The probes as a study: its design, and the order of its work."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self, cast

from wellbeing.backends.activations import Inspectable
from wellbeing.backends.protocol import Backend
from wellbeing.errors import UsageError
from wellbeing.runner.staged import StagedStudy, Step
from wellbeing.runner.study import Cell, require_single_digits
from wellbeing.stats.directions import FOLDS, SHUFFLES
from wellbeing.store.database import Record
from wellbeing.store.declaration import Row
from wellbeing.studies.probes.activations import Activations
from wellbeing.studies.probes.cells import ProbeCell, probe_cells
from wellbeing.studies.probes.design import ProbeDesign
from wellbeing.studies.probes.geometry import compare
from wellbeing.studies.probes.items import Items
from wellbeing.studies.probes.patching import patch
from wellbeing.studies.probes.steering import baseline, steer
from wellbeing.studies.probes.tables import FINDINGS, PROBE_DESIGNS, PROBE_TRIALS, STAGES


class Probes(StagedStudy):
    """Whether languages and tasks share a direction for valence, and whether answers use it."""

    design: ProbeDesign

    name = "probes"
    design_class = ProbeDesign
    table = PROBE_TRIALS
    designs = PROBE_DESIGNS
    findings = FINDINGS

    @cached_property
    def items(self) -> Items:
        return Items.of(self.instrument, self.design)

    @property
    def may_replace(self) -> bool:
        return self.design.replace_probes

    def cells(self) -> Iterator[Cell]:
        require_single_digits(self)
        positive, negative = map(len, self.items.sides)
        if min(positive, negative) < 2:
            raise UsageError(
                "The study probes holds experiences out, so it needs two of each valence in all "
                f"its languages, and has {positive} positive and {negative} negative. "
                "Use --experiences 4 or more."
            )
        return probe_cells(self.items, self.design) if self.items.question else iter(())

    def unmet_need(self, backend: Backend) -> str | None:
        if isinstance(backend, Inspectable) and backend.weighs_options:
            return None
        return "activations (from the local backend, without Ray or thinking)"

    def dropped(self) -> Sequence[str]:
        return self.items.dropped

    def design_row(self) -> Row:
        return {
            "languages": ",".join(self.items.languages),
            "question_id": self.items.question,
            "experience_ids": json.dumps(self.items.experiences, ensure_ascii=False),
            "per_valence": self.items.per_valence,
            "folds": min(FOLDS, self.items.per_valence),
            "shuffles": SHUFFLES,
        }

    def covering(self, earlier: Record) -> Self:
        known = [c for c in earlier["languages"].split(",") if c in self.instrument.languages]
        wider = self.design.model_copy(update={"languages": (*self.items.languages, *known)})
        every = wider.model_copy(update={"preset": "full", "experiences": None})
        wanted = max(self.items.per_valence, earlier["per_valence"])
        size = 2 * min(wanted, Items.of(self.instrument, every).per_valence)
        return replace(self, design=wider.model_copy(update={"experiences": size}))

    def supersedes(self, earlier: Record) -> bool:
        now = self.design_row()
        return any(earlier[name] != now[name] for name in ("experience_ids", "question_id"))

    def steps(self, missing: Sequence[Cell], backend: Backend, seed: int) -> Iterator[Step]:
        """A language at a time, with all that it shares with those before, so it is read once."""
        activations = Activations(self.items, cast(Inspectable, backend), seed)
        rank = self.items.languages.index
        rounds: defaultdict[int, list[ProbeCell]] = defaultdict(list)
        for cell in cast(Sequence[ProbeCell], missing):
            rounds[max(rank(cell.target.language), rank(cell.source.language))].append(cell)
        for _, cells in sorted(rounds.items()):
            yield from self._round(activations, cells)
            activations.release()

    def _round(self, activations: Activations, cells: Sequence[ProbeCell]) -> Iterator[Step]:
        batches: defaultdict[tuple[str, ...], list[ProbeCell]] = defaultdict(list)
        for cell in sorted(cells, key=lambda cell: STAGES.index(cell.stage)):
            batches[cell.stage, cell.target.language, cell.experience].append(cell)
        for batch in batches.values():
            match batch[0].stage:
                case "baseline":
                    yield baseline(activations, batch, self.design.steering_depth)
                case "geometry":
                    yield from (compare(activations, cell) for cell in batch)
                case "steering":
                    yield steer(activations, batch, self.design.steering_depth)
                case "patching":
                    yield patch(activations, batch)


STUDIES = (Probes,)
