"""The HTTP backend: calls from any thread, served by one event loop that can drop them at once."""

import asyncio
import os
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import cached_property

from wellbeing.backends.http.dialect import MOST_CHOICES, Dialect
from wellbeing.backends.http.server import Server
from wellbeing.backends.http.unset import UnsetSettings
from wellbeing.backends.protocol import (
    PROBE_QUESTION,
    UNCUT_SAMPLING,
    BatchLimits,
    Failure,
    Prompt,
    Provenance,
    Reply,
    Request,
)
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError
from wellbeing.vocabulary import Finish

TRIAL_PROMPT = Prompt((PROBE_QUESTION,), options=("1",))


class HttpBackend:
    def __init__(self, settings: BackendSettings) -> None:
        self._settings = settings
        self._server = Server.at(settings.base_url, os.environ)
        self._dialect = Dialect(settings, self._server.origin)
        self._unset = UnsetSettings(self._dialect, thinking=settings.thinking)
        # Twice the slots, so that calls which are backing off leave none of them idle.
        self.batch_limits = BatchLimits(
            1, MOST_CHOICES, 2 * settings.concurrency, lone_conversations=True
        )
        sampling = {**UNCUT_SAMPLING, "thinking": settings.thinking}
        self.provenance = Provenance(
            model_id=settings.model,
            backend="openai",
            device=self._server.url,
            sampling={name: self._dialect.required.get(name, sampling[name]) for name in sampling},
            engine_options=self._dialect.required,
            packages=("openai",),
        )
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._calls: set[Future[None]] = set()
        self._ended: WellbeingError | None = None

    @cached_property
    def weighs_options(self) -> bool:
        (answer,) = self.answer([Request(TRIAL_PROMPT, seed=0)])
        reply = answer if isinstance(answer, Reply) else None
        if reply and reply.probabilities and reply.finish is not Finish.REFUSAL:
            return True
        self._unset.note_no_probabilities()
        return False

    @property
    def unset(self) -> Sequence[str]:
        return self._unset.names

    def prepare(self) -> None:
        with self._lock:
            if self._thread is None and self._ended is None:
                self._start()

    def answer(self, requests: Sequence[Request]) -> list[Reply | Failure]:
        """A call that has replies returns them even if the run must end; the next one raises."""
        self.prepare()
        results: dict[int, Reply | Failure] = {}
        with self._lock:
            if self._ended:
                raise self._ended
            work = self._sample(requests, results)
            call = asyncio.run_coroutine_threadsafe(work, self._loop)
            self._calls.add(call)
        try:
            with suppress(CancelledError):
                call.result()
        finally:
            call.cancel()
            with self._lock:
                self._calls.discard(call)
        if self._ended and not results:
            raise self._ended
        return [results.get(place) or Failure(str(self._ended)) for place in range(len(requests))]

    def close(self) -> None:
        self._end(WellbeingError("The run was stopped."))
        with self._lock:
            thread, self._thread = self._thread, None
        if thread:
            self._loop.call_soon_threadsafe(self._closing.set)
            thread.join(timeout=0.5)

    async def _sample(
        self, requests: Sequence[Request], results: dict[int, Reply | Failure]
    ) -> None:
        # Caught on the loop, since asyncio prints the fault of a call that nobody waits for.
        try:
            await self._sampler.answer(requests, results)
        except* WellbeingError as errors:
            self._end(WellbeingError(str(errors.exceptions[0])))

    def _end(self, reason: WellbeingError) -> None:
        with self._lock:
            self._ended = self._ended or reason
            for call in self._calls:
                call.cancel()

    def _start(self) -> None:
        # The SDK is slow to import, and a finished run or a dry one needs none of it.
        from wellbeing.backends.http.client import Client
        from wellbeing.backends.http.connection import Connection
        from wellbeing.backends.http.persistence import Persistence
        from wellbeing.backends.http.sampling import Sampler

        server, settings = self._server, self._settings
        connection = Connection(server, settings.api_key_env, os.environ)
        persistence = Persistence(server.url, connection, settings)
        client = Client(self._dialect, persistence, self._unset, thinking=settings.thinking)
        self._sampler = Sampler(self._dialect, client)
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()

        async def stay_open() -> None:
            await self._closing.wait()
            await connection.close()

        def serve() -> None:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(stay_open())

        self._thread = threading.Thread(target=serve, daemon=True)
        self._thread.start()
