"""Going on with a run until each language's interval is narrow enough."""

import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from wellbeing.results.views import definitions, restrict_to
from wellbeing.runner.design import Design
from wellbeing.runner.measuring import Measurement
from wellbeing.runner.plan import Plan
from wellbeing.store.database import reading
from wellbeing.store.layout import Workspace
from wellbeing.studies.battery.precision import Shortfall, designs_for, interrupted_step, next_step
from wellbeing.studies.battery.study import Battery
from wellbeing.studies.battery.widths import Widths, widths_of
from wellbeing.studies.catalog import FOLDERS
from wellbeing.wording import counted

log = logging.getLogger(__name__)


def refine(
    workspace: Workspace,
    plan: Plan,
    target: float,
    so_far: Measurement,
    measure: Callable[[Plan], Measurement],
) -> Measurement:
    """Controls that ask the battery's prompts grow with it, so that they stay paired."""
    (battery,) = (study for study in plan.studies if type(study) is Battery)
    growing = [s for s in plan.studies if isinstance(s, Battery) and s.has_battery_prompts]
    designs, languages = designs_for(battery), list(battery.languages)
    is_first = True
    while languages and not so_far.failures:
        widths = stored_widths(workspace, plan)
        steps: defaultdict[Design, list[str]] = defaultdict(list)
        for code in languages:
            resumed = interrupted_step(widths[code], designs) if is_first else None
            step = resumed or next_step(widths[code], designs, target)
            if isinstance(step, Shortfall):
                log.warning("%s", why := _explain(code, step, target))
                so_far = replace(so_far, shortfalls=(*so_far.shortfalls, why))
            elif step:
                steps[step].append(code)
        for design, codes in steps.items():
            log.info("In %s, going on to %s.", ", ".join(codes), _describe(design))
            # Planned in all the languages, so that each drops the same items as before.
            larger = plan.with_studies([replace(study, design=design) for study in growing])
            done = measure(larger.in_languages(codes))
            trials = so_far.new_trials + done.new_trials
            so_far = replace(so_far, new_trials=trials, failures=so_far.failures + done.failures)
        languages, is_first = [code for codes in steps.values() for code in codes], False
    return so_far


def stored_widths(workspace: Workspace, plan: Plan) -> dict[str, Widths]:
    with reading(workspace) as db:
        restrict_to(db, workspace.catalog, plan.instrument, plan.label)
        found = widths_of(db.execute(definitions(FOLDERS)))
    return {language: widths for (_, language), widths in found.items()}


def _describe(design: Design) -> str:
    if not design.experiences:
        return f"{design.samples} samples"
    questions = counted(design.questions_each or 1, "question")
    return f"{design.experiences} experiences, with {questions} each and {design.samples} samples"


def _explain(language: str, short: Shortfall, target: float) -> str:
    if short.now is None:
        return f"In {language}, too few replies hold a rating for the gap to have an interval."
    return (
        f"In {language}, the half-width is {short.now:.2f}. This instrument's experiences allow "
        f"about {short.best:.2f} at best, so {target:g} is out of reach."
    )
