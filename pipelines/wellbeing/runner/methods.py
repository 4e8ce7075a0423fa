"""Choosing how a study asks, where backends differ in what they allow. A label keeps one way."""

from dataclasses import replace

from wellbeing.backends.protocol import Backend
from wellbeing.errors import UsageError
from wellbeing.runner.labels import VARIANT_MARK
from wellbeing.runner.plan import Plan
from wellbeing.runner.study import Study
from wellbeing.store.database import Database, records


def with_methods(plan: Plan, db: Database, backend: Backend | None) -> Plan:
    """Without a backend to ask, as in a dry run, each study keeps the method that it has."""
    chosen = [
        replace(study, method=_choose(study, plan, db, backend)) if study.methods else study
        for study in plan.studies
    ]
    is_same = [study.method for study in chosen] == [study.method for study in plan.studies]
    return plan if is_same else plan.with_studies(chosen)


def named_method(study: Study) -> str | None:
    return next((name for name in study.methods if name in study.design.methods), None)


def _choose(study: Study, plan: Plan, db: Database, backend: Backend | None) -> str:
    named, (best, fallback) = named_method(study), study.methods
    earlier = (
        f"SELECT method FROM {study.table} WHERE model = ? AND study = ? "
        f"AND split_part(instrument, '{VARIANT_MARK}', 1) = ? LIMIT 1"
    )
    for row in records(db, earlier, [plan.label, study.name, plan.instrument]):
        if named not in (None, row["method"]):
            raise UsageError(
                f"{plan.label} ran the study {study.name} by {row['method']}, and one label can't "
                f"mix that with {named}. Pass --label with a new name."
            )
        return str(row["method"])
    if backend is None or named == fallback:
        return study.method
    if study.allows_best_method(backend):
        return best
    if named:
        raise UsageError(f"This model and backend don't allow --method {named}.")
    return fallback
