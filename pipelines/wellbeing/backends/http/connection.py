"""Send one request through OpenAI's SDK, with only the credential meant for that server."""

import asyncio
import logging
from collections.abc import Mapping

import aiohttp
import httpx2
import openai

from wellbeing.backends.http.errors import (
    CHECK_KEY,
    KeyRefusedError,
    RequestFailedError,
    garbled,
    unreachable,
)
from wellbeing.backends.http.responses import Completion, read_response
from wellbeing.backends.http.server import HIDDEN, Server, is_loopback
from wellbeing.backends.http.services import OPENAI
from wellbeing.errors import WellbeingError

CONNECT_SECONDS = 5
# The SDK adds headers from OPENAI_* variables, which are meant for OpenAI alone.
STANDARD_HEADERS = frozenset(
    {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
)


class Connection:
    def __init__(
        self, server: Server, key_variable: str | None, environment: Mapping[str, str]
    ) -> None:
        key = server.key(key_variable, environment)
        self._server, self._key_variable = server, server.key_variable(key_variable)
        self._authorization = server.authorization(key)
        self._secrets = server.secrets(key)
        self._client = openai.AsyncOpenAI(
            api_key="set by _set_headers",
            base_url=server.url,
            default_query=server.query,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            # This transport uses half the CPU time of the SDK's default.
            http_client=openai.DefaultAioHttpClient(
                follow_redirects=False,
                trust_env=not is_loopback(server.url),
                event_hooks={"request": [self._set_headers]},
            ),
        )
        # httpx logs each URL with its query string, which may hold a secret.
        logging.getLogger("httpx2").addFilter(self._has_no_secret)

    async def send(self, body: Mapping[str, object], seconds: float) -> Completion:
        try:
            async with asyncio.timeout(seconds):
                # Take the raw response, because the SDK's own types accept a malformed one.
                response = await self._client.post(
                    "/chat/completions", body=body, cast_to=httpx2.Response
                )
        except openai.APIStatusError as error:
            response = error.response
        except TimeoutError:
            advice = "If it is only slow, raise --timeout or lower --concurrency."
            raise RequestFailedError(f"no response in {seconds:g} s", advice=advice) from None
        except (openai.APIConnectionError, aiohttp.ClientError) as error:
            # The SDK wraps httpx's error, which wraps aiohttp's. Only the innermost shows the
            # cause.
            cause = error.__cause__ and error.__cause__.__cause__
            if isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
                raise unreachable(self._redact(str(cause))) from None
            raise garbled("a dropped or garbled connection") from None
        text = self._redact(response.text)
        try:
            return read_response(self._server.url, response.status_code, text, response.headers)
        except KeyRefusedError as error:
            raise WellbeingError(self._key_refusal(error.status)) from None

    async def close(self) -> None:
        logging.getLogger("httpx2").removeFilter(self._has_no_secret)
        await self._client.close()

    async def _set_headers(self, request: httpx2.Request) -> None:
        if not OPENAI.is_at(self._server.origin):
            kept = [pair for pair in request.headers.multi_items() if pair[0] in STANDARD_HEADERS]
            request.headers = httpx2.Headers(kept)
        if self._authorization:
            request.headers["Authorization"] = self._authorization

    def _key_refusal(self, status: int) -> str:
        """Explain a refused key without the server's own message, which may quote the key."""
        if self._key_variable:
            return (
                f"{self._server.url} refused the key in {self._key_variable} (HTTP {status}). "
                "Check the key, and that it is for this server."
            )
        return f"{self._server.url} refused the key, or needs one (HTTP {status}). {CHECK_KEY}"

    def _redact(self, text: str) -> str:
        # JSON may escape a slash, which would hide a secret from the pattern.
        unescaped = text.replace("\\/", "/")
        return self._secrets.sub(HIDDEN, unescaped) if self._secrets.search(unescaped) else text

    def _has_no_secret(self, record: logging.LogRecord) -> bool:
        return not self._secrets.search(record.getMessage())
