"""Run copies of any backend on Ray actors. Each batch goes to one of them."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import cycle
from operator import attrgetter, methodcaller
from queue import SimpleQueue
from typing import Any

import ray

from wellbeing.backends.protocol import Backend, BatchLimits, Failure, Provenance, Reply, Request
from wellbeing.backends.ray_resources import share_of_cluster, share_of_limits
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError

Opener = Callable[[BackendSettings], Backend]
Action = Callable[[Backend], object]

MAX_RESTARTS = 5
# When every worker is gone, a run waits this long for a new node to join.
SECONDS_WITHOUT_WORKERS = 300
# This is also how long a worker has to return its replies when the run is stopped.
POLL_SECONDS = 0.25
# This is only a ceiling: a worker gets as many concurrent calls as its backend asks for.
MAX_CONCURRENCY = 1100
WORKERS_DIFFER = (
    "The workers would not run the same model in the same way. Give --revision and --dtype, and "
    "the same files and kind of device to every node."
)

log = logging.getLogger(__name__)


class _Worker:
    """An actor that opens its backend on first use, so that a restart loses nothing."""

    def __init__(self, settings: BackendSettings, open_backend: Opener) -> None:
        self._open = partial(open_backend, settings)
        self._lock = threading.Lock()
        self._backend: Backend | None = None

    def use(self, action: Action) -> tuple[object, Sequence[str]]:
        """Return the action's result or error, and the settings that are unapplied so far."""
        try:
            with self._lock:
                self._backend = self._backend or self._open()
            return action(self._backend), self._backend.unset
        except WellbeingError as error:
            return error, ()


def _prepared(backend: Backend) -> Provenance:
    backend.prepare()
    return backend.provenance


def _answer(expected: Provenance, requests: Sequence[Request], backend: Backend) -> object:
    """Check the provenance first, since a restarted worker may be on another kind of node."""
    if backend.provenance != expected and _prepared(backend) != expected:
        raise WellbeingError(WORKERS_DIFFER)
    return backend.answer(requests)


class _WorkerUnavailableError(Exception):
    """The worker is restarting, or waits for a node that has room for it."""


class RayBackend:
    def __init__(self, settings: BackendSettings, open_backend: Opener) -> None:
        self._closed = threading.Event()
        self._owns_session = not ray.is_initialized()
        self._workers: list[Any] = []
        self._unset: dict[Any, Sequence[str]] = {}
        self._unavailable_since: dict[Any, float] = {}
        # The queue holds a worker once for each further call that it can accept.
        self._free: SimpleQueue[Any] = SimpleQueue()
        self._slots = 0
        try:
            if self._owns_session:
                _connect(str(settings.ray))
            self._start_workers(settings, open_backend)
        except BaseException:
            self.close()
            raise

    @property
    def provenance(self) -> Provenance:
        return replace(self._worker_provenance, packages=(*self._worker_provenance.packages, "ray"))

    @cached_property
    def weighs_options(self) -> bool:
        return bool(self._call_any(attrgetter("weighs_options")))

    @cached_property
    def takes_tools(self) -> bool:
        return bool(self._call_any(attrgetter("takes_tools")))

    @property
    def unset(self) -> Sequence[str]:
        return sorted(set().union(*self._unset.copy().values()))

    def prepare(self) -> None:
        self._worker_provenance = self._common_provenance(_prepared)

    def answer(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        action = partial(_answer, self._worker_provenance, requests)
        answers: Sequence[Reply | Failure] = self._call_any(action)
        return answers

    def close(self) -> None:
        if self._closed.is_set():
            return
        if self._slots > len(self._workers):
            # A backend with concurrent calls can be closed mid-call, and returns its replies so
            # far.
            closings = [worker.use.remote(methodcaller("close")) for worker in self._workers]
            ray.wait(closings, num_returns=len(closings), timeout=POLL_SECONDS)
        self._closed.set()
        # Wait for every call to return, since Ray must not shut down while a thread waits on it.
        for worker in [self._free.get() for _ in range(self._slots)]:
            self._free.put(worker)
        for worker in self._workers:
            ray.kill(worker)
        if self._owns_session:
            ray.shutdown()

    def _start_workers(self, settings: BackendSettings, open_backend: Opener) -> None:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        actor: Any = ray.remote(_Worker)
        actor = actor.options(
            **share_of_cluster(settings, nodes),
            max_restarts=MAX_RESTARTS,
            max_concurrency=MAX_CONCURRENCY,
        )
        self._workers = [actor.remote(each, open_backend) for each in share_of_limits(settings)]
        self._worker_provenance = self._common_provenance(attrgetter("provenance"))
        limits: list[BatchLimits] = self._call_all(attrgetter("batch_limits"))
        for call in range(max(each.calls for each in limits)):
            for worker, own in zip(self._workers, cycle(limits)):
                if call < own.calls:
                    self._free.put(worker)
        self._slots = self._free.qsize()
        self.batch_limits = replace(limits[0], calls=self._slots)

    def _common_provenance(self, provenance_of: Action) -> Provenance:
        provenances: list[Provenance] = self._call_all(provenance_of)
        if any(other != provenances[0] for other in provenances):
            raise WellbeingError(WORKERS_DIFFER)
        return provenances[0]

    def _call_all(self, action: Action) -> list[Any]:
        """Call every worker, skipping unavailable ones so that a lost node doesn't stop loading."""
        while True:
            results = []
            for worker, call in [(worker, worker.use.remote(action)) for worker in self._workers]:
                with suppress(_WorkerUnavailableError):
                    results.append(self._result(worker, call))
            if results:
                return results

    def _call_any(self, action: Action) -> Any:
        """Call any free worker. Ray's own retries would wait for the same one, perhaps forever."""
        while True:
            worker = self._free.get()
            try:
                self._raise_if_closed()
                with suppress(_WorkerUnavailableError):
                    return self._result(worker, worker.use.remote(action))
            finally:
                self._free.put(worker)

    def _result(self, worker: Any, call: Any) -> Any:
        while not ray.wait([call], timeout=POLL_SECONDS)[0]:
            self._raise_if_closed()
        try:
            result, unset = ray.get(call)
        except ray.exceptions.ActorUnavailableError as error:
            self._note_unavailable(worker)
            raise _WorkerUnavailableError from error
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise WellbeingError(
                f"A Ray worker keeps failing: {cause} Check that every node has ai-wellbeing "
                "installed, and enough memory."
            ) from error
        self._unavailable_since.pop(worker, None)
        self._unset[worker] = unset
        if isinstance(result, WellbeingError):
            raise result
        return result

    def _note_unavailable(self, worker: Any) -> None:
        if worker not in self._unavailable_since:
            log.warning("A Ray worker is gone. Until it is back, the others do its share.")
            self._unavailable_since[worker] = time.monotonic()
        unavailable = self._unavailable_since.copy()
        waited = time.monotonic() - max(unavailable.values(), default=0)
        if len(unavailable) == len(self._workers) and waited > SECONDS_WITHOUT_WORKERS:
            raise WellbeingError(
                f"No Ray worker has been left for {waited:.0f} s. Add a node to the cluster, and "
                "run this again."
            )
        time.sleep(POLL_SECONDS)

    def _raise_if_closed(self) -> None:
        if self._closed.is_set():
            raise WellbeingError("The run was stopped.")


def _connect(address: str) -> None:
    try:
        ray.init(address, logging_level=logging.ERROR, include_dashboard=False)
    except (ConnectionError, ValueError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise WellbeingError(
            f"Can't use Ray at {address}: {cause} Give --ray `local`, or a cluster's address."
        ) from error
