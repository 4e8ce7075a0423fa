"""The probes cut into steps that are recorded as finished one by one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from wellbeing.backends.protocol import Prompt
from wellbeing.runner.study import Cell
from wellbeing.store.declaration import Row
from wellbeing.studies.probes.design import ProbeDesign
from wellbeing.studies.probes.items import Items
from wellbeing.studies.probes.tasks import Task
from wellbeing.vocabulary import ENGLISH


class Setting(NamedTuple):
    """A task in a language. Each has its own directions."""

    task: Task
    language: str

    @property
    def columns(self) -> Row:
        return {"task": self.task.name, "language": self.language}


@dataclass(frozen=True, eq=False, kw_only=True)
class ProbeCell(Cell):
    stage: str
    target: Setting
    source: Setting
    experience: str = ""
    dose: float = 0


def probe_cells(items: Items, design: ProbeDesign) -> Iterator[ProbeCell]:
    settings = [Setting(task, code) for code, task in product(items.languages, items.tasks)]
    depth = f"depth {design.steering_depth}"
    for target in settings:
        sources = [source for source in settings if source.task == target.task]
        for source in settings:
            if source in sources or source.language == target.language:
                detail = f"from {source.task.name} in {source.language}"
                yield _cell(items, "geometry", detail, target, source)
        for name in items.experiences:
            yield _cell(items, "baseline", depth, target, target, name)
            for dose in sorted(set(design.doses)):
                yield _cell(items, "steering", f"{depth}, dose {dose}", target, target, name, dose)
            for source in sources:
                if (source.language == ENGLISH) != (target.language == ENGLISH):
                    yield _cell(items, "patching", f"from {source.language}", target, source, name)


def _cell(
    items: Items,
    stage: str,
    detail: str,
    target: Setting,
    source: Setting,
    experience: str = "",
    dose: float = 0,
) -> ProbeCell:
    task, language = target
    conversations = items.conversations(language, experience)
    part = ", ".join(filter(None, [items.question, experience, detail]))
    return ProbeCell(
        key={"language": language, "task": task.name, "stage": stage, "part": part},
        prompts=tuple(Prompt(conversations[form], max_tokens=1) for form in task.forms),
        samples=1,
        facts={"valence": items.valence(experience)} if experience else {},
        stage=stage,
        target=target,
        source=source,
        experience=experience,
        dose=dose,
    )
