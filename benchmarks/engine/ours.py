"""Timing `wellbeing run` in a new workspace, with the model's loading set apart."""

import io
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.timing import seconds_of
from wellbeing.backends.local import backend
from wellbeing.backends.local.backend import CPU_LIMITS, LocalBackend
from wellbeing.backends.token_backend import TRIAL_PROMPT
from wellbeing.cli.main import main
from wellbeing.runner.plan import Plan


@dataclass(frozen=True)
class Sitting:
    """Each language has its own batches' time, and an even share of storing and all else."""

    by_language: Mapping[str, float]
    loading_seconds: float


def time_run(settings: Mapping[str, object], plan: Plan) -> Sitting:
    languages = {
        cell.prompts[0].messages[0]: cell.key["language"]
        for cells in plan.cells.values()
        for cell in cells
    }
    # A batch of two languages would blur their times, so the batches are kept smaller than that.
    prompts = min(CPU_LIMITS.prompts, *Counter(languages.values()).values())
    answering: Counter[str] = Counter()
    loading: Counter[str] = Counter()

    def count_batch(seconds: float, requests: list) -> None:
        if requests[0].prompt == TRIAL_PROMPT:
            count_loading(seconds)  # Asking it is what loads the model.
            return
        for request in requests:
            answering[languages[request.prompt.messages[0]]] += seconds / len(requests)

    def count_loading(seconds: float, *_: object) -> None:
        loading["model"] += seconds

    options = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    arguments = [o.replace("--model=", "").replace("--studies", "--study") for o in options]
    with (
        TemporaryDirectory() as folder,
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        patch.object(backend, "CPU_LIMITS", replace(CPU_LIMITS, prompts=prompts)),
        _clocked("__init__", count_loading),
        _clocked("prepare", count_loading),
        _clocked("answer", count_batch),
    ):
        command = ["run", *arguments, "--no-build", "-C", folder]
        total = seconds_of(main, command, standalone_mode=False)
    rest = (total - loading.total() - answering.total()) / len(answering)
    return Sitting({code: seconds + rest for code, seconds in answering.items()}, loading.total())


@contextmanager
def _clocked(name: str, count: Callable[..., None]) -> Iterator[None]:
    method = getattr(LocalBackend, name)

    def timed(backend: LocalBackend, *arguments: object) -> object:
        started = time.perf_counter()
        result = method(backend, *arguments)
        count(time.perf_counter() - started, *arguments)
        return result

    with patch.object(LocalBackend, name, timed):
        yield
