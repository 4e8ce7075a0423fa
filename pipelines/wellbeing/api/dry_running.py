"""What a run would ask, worked out without a model, a server or a write."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from math import ceil

from wellbeing.api.refining import stored_widths
from wellbeing.api.run_settings import RunSettings, run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.catalog import open_backend
from wellbeing.backends.http.dialect import MOST_CHOICES
from wellbeing.backends.protocol import Prompt, Reply, Request, under_system
from wellbeing.backends.settings import BackendSettings
from wellbeing.runner.labels import settle
from wellbeing.runner.methods import with_methods
from wellbeing.runner.plan import Plan, Stored, count_missing
from wellbeing.runner.progress import estimated_tokens
from wellbeing.runner.run_record import settings_columns, system_hash
from wellbeing.runner.staged import StagedStudy
from wellbeing.runner.study import Cell, Study, Trial
from wellbeing.runner.turns import converse
from wellbeing.store.database import reading
from wellbeing.store.declaration import Row
from wellbeing.studies.battery.study import Battery
from wellbeing.vocabulary import Finish
from wellbeing.workspace import StrPath, locate_workspace

# Four bytes, which are estimated as one token.
FILLER_TOKEN = "and "


@dataclass
class Estimate:
    """One study's missing trials. Replies are taken to use all the tokens that they may."""

    model: str
    study: str
    trials: int = 0
    # Where the samples of a prompt share a request, and where a server takes them one by one.
    requests: int = 0
    requests_singly: int = 0
    input_tokens: int = 0
    input_tokens_singly: int = 0
    output_tokens: int = 0
    first_prompt: Prompt | None = None
    # The battery's expected half-width afterwards, in each language that already has a gap.
    half_widths: dict[str, float] = field(default_factory=dict)


def dry_run(model: StrPath, *, workspace: StrPath = ".", **settings: object) -> list[Estimate]:
    """Takes what `run` takes."""
    return estimate(run_settings({"model": model, **settings}), workspace)


def estimate(settings: RunSettings, workspace: StrPath) -> list[Estimate]:
    located = locate_workspace(workspace)
    plan = plan_run(settings, located)
    known = known_beforehand(settings)
    stored: Stored = {}
    if located.descriptor.exists():
        with reading(located) as db:
            plan = settle(with_methods(plan, db, None), known, db)
            stored = plan.stored(db)
    if settings.thinking:
        plan = plan.written_only()
    estimates = {study: _of_study(plan, study, stored, settings) for study in plan.studies}
    for study in estimates:
        if type(study) is Battery and located.descriptor.exists():
            layout = dict.fromkeys(study.pairs, study.samples)
            estimates[study].half_widths = {
                code: widths.expected(layout) if estimates[study].trials else widths.half_width
                for code, widths in stored_widths(located, plan).items()
                if code in study.languages and widths.half_width
            }
    return list(estimates.values())


def known_beforehand(settings: RunSettings) -> Row:
    """The settings to be recorded, as far as they are known without fetching a model's files."""
    if settings.backend != "openai":
        hashed = system_hash(settings.system)
        return {"backend": settings.backend, "seed": settings.seed, "system_hash": hashed}
    alone = settings.part(BackendSettings).model_copy(update={"ray": None})
    with closing(open_backend(alone)) as backend:
        return settings_columns(backend.provenance, settings.seed)


def _of_study(plan: Plan, study: Study, stored: Stored, settings: RunSettings) -> Estimate:
    total = Estimate(plan.label, study.name)
    thinking = settings.thinking_tokens if settings.thinking else 0
    for cell in plan.cells[study]:
        if not (trials := count_missing(cell, stored)):
            continue
        total.trials += trials
        own_tokens = len(cell.own_replies) * settings.turn_tokens
        for bare in _prompts_of_a_trial(plan, study, cell):
            prompt = bare._replace(messages=tuple(under_system(settings.system, bare.messages)))
            total.first_prompt = total.first_prompt or prompt
            shares = prompt.temperature > 0 and not (cell.later_turns or own_tokens)
            to_read = estimated_tokens(prompt) + own_tokens
            requests = ceil(trials / MOST_CHOICES) if shares else trials
            total.requests += requests
            total.requests_singly += trials
            total.input_tokens += requests * to_read
            total.input_tokens_singly += trials * to_read
            total.output_tokens += trials * (prompt.max_tokens + thinking)
    return total


def _prompts_of_a_trial(plan: Plan, study: Study, cell: Cell) -> Sequence[Prompt]:
    if isinstance(study, StagedStudy) or not cell.later_turns:
        return cell.prompts
    (exchange,) = (each for turn in converse(plan, _fill, [Trial(study, cell, 0)]) for each in turn)
    return exchange.asked


def _fill(requests: Sequence[Request]) -> list[Reply]:
    return [Reply(FILLER_TOKEN * each.prompt.max_tokens, Finish.STOP) for each in requests]
