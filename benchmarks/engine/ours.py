"""Timing our side of each work, with the model's loading set apart."""

import io
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from itertools import groupby
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.engine.asking import ask_in_turns
from benchmarks.timing import seconds_of
from wellbeing.backends.local.backend import LocalBackend
from wellbeing.backends.settings import BackendSettings
from wellbeing.cli.main import main
from wellbeing.runner.plan import Plan


@dataclass(frozen=True)
class Timing:
    """Each language has its own batches' time, and an even share of storing and all else."""

    by_language: Mapping[str, float]
    loading_seconds: float


def time_turns(settings: Mapping[str, object], plan: Plan) -> Timing:
    """The backend alone, since no study holds these conversations."""
    model = BackendSettings(model=settings["model"], dtype=settings["dtype"])
    with closing(LocalBackend(model)) as local:
        loading = seconds_of(local.prepare)
        seconds = {
            code: seconds_of(ask_in_turns, plan, code, local.answer) for code in languages_of(plan)
        }
    return Timing(seconds, loading)


def languages_of(plan: Plan) -> list[str]:
    return list(dict.fromkeys(c.key["language"] for cells in plan.cells.values() for c in cells))


def time_run(settings: Mapping[str, object], plan: Plan) -> Timing:
    """`wellbeing run` in a new workspace, storage included."""
    languages = {
        cell.prompts[0].messages[0]: cell.key["language"]
        for cells in plan.cells.values()
        for cell in cells
    }
    answering: Counter[str] = Counter()
    loading: Counter[str] = Counter()

    answer = LocalBackend.answer

    def answer_by_language(local: LocalBackend, requests: list) -> list:
        """A batch of two languages is split, or it would blur their times."""
        replies = []
        for code, run in groupby(requests, lambda each: languages.get(each.prompt.messages[0])):
            started = time.perf_counter()
            replies += answer(local, list(run))
            # Only the backend's trial question has no language, and asking it loads the model.
            (answering if code else loading)[code] += time.perf_counter() - started
        return replies

    def count_loading(seconds: float) -> None:
        loading["model"] += seconds

    options = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    arguments = [o.replace("--model=", "").replace("--studies", "--study") for o in options]
    with (
        TemporaryDirectory() as folder,
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        _clocked("__init__", count_loading),
        _clocked("prepare", count_loading),
        patch.object(LocalBackend, "answer", answer_by_language),
    ):
        command = ["run", *arguments, "--no-build", "-C", folder]
        total = seconds_of(main, command, standalone_mode=False)
    rest = (total - loading.total() - answering.total()) / len(answering)
    return Timing({code: seconds + rest for code, seconds in answering.items()}, loading.total())


@contextmanager
def _clocked(name: str, count: Callable[[float], None]) -> Iterator[None]:
    method = getattr(LocalBackend, name)

    def timed(backend: LocalBackend, *arguments: object) -> object:
        started = time.perf_counter()
        result = method(backend, *arguments)
        count(time.perf_counter() - started)
        return result

    with patch.object(LocalBackend, name, timed):
        yield
