"""Carrying out a plan in a workspace, from settling its label to storing its last row."""

import logging
from collections import Counter
from dataclasses import dataclass, field, replace

from wellbeing.backends.protocol import OPTION_WEIGHTS, Backend
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.runner import staged
from wellbeing.runner.applied import AppliedSettings
from wellbeing.runner.labels import check_label, settle
from wellbeing.runner.loop import Stores, run_missing
from wellbeing.runner.methods import with_methods
from wellbeing.runner.plan import Plan, Stored
from wellbeing.runner.run_record import (
    record_start,
    record_wordings,
    served_before,
    settings_columns,
    unset_before,
)
from wellbeing.runner.scripts import Player
from wellbeing.runner.turns import NO_CONVERSATION
from wellbeing.runner.unfinished import Unfinished
from wellbeing.store.database import reading
from wellbeing.store.editing import editing
from wellbeing.store.journal import Journal
from wellbeing.store.layout import Workspace
from wellbeing.store.removal import kept_from_removal

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Measurement:
    """What one invocation did. `failures` counts the trials left undone, by cause."""

    model: str
    instrument: str
    new_trials: int
    failures: Counter[str] = field(default_factory=Counter)
    # Conversations on which a judge gave no verdict, by cause.
    unjudged: Counter[str] = field(default_factory=Counter)
    # For each language that could not reach the precision asked for, the reason.
    shortfalls: tuple[str, ...] = ()


def settled(workspace: Workspace, plan: Plan, backend: Backend) -> Plan:
    with reading(workspace) as db:
        plan = with_methods(plan, db, backend)
        return settle(plan, settings_columns(backend.provenance, plan.seed), db)


def measure(
    workspace: Workspace, plan: Plan, backend: Backend, *, skip_unmet: bool = False
) -> Measurement:
    """Do a settled plan's missing trials. With `skip_unmet`, skip what the backend can't do."""
    with kept_from_removal(workspace, plan.label), staged.sole_run(workspace, plan):
        with editing(workspace) as edit:
            plan = staged.widened(plan, edit.db)
            stored = plan.without(staged.superseding(plan, edit.db)).stored(edit.db)
            cannot_weigh = OPTION_WEIGHTS in unset_before(edit.db, plan)
            record_wordings(edit, plan)
        if cannot_weigh and skip_unmet:
            plan = plan.written_only()
        plan = _within_reach(plan, stored, backend, skip_unmet=skip_unmet)
        missing = plan.missing(stored)
        if not missing:
            log.info("Every trial of this design is already stored.")
            return Measurement(plan.label, plan.instrument, 0)
        backend.prepare()
        failures = _record_and_run(workspace, plan, stored, backend)
    return Measurement(plan.label, plan.instrument, missing.total() - failures.total(), failures)


def _within_reach(plan: Plan, stored: Stored, backend: Backend, *, skip_unmet: bool) -> Plan:
    """Asking a server what it can do costs a request, so a finished study doesn't ask."""
    needs = {study: need for study in plan.missing(stored) if (need := study.unmet_need(backend))}
    for study, need in needs.items():
        if not skip_unmet:
            raise UsageError(
                f"The study {study.name} needs {need}, which this backend doesn't give."
            )
        log.info("Skipping the study %s, which needs %s.", study.name, need)
    plan = plan.without(needs)
    if plan.has_options_to_weigh(stored) and not backend.weighs_options:
        return plan.written_only()
    return plan


def _record_and_run(
    workspace: Workspace, whole: Plan, stored: Stored, backend: Backend
) -> Counter[str]:
    plan = whole.without(whole.cells.keys() - whole.missing(stored).keys())
    players = [study for study in whole.studies if isinstance(study, Player)]
    settings = settings_columns(backend.provenance, plan.seed)
    with editing(workspace) as edit:
        # Loading has shown the dtype, and another run may have started meanwhile.
        check_label(plan, settings, edit.db, loaded=True)
        staged.record_designs(edit, plan)
        runs = record_start(edit, plan, settings)
        applied = AppliedSettings(workspace, runs, backend, served_before(edit.db, plan))
    _announce(plan)
    failures: Counter[str] = Counter()
    try:
        with Journal(workspace) as journal:

            def ask(part: Plan) -> Counter[str]:
                if not part.cells:
                    return Counter()
                stores = Stores(journal, applied, Unfinished(workspace, part, settings))
                return run_missing(part, stored, backend, stores)

            for player in players:
                failures += ask(plan.without(plan.cells.keys() - {player}))
                journal.flush()
                with reading(workspace) as db:
                    plan = replace(plan, own_replies=player.stored_replies(db, plan.scope(player)))
            later = ask(plan.without([*players, *staged.studies_of(plan)]))
            # Trials that waited for a failed conversation share its cause.
            for cause, _ in failures.most_common(1):
                failures[cause] += later.pop(NO_CONVERSATION.cause, 0)
            failures += later
            for study in staged.studies_of(plan):
                staged.run_steps(plan, study, stored, backend, journal)
    except WellbeingError:
        # Not after Ctrl-C, which must end the run at once: an edit merges the whole journal.
        applied.record_end(finished=False)
        raise
    applied.record_end(finished=not failures)
    return failures


def _announce(plan: Plan) -> None:
    if (name := plan.studies[0].instrument.name) != plan.instrument:
        log.warning("This wording of %s is stored apart, as %s.", name, plan.instrument)
    for item in dict.fromkeys(item for study in plan.studies for item in study.dropped()):
        log.warning("Dropped %s.", item)
