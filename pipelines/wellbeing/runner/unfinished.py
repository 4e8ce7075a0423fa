"""Saving the turns and tokens of trials under way, so that an interruption doesn't restart them.

This is a private cache, apart from the tables. Losing it costs only time.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import TypeAdapter

from wellbeing.runner.heartbeat import every
from wellbeing.runner.plan import Plan
from wellbeing.runner.study import Trial
from wellbeing.runner.turns import Exchange, SoFar
from wellbeing.store.commit import write_whole
from wellbeing.store.declaration import Row
from wellbeing.store.layout import Workspace

SECONDS_BETWEEN_SAVES = 10
_FILE = TypeAdapter(dict[str, SoFar])


class Unfinished:
    def __init__(self, workspace: Workspace, plan: Plan, settings: Row) -> None:
        self._plan = plan
        self._file = _file_for(workspace, plan, settings)
        self._under_way: dict[Trial, Exchange] = {}
        self._saved: dict[str, SoFar] = {}
        with suppress(FileNotFoundError, ValueError):
            self._saved = _FILE.validate_json(self._file.read_bytes())

    @property
    def tokens_written(self) -> int:
        """In the turns that are being written now."""
        return sum(len(t) for each in self._under_way.copy().values() for t in each.so_far.written)

    def begin(self, trial: Trial) -> Exchange:
        saved = self._saved.get(self._key(trial)) if self._saved else None
        exchange = self._under_way[trial] = Exchange.of(self._plan, trial, saved)
        return exchange

    def forget(self, trial: Trial) -> None:
        self._under_way.pop(trial, None)
        if self._saved:
            self._saved.pop(self._key(trial), None)

    def discard(self) -> None:
        self._under_way, self._saved = {}, {}

    @contextmanager
    def saving(self) -> Iterator[None]:
        """What a run that reaches its end has not stored has failed, and starts afresh."""
        try:
            with every(SECONDS_BETWEEN_SAVES, self._save):
                yield
            self.discard()
        finally:
            self._save()

    def _save(self) -> None:
        # Copies, because other threads go on adding to these.
        begun = {
            self._key(trial): SoFar(so_far.replies, [*map(list, so_far.written)])
            for trial, exchange in self._under_way.copy().items()
            if (so_far := exchange.so_far).replies or any(so_far.written)
        }
        # A full disk is reported when a row can't be stored.
        with suppress(OSError):
            if trials := self._saved | begun:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                write_whole(self._file, _FILE.dump_json(trials))
            else:
                self._file.unlink(missing_ok=True)

    def _key(self, trial: Trial) -> str:
        return f"{self._plan.request_seed(trial, 0)}/{trial.cell.prompt_hash}"


def _file_for(workspace: Workspace, plan: Plan, settings: Row) -> Path:
    """Other settings get another file, so that no reply is begun one way and ended another."""
    sampling = {
        (study.name, prompt.temperature, prompt.max_tokens, prompt.first_tokens)
        for study, cells in plan.cells.items()
        for cell in cells
        for prompt in cell.prompts
    }
    run = json.dumps([plan.instrument, plan.replicate, settings, sorted(sampling)])
    return workspace.unfinished(plan.label) / f"{hashlib.sha256(run.encode()).hexdigest()}.json"
