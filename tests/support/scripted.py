"""A backend whose replies a test decides, and a way to run studies on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wellbeing.api.run_settings import run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.protocol import BatchLimits, Failure, Provenance, Reply, Request
from wellbeing.runner.measuring import Measurement, measure, settled
from wellbeing.vocabulary import Finish
from wellbeing.workspace import open_workspace


def by_seed(request: Request) -> str | Reply:
    """A rating that depends on the trial alone, so that a row in the wrong place shows."""
    if options := request.prompt.options:
        return Reply("", Finish.STOP, probabilities=(0.7 / len(options),) * len(options))
    return str(1 + request.seed % 7)


@dataclass
class Scripted:
    script: Callable[[Request], str | Reply | Failure] = by_seed
    batch_limits: BatchLimits = field(default_factory=lambda: BatchLimits(prompts=10, requests=500))
    provenance: Provenance = field(default_factory=lambda: Provenance("scripted", "local", "r1"))
    weighs_options: bool = True
    takes_tools: bool = True
    unset: tuple[str, ...] = ()
    batches: list[Sequence[Request]] = field(default_factory=list)

    @property
    def requests(self) -> list[Request]:
        return [request for batch in self.batches for request in batch]

    def prepare(self) -> None:
        pass

    def answer(self, requests: Sequence[Request]) -> list[Reply | Failure]:
        self.batches.append(requests)
        answers = map(self.script, requests)
        return [Reply(a, Finish.STOP) if isinstance(a, str) else a for a in answers]

    def close(self) -> None:
        pass


def run_scripted(folder: Path, backend: Scripted | None = None, **settings: object) -> Measurement:
    workspace = open_workspace(folder, bringing_data=True)
    plan = plan_run(
        run_settings({"model": "scripted", "studies": "battery", **settings}), workspace
    )
    backend = backend or Scripted()
    return measure(workspace, settled(workspace, plan, backend), backend)
