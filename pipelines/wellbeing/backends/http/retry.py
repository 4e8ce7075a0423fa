"""Send requests within the concurrency and rate limits, and retry transient failures."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception_type,
    wait_random_exponential,
)

from wellbeing.backends.http.connection import Connection
from wellbeing.backends.http.errors import (
    RejectedError,
    RequestFailedError,
    ServerBusyError,
    TransientError,
)
from wellbeing.backends.http.fields import Body, token_limit
from wellbeing.backends.http.responses import Completion
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError

BACKOFF = wait_random_exponential(multiplier=0.1, min=0.05, max=8)
# If a third of requests fail at random, only one in 14 million fails this many times in a row.
MAX_OWN_FAILURES = 15
# One long wait or one slow request is not enough to give up on a server.
MIN_ATTEMPTS = 3
# This exceeds one experience's prompts, since a server may reject all of those for their text.
MAX_REJECTED_PROMPTS = 25
SECONDS_BEFORE_WARNING = 10
SECONDS_TO_START, SECONDS_PER_TOKEN = 120, 0.5

log = logging.getLogger(__name__)


class RetriesExhaustedError(Exception):
    """This request has failed too often. It is given up, and the run continues."""


@dataclass
class _Request:
    """One request and its attempts so far. The body is rebuilt for each attempt."""

    build_body: Callable[[], Body]
    successes_seen: int
    attempts: int = 0
    # These failures came while other requests succeeded, so this request is their likely cause.
    own_failures: int = 0


class RetryingSender:
    def __init__(self, url: str, connection: Connection, settings: BackendSettings) -> None:
        self._url, self._connection, self._settings = url, connection, settings
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._starting = asyncio.Lock()
        self._next_start = 0.0
        self._successes = 0
        self._failing_since: float | None = None
        self._warned = False
        self._rejected_prompts: set[str] = set()

    async def send(self, build_body: Callable[[], Body]) -> Completion:
        request = _Request(build_body, self._successes)
        return await _retrying(RequestFailedError)(self._send_in_slot, request)

    def note_rejection(self, body: Body, rejection: RejectedError) -> None:
        self._rejected_prompts.add(repr(body["messages"]))
        if len(self._rejected_prompts) >= MAX_REJECTED_PROMPTS:
            raise WellbeingError(
                f"{self._url} rejects every request: {rejection}. "
                "Check the model's name, --max-tokens and any --engine-option."
            )

    async def _send_in_slot(self, request: _Request) -> Completion:
        # A request keeps its slot while the server is busy, so that no other request adds to the
        # load.
        async with self._slots:
            return await _retrying(ServerBusyError)(self._send_once, request)

    async def _send_once(self, request: _Request) -> Completion:
        await self._throttle()
        body = request.build_body()
        seconds = SECONDS_TO_START + SECONDS_PER_TOKEN * token_limit(body)
        try:
            completion = await self._connection.send(body, self._settings.timeout or seconds)
        except TransientError as error:
            self._record_failure(request, error)
            raise
        self._successes += 1
        self._failing_since, self._warned = None, False
        self._rejected_prompts.clear()
        return completion

    async def _throttle(self) -> None:
        """Start requests one at a time, even without a rate limit.

        Requests that start in a burst also return in a burst, and each then waits while the others
        are parsed.
        """
        async with self._starting:
            await asyncio.sleep(self._next_start - time.monotonic())
            if rate := self._settings.rate:
                self._next_start = time.monotonic() + 60 / rate

    def _record_failure(self, request: _Request, error: TransientError) -> None:
        """Count a failure, and raise if this request or the whole server should be given up."""
        request.attempts += 1
        if isinstance(error, RequestFailedError) and request.successes_seen < self._successes:
            request.own_failures += 1
        request.successes_seen = self._successes
        self._failing_since = self._failing_since or time.monotonic()
        failing = time.monotonic() - self._failing_since
        if not self._successes and failing >= error.grace:
            raise WellbeingError(f"Can't use {self._url}: {error}. {error.advice}")
        if failing >= self._settings.patience and request.attempts >= MIN_ATTEMPTS:
            raise WellbeingError(
                f"{self._url} has kept failing for {failing:.0f} s: {error}. {error.advice}"
            )
        if request.own_failures >= MAX_OWN_FAILURES:
            raise RetriesExhaustedError(str(error))
        if max(failing, error.wait) >= SECONDS_BEFORE_WARNING and not self._warned:
            self._warned = True
            log.warning("Waiting for %s, which gives %s.", self._url, error)


def _retrying(kind: type[TransientError]) -> AsyncRetrying:
    return AsyncRetrying(retry=retry_if_exception_type(kind), wait=_wait, sleep=asyncio.sleep)


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    return BACKOFF(state) + (error.wait if isinstance(error, TransientError) else 0)
