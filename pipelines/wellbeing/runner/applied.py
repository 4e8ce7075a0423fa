"""What only answering shows: which model a server used, and which settings really held."""

import json
from collections import defaultdict
from collections.abc import Sequence

from wellbeing.backends.protocol import Backend
from wellbeing.errors import WellbeingError
from wellbeing.runner.run_record import now, only
from wellbeing.runner.turns import Exchange
from wellbeing.store.declaration import Row, Value
from wellbeing.store.editing import editing
from wellbeing.store.layout import Workspace
from wellbeing.store.records import RUNS


class ModelChangedError(WellbeingError):
    """The server answers with another model than the one behind the label's rows."""


class AppliedSettings:
    """Keeps a run's rows in `runs` true, before the replies that they describe are stored."""

    def __init__(
        self, workspace: Workspace, runs: Sequence[Row], backend: Backend, served_before: str | None
    ) -> None:
        self._workspace, self._planned, self._backend = workspace, runs, backend
        self._expected_model = served_before
        self._served_model: str | None = None
        self._fingerprints: set[str] = set()
        self._temperatures: defaultdict[str, set[Value]] = defaultdict(set)
        self._recorded = self._state(unset=())

    def note(self, exchange: Exchange) -> None:
        for prompt, reply in zip(exchange.asked, exchange.replies, strict=True):
            if reply.served_model:
                self._check_model(reply.served_model)
            if reply.fingerprint:
                self._fingerprints.add(reply.fingerprint)
            if not prompt.options:
                applied = reply.temperature(prompt.temperature)
                self._temperatures[exchange.trial.study.name].add(applied)

    def record_changes(self) -> None:
        """An edit is slow, but these change only a few times in a run."""
        if self._state(self._backend.unset) != self._recorded:
            self._record({})

    def record_end(self, *, finished: bool) -> None:
        self._record({"finished_at": now() if finished else None})

    def _check_model(self, served: str) -> None:
        self._expected_model = self._expected_model or served
        if served != self._expected_model:
            raise ModelChangedError(
                f"The server answered with the model {served!r}, but the replies of "
                f"{self._planned[0]['model']} so far are from {self._expected_model!r}. Mixing "
                "would spoil both: ask for that exact version, or pass --label with a new name."
            )
        self._served_model = served

    def _state(self, unset: Sequence[str]) -> tuple[object, ...]:
        """A further fingerprint waits for the next record, since a router may send many."""
        temperatures = map(self._temperature, self._planned)
        return self._served_model, bool(self._fingerprints), *temperatures, *unset

    def _temperature(self, run: Row) -> Value:
        applied = self._temperatures[str(run["study"])]
        return only(applied) if applied and run["temperature"] is not None else run["temperature"]

    def _record(self, ending: Row) -> None:
        unset = self._backend.unset
        sampling = json.loads(str(self._planned[0]["sampling"]))
        sampling |= dict.fromkeys(sampling.keys() & unset)
        shared = {
            "served_model": self._served_model,
            "fingerprints": ", ".join(sorted(self._fingerprints)) or None,
            "unset": ", ".join(unset) or None,
            "sampling": json.dumps(sampling, sort_keys=True),
            **ending,
        }
        rows = [{**run, **shared, "temperature": self._temperature(run)} for run in self._planned]
        with editing(self._workspace) as edit:
            edit.upsert(RUNS, rows)
        self._recorded = self._state(unset)
