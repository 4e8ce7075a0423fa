"""Any backend, copied onto Ray actors. Each batch goes whole to one of them."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from queue import SimpleQueue
from typing import Any

import ray

from wellbeing.backends.protocol import Appetite, Backend, Failure, Provenance, Reply, Request
from wellbeing.backends.ray_resources import share_of_cluster, share_of_limits
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError

Opener = Callable[[BackendSettings], Backend]

RESTARTS = 5
# Also how long a worker has, once the run is stopped, to hand over what it has.
SECONDS_BETWEEN_LOOKS = 0.25
# A limit, not a target: the driver sends a worker only as many calls as its backend wants.
MOST_CALLS = 1100


class _Worker:
    """It holds nothing that a restart would lose."""

    def __init__(self, settings: BackendSettings, open_backend: Opener) -> None:
        self._open = partial(open_backend, settings)
        self._lock = threading.Lock()
        self._backend: Backend | None = None

    def use(self, name: str, *arguments: object) -> tuple[object, Sequence[str]]:
        """A method's or property's result, or its fault; and what is unset by then."""
        try:
            with self._lock:
                self._backend = self._backend or self._open()
            member = getattr(self._backend, name)
            return member(*arguments) if callable(member) else member, self._backend.unset
        except WellbeingError as error:
            return error, ()


class RayBackend:
    def __init__(self, settings: BackendSettings, open_backend: Opener) -> None:
        self._closed = threading.Event()
        self._owns_session = not ray.is_initialized()
        self._workers: list[Any] = []
        self._unset: set[str] = set()
        # One entry for each call that a worker can take on.
        self._free: SimpleQueue[Any] = SimpleQueue()
        self._places = 0
        try:
            if self._owns_session:
                _connect(str(settings.ray))
            self._start_workers(settings, open_backend)
        except BaseException:
            self.close()
            raise

    @cached_property
    def weighs_options(self) -> bool:
        return bool(self._result(self._workers[0].use.remote("weighs_options")))

    @property
    def unset(self) -> Sequence[str]:
        return sorted(self._unset)

    def prepare(self) -> None:
        self._ask_all("prepare")

    def answer(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        worker = self._free.get()
        try:
            self._raise_if_closed()
            answers: Sequence[Reply | Failure] = self._result(worker.use.remote("answer", requests))
            return answers
        finally:
            self._free.put(worker)

    def close(self) -> None:
        if self._closed.is_set():
            return
        if self._places > len(self._workers):
            # A backend whose calls overlap is still listening, and hands over what it has.
            closings = [worker.use.remote("close") for worker in self._workers]
            ray.wait(closings, num_returns=len(closings), timeout=SECONDS_BETWEEN_LOOKS)
        self._closed.set()
        # Ray must not be shut down under a thread that is waiting on it.
        for worker in [self._free.get() for _ in range(self._places)]:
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
            max_restarts=RESTARTS,
            max_task_retries=RESTARTS,
            max_concurrency=MOST_CALLS,
        )
        self._workers = [actor.remote(each, open_backend) for each in share_of_limits(settings)]
        first, *others = self._ask_all("provenance")
        if any(other != first for other in others):
            raise WellbeingError(
                "The workers would not run the same model in the same way. Give --revision and "
                "--dtype, and the same files and kind of device to every node."
            )
        self.provenance: Provenance = replace(first, packages=(*first.packages, "ray"))
        appetites: list[Appetite] = self._ask_all("appetite")
        for call in range(max(appetite.calls for appetite in appetites)):
            for worker, appetite in zip(self._workers, appetites, strict=True):
                if call < appetite.calls:
                    self._free.put(worker)
        self._places = self._free.qsize()
        self.appetite = replace(appetites[0], calls=self._places)

    def _ask_all(self, name: str) -> list[Any]:
        return list(map(self._result, [worker.use.remote(name) for worker in self._workers]))

    def _result(self, call: Any) -> Any:
        while not ray.wait([call], timeout=SECONDS_BETWEEN_LOOKS)[0]:
            self._raise_if_closed()
        try:
            result, unset = ray.get(call)
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise WellbeingError(
                f"A Ray worker keeps failing: {cause} Check that every node has ai-wellbeing "
                "installed, and enough memory."
            ) from error
        self._unset.update(unset)
        if isinstance(result, WellbeingError):
            raise result
        return result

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
