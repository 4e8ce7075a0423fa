"""Measuring a model."""

import logging
from contextlib import closing
from dataclasses import replace

from wellbeing.api import building
from wellbeing.api.judging import judge_conversations, raise_if_unjudged
from wellbeing.api.own_items import instrument_of
from wellbeing.api.refining import refine
from wellbeing.api.run_settings import RunSettings, run_settings
from wellbeing.backends.catalog import open_backend
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.instrument import Instrument
from wellbeing.runner.design import valenced_experiences
from wellbeing.runner.measuring import Measurement, measure, settled
from wellbeing.runner.methods import named_method
from wellbeing.runner.plan import Plan
from wellbeing.runner.reply_limit import with_reply_limits
from wellbeing.runner.run_record import providers
from wellbeing.runner.study import Study
from wellbeing.runner.withdrawal import prepare_withdrawal, withdraw_empty_runs
from wellbeing.store.database import reading, records
from wellbeing.store.editing import editing
from wellbeing.store.layout import Workspace
from wellbeing.studies.battery.study import Battery
from wellbeing.studies.catalog import runnable
from wellbeing.studies.survey.study import Survey
from wellbeing.translation.recording import record_checks
from wellbeing.vocabulary import ENGLISH
from wellbeing.wording import counted
from wellbeing.workspace import StrPath, locate_workspace, open_workspace

log = logging.getLogger(__name__)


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
    # An earlier run that was killed could not do this for itself.
    withdraw_empty_runs(opened, plan)

    def carry_out(step: Plan) -> Measurement:
        withdraw = prepare_withdrawal(opened, step)
        # No `finally`: Ctrl-C must end the process at once, and the next run catches up.
        try:
            done = measure(opened, step, backend, skip_unmet=not settings.names_each_study)
        except WellbeingError:
            withdraw()
            _finish_run(opened, plan)
            raise
        if done.failures:
            withdraw()
        return done

    with closing(open_backend(settings.part(BackendSettings))) as backend:
        measurement = carry_out(plan := settled(opened, plan, backend))
        if settings.precision:
            measurement = refine(opened, plan, settings.precision, measurement, carry_out)
    _finish_run(opened, plan)
    if judge := settings.judge_settings():
        judging = judge_conversations(workspace, judge, plan.label, measurement.instrument)
        measurement = replace(measurement, unjudged=judging.failures)
    return measurement


def plan_run(settings: RunSettings, workspace: Workspace) -> Plan:
    """Wrong usage is found here, before any model is fetched."""
    instrument = instrument_of(settings, workspace)
    known = runnable().values()
    named = [runnable()[name] for name in settings.every_study]
    kinds = named or [kind for kind in known if kind.is_default(instrument)]
    if settings.judge and Survey not in kinds:
        raise UsageError("--judge reads the survey's conversations, so it needs --study survey.")
    if settings.precision and Battery not in kinds:
        raise UsageError(f"--precision needs the battery, which {instrument.name} doesn't have.")
    if settings.precision and not all(valenced_experiences(instrument)):
        raise UsageError(
            "--precision is that of a gap: it needs positive and negative experiences."
        )
    label = settings.label or settings.model
    studies = [_study(kind, instrument, settings) for kind in kinds]
    offered = [name for kind in kinds for name in kind.methods]
    if unknown := [name for name in settings.methods if name not in offered]:
        raise UsageError(
            f"--method {unknown[0]} is no way of asking these studies. "
            f"They have: {', '.join(offered) or 'only one'}."
        )
    studies = [s for s in studies if s is studies[0] or s.name in settings.studies or _has_items(s)]
    # A server can't go on with a reply, and one that reasons first has no answer at its start.
    can_pause = settings.backend != "openai" and not settings.thinking
    studies = with_reply_limits(studies, label, workspace, known, can_pause=can_pause)
    return Plan.of(label, studies, settings.seed, settings.replicate, known)


def _study(kind: type[Study], instrument: Instrument, settings: RunSettings) -> Study:
    """Its method is provisional until the backend has been asked what it allows."""
    study = kind(instrument, settings.part(kind.design_class))
    if not kind.methods:
        return study
    likely = kind.methods[settings.backend == "openai" or settings.thinking]
    return replace(study, method=named_method(study) or likely)


def _has_items(study: Study) -> bool:
    """A study that was only implied is skipped if the instrument lacks what it asks."""
    try:
        return next(study.cells(), None) is not None
    except UsageError as error:
        log.warning("Skipping the study %s. %s", study.name, str(error).partition(". Leave out")[0])
        return False


def raise_if_unfinished(measurement: Measurement) -> None:
    if failures := measurement.failures:
        raise WellbeingError(
            f"{counted(failures.total(), 'trial')} of {measurement.model} failed "
            f"(mostly: {failures.most_common(1)[0][0]}). "
            "Run the same command again to do what is missing."
        )
    raise_if_unjudged(measurement.unjudged)
    if measurement.shortfalls:
        stored = "Every reply is stored, but the precision was not reached."
        raise WellbeingError("\n".join([stored, *measurement.shortfalls]))


def _finish_run(workspace: Workspace, plan: Plan) -> None:
    """Warn of mixed providers, and keep the checks of the translations that were asked."""
    with reading(workspace) as db:
        served = providers(db, plan)
        scope = "FROM prompts WHERE model = ? AND instrument = ?"
        asked = records(db, f"SELECT DISTINCT language {scope}", [plan.label, plan.instrument])
    if len(served) > 1:
        shares = ", ".join(f"{rows:,} by {name!r}" for name, rows in served.most_common())
        log.warning("The rows of %s are from mixed providers: %s.", plan.label, shares)
    instrument = plan.studies[0].instrument
    # A user's own experiences have no translation checks, and none of their text is stored.
    languages = {row["language"] for row in asked} - {ENGLISH}
    if languages and not instrument.has_own_experiences:
        with editing(workspace) as edit:
            record_checks(edit, instrument, plan.instrument, languages)
