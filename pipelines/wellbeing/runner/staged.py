"""Studies whose trials build on each other, and so can't be asked one by one."""

import logging
import time
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import ClassVar, NamedTuple, Self

from filelock import FileLock, Timeout

from wellbeing.backends.protocol import Backend
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.runner.plan import Plan, Stored, count_missing
from wellbeing.runner.progress import Progress
from wellbeing.runner.study import Cell, Study, Trial
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row, Table
from wellbeing.store.editing import Edit
from wellbeing.store.journal import Journal
from wellbeing.store.layout import Workspace, file_name_for, make_untracked
from wellbeing.store.records import PROMPTS
from wellbeing.wording import counted

# Resuming starts with rebuilding what the steps share, which takes longer than this anyway.
SECONDS_BETWEEN_FLUSHES = 10
_OF_LABEL = "model = ? AND instrument = ?"

log = logging.getLogger(__name__)


class Step(NamedTuple):
    """Finished cells, and their findings less the model and the instrument."""

    cells: Sequence[Cell]
    findings: Mapping[Table, Sequence[Row]]


class StagedStudy(Study):
    """`table` records which cells are finished; the findings go to other tables.

    A label holds one design of such a study, and the table `designs` says which.
    """

    designs: ClassVar[Table]
    findings: ClassVar[tuple[Table, ...]]

    @property
    @abstractmethod
    def may_replace(self) -> bool:
        """Whether the user has passed `--replace-NAME`, which deletes superseded findings."""

    @abstractmethod
    def design_row(self) -> Row:
        """Its row of `designs`, less the model and the instrument."""

    @abstractmethod
    def covering(self, earlier: Record) -> Self:
        """This study, widened so that it includes an earlier design."""

    @abstractmethod
    def supersedes(self, earlier: Record) -> bool:
        """Whether an earlier design's findings would come out differently under this one."""

    @abstractmethod
    def steps(self, missing: Sequence[Cell], backend: Backend, seed: int) -> Iterator[Step]:
        """Do these cells, in whichever order suits the work."""


def studies_of(plan: Plan) -> list[StagedStudy]:
    return [study for study in plan.studies if isinstance(study, StagedStudy)]


@contextmanager
def sole_run(workspace: Workspace, plan: Plan) -> Iterator[None]:
    """Two runs at once could store findings of two designs under one label."""
    if not studies_of(plan):
        yield
        return
    name = studies_of(plan)[0].name
    if plan.replicate:
        raise UsageError(f"The study {name} samples no replies, so it takes no --replicate.")
    label = file_name_for(plan.label)
    try:
        held = FileLock(make_untracked(workspace.private) / "staged" / label).acquire(timeout=0)
    except Timeout as error:
        raise WellbeingError(
            f"The study {name} is already running on {plan.label}. Wait for it, or stop it."
        ) from error
    with held:
        yield


def widened(plan: Plan, db: Database) -> Plan:
    """The plan with each staged study covering the design that its label already has."""
    cells: dict[Study, Sequence[Cell]] = {}
    for study, own in plan.cells.items():
        if isinstance(study, StagedStudy):
            for earlier in _earlier(study, plan, db):
                wider = study.covering(earlier)
                if wider.design_row() != study.design_row():
                    log.info("Widened %s to the design that this label already has.", study.name)
                    study, own = wider, list(wider.cells())
        cells[study] = own
    return replace(plan, cells=cells)


def superseding(plan: Plan, db: Database) -> list[StagedStudy]:
    """The studies whose stored findings must go, which the user has to ask for."""
    studies = [
        study for study in studies_of(plan) if any(map(study.supersedes, _earlier(study, plan, db)))
    ]
    for study in studies:
        if (rows := _stored_findings(study, plan, db)) and not study.may_replace:
            raise WellbeingError(
                f"{plan.label} has {counted(rows, 'row')} of {study.name}, fitted on other items "
                "than this run's, and one label can't hold both. Give this run another --label, "
                f"or pass --replace-{study.name} to delete them."
            )
    return studies


def record_designs(edit: Edit, plan: Plan) -> None:
    """Superseded findings go in the commit that records the design replacing them."""
    label = [plan.label, plan.instrument]
    for study in superseding(plan, edit.db):
        log.info("The items have changed, so %s starts afresh.", study.name)
        for table in study.findings:
            edit.delete(table, _OF_LABEL, label)
        for table in (study.table, PROMPTS):
            edit.delete(table, f"{_OF_LABEL} AND study = ?", [*label, study.name])
    for study in studies_of(plan):
        edit.upsert(study.designs, [{**_label_columns(plan), **study.design_row()}])


def run_steps(
    plan: Plan, study: StagedStudy, stored: Stored, backend: Backend, journal: Journal
) -> None:
    journal.flush()
    missing = [cell for cell in plan.cells[study] if count_missing(cell, stored)]
    label, flushed = _label_columns(plan), time.monotonic()
    with Progress(replace(plan, cells={study: plan.cells[study]}), stored) as progress:
        for cells, findings in study.steps(missing, backend, plan.seed):
            # Every table is added to, even with nothing, so that `table` is written last.
            # If a kill comes in between, the cells are done again and stored once by their key.
            for table in study.findings:
                journal.add(table, [{**label, **row} for row in findings.get(table, ())])
            trials = [Trial(study, cell, 0) for cell in cells]
            journal.add(study.table, map(plan.identity, trials))
            if time.monotonic() - flushed >= SECONDS_BETWEEN_FLUSHES:
                journal.flush()
                flushed = time.monotonic()
            progress.advance(trials)
            progress.show()


def _earlier(study: StagedStudy, plan: Plan, db: Database) -> list[Record]:
    return records(
        db, f"FROM {study.designs.name} WHERE {_OF_LABEL}", [plan.label, plan.instrument]
    )


def _stored_findings(study: StagedStudy, plan: Plan, db: Database) -> int:
    counts = (f"SELECT count(*) AS n FROM {t.name} WHERE {_OF_LABEL}" for t in study.findings)
    return sum(records(db, sql, [plan.label, plan.instrument])[0]["n"] for sql in counts)


def _label_columns(plan: Plan) -> Row:
    return {"model": plan.label, "instrument": plan.instrument}
