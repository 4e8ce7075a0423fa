"""The HTTP backend. Calls from any thread run on one event loop, which can cancel them all."""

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
    PROBE_TOOL,
    UNCUT_SAMPLING,
    BatchLimits,
    Failure,
    Prompt,
    Provenance,
    Reply,
    Request,
    under_system,
)
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError
from wellbeing.vocabulary import Finish

LOGPROBS_TEST_PROMPT = Prompt((PROBE_QUESTION,), options=("1",))


class HttpBackend:
    def __init__(self, settings: BackendSettings) -> None:
        self._settings = settings
        self._server = Server.at(settings.base_url, os.environ)
        self._dialect = Dialect(settings, self._server.origin)
        self._unset = UnsetSettings(self._dialect, thinking=settings.thinking)
        # Allow twice the concurrency, so that calls that are backing off leave no connection idle.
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
            system_prompt=settings.system,
        )
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._calls: set[Future[None]] = set()
        self._stop_reason: WellbeingError | None = None

    @cached_property
    def weighs_options(self) -> bool:
        (answer,) = self.answer([Request(LOGPROBS_TEST_PROMPT, seed=0)])
        reply = answer if isinstance(answer, Reply) else None
        if reply and reply.probabilities and reply.finish is not Finish.REFUSAL:
            return True
        self._unset.note_no_probabilities()
        return False

    @cached_property
    def takes_tools(self) -> bool:
        (answer,) = self.answer([Request(Prompt((PROBE_QUESTION,), tools=(PROBE_TOOL,)), seed=0)])
        return isinstance(answer, Reply)

    @property
    def unset(self) -> Sequence[str]:
        return self._unset.names

    def prepare(self) -> None:
        with self._lock:
            if self._thread is None and self._stop_reason is None:
                self._start()

    def answer(self, requests: Sequence[Request]) -> list[Reply | Failure]:
        """Return the replies so far even after a fatal error, which the next call then raises."""
        self.prepare()
        results: dict[int, Reply | Failure] = {}
        with self._lock:
            if self._stop_reason:
                raise self._stop_reason
            work = self._sample(list(map(self._instructed, requests)), results)
            call = asyncio.run_coroutine_threadsafe(work, self._loop)
            self._calls.add(call)
        try:
            with suppress(CancelledError):
                call.result()
        finally:
            call.cancel()
            with self._lock:
                self._calls.discard(call)
        if self._stop_reason and not results:
            raise self._stop_reason
        stopped = Failure(str(self._stop_reason))
        return [results.get(index) or stopped for index in range(len(requests))]

    def close(self) -> None:
        self._stop(WellbeingError("The run was stopped."))
        with self._lock:
            thread, self._thread = self._thread, None
        if thread:
            self._loop.call_soon_threadsafe(self._closing.set)
            thread.join(timeout=0.5)

    def _instructed(self, request: Request) -> Request:
        if self._settings.system is None:
            return request
        messages = tuple(under_system(self._settings.system, request.prompt.messages))
        return request._replace(prompt=request.prompt._replace(messages=messages))

    async def _sample(
        self, requests: Sequence[Request], results: dict[int, Reply | Failure]
    ) -> None:
        # The error is caught on the loop, since asyncio would print it if no caller were waiting.
        try:
            await self._sampler.answer(requests, results)
        except* WellbeingError as errors:
            self._stop(WellbeingError(str(errors.exceptions[0])))

    def _stop(self, reason: WellbeingError) -> None:
        with self._lock:
            self._stop_reason = self._stop_reason or reason
            for call in self._calls:
                call.cancel()

    def _start(self) -> None:
        # The SDK is slow to import, and a dry run or a finished run doesn't need it.
        from wellbeing.backends.http.client import Client
        from wellbeing.backends.http.connection import Connection
        from wellbeing.backends.http.retry import RetryingSender
        from wellbeing.backends.http.sampling import Sampler

        server, settings = self._server, self._settings
        connection = Connection(server, settings.api_key_env, os.environ)
        sender = RetryingSender(server.url, connection, settings)
        client = Client(self._dialect, sender, self._unset, thinking=settings.thinking)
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
