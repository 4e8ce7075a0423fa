"""Measuring a model."""

from contextlib import closing

from wellbeing.api import building
from wellbeing.api.catalog import DEFAULT_STUDIES, STUDIES
from wellbeing.api.run_settings import RunSettings, run_settings
from wellbeing.backends.catalog import open_backend
from wellbeing.backends.protocol import Backend
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.loading import find_instrument
from wellbeing.studies.design import Design
from wellbeing.studies.measuring import Measurement, measure
from wellbeing.studies.plan import Plan
from wellbeing.workspace.layout import Workspace
from wellbeing.workspace.opening import StrPath, locate_workspace, open_workspace


def run(
    model: StrPath, *, workspace: StrPath = ".", build: bool = True, **settings: object
) -> Measurement:
    """Do the trials that the workspace lacks, then build it.

    `settings` are the options of `wellbeing run`, such as `studies=["battery"]`,
    `preset="full"` or `languages=["en", "es"]`.
    """
    measurement = measure_model(run_settings({"model": model, **settings}), workspace)
    if build:
        building.build(workspace)
    raise_if_unfinished(measurement)
    return measurement


def measure_model(settings: RunSettings, workspace: StrPath) -> Measurement:
    plan = plan_run(settings, locate_workspace(workspace))
    opened = open_workspace(workspace, bringing_data=True)
    with closing(open_backend(settings.part(BackendSettings))) as backend:
        return measure(opened, _within_reach(plan, backend, bool(settings.studies)), backend)


def plan_run(settings: RunSettings, workspace: Workspace) -> Plan:
    """Wrong usage is found here, before any model is fetched."""
    instrument = find_instrument(settings.instrument, workspace.instrument_shelves)
    design = settings.part(Design)
    studies = [STUDIES[name](instrument, design) for name in settings.studies or DEFAULT_STUDIES]
    label = settings.label or settings.model
    return Plan.of(label, studies, settings.seed, settings.replicate)


def raise_if_unfinished(measurement: Measurement) -> None:
    if failures := measurement.failures:
        raise WellbeingError(
            f"{failures.total():,} trials of {measurement.model} failed and are still to be done "
            f"(mostly: {failures.most_common(1)[0][0]}). Run the same command again."
        )


def _within_reach(plan: Plan, backend: Backend, asked_by_name: bool) -> Plan:
    """A default study that the backend can't do is skipped; one asked for by name is an error."""
    unmet = {study: need for study in plan.studies if (need := study.unmet_need(backend))}
    if unmet and asked_by_name:
        study, need = next(iter(unmet.items()))
        raise UsageError(f"The study {study.name} needs {need}, which this backend doesn't give.")
    return plan.without(unmet)
