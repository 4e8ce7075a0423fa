"""Classify a failed request: retry it, give up on it, or end the run."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from wellbeing.errors import WellbeingError
from wellbeing.vocabulary import Finish
from wellbeing.wording import printable

MAX_WAIT_SECONDS = 900
MAX_MESSAGE_LENGTH = 300
CHECK_ADDRESS = "Check --base-url, which usually ends in /v1, and that the server is running."
CHECK_MODEL = "Check the model's name, and --base-url, which usually ends in /v1."
CHECK_KEY = "Check the key. To send one, name its environment variable with --api-key-env."

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum model length|max_model_len="
    r"|(prompt|input) is too long",
    re.I,
)
_OUT_OF_TOKENS = re.compile(r"could not finish the message|output limit was reached", re.I)
_BAD_KEY = re.compile(
    r"api[ _-]key (is )?(not valid|invalid|expired)|api_key_invalid|pass a valid api key"
    r"|(invalid|incorrect)[ _](x-)?api[ _-]key|missing (or invalid )?authorization header",
    re.I,
)
_NO_MODEL = re.compile(
    r"model_not_found|not a valid model|(invalid|unknown|no such) model\b"
    r"|\bmodel( \S+)? (was |is )?(not found|does not exist)",
    re.I,
)
# A 400 may quote the prompt, so only a filter's own codes and phrases count there.
_FILTERED = re.compile(
    r"\bcontent_filter\b|content_?policy_?violation|content management policy|prompt was flagged",
    re.I,
)
_MODERATED = re.compile(
    r"moderation|(input|prompt|content) was flagged|content[ _](filter|policy)", re.I
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.I)
# OpenRouter reserves credit for requests in flight, and releases it as they finish.
_CREDIT_HELD = re.compile(r"in_flight_budget", re.I)
# OpenRouter sends this 404 for a field that none of the model's providers supports.
_NO_PROVIDER = re.compile(r"no endpoints found that can handle", re.I)
# Older versions of llama.cpp report this client error as a server error.
_ONE_CHOICE = re.compile(r"only one completion choice", re.I)


class TransientError(Exception):
    """A failure that is worth a retry.

    `wait` is the delay that the server asked for. If the server has never answered, the run ends
    after `grace` seconds of failures.
    """

    def __init__(
        self,
        cause: str,
        *,
        wait: float = 0,
        grace: float = math.inf,
        advice: str = "Run the same command again when it is back.",
    ) -> None:
        super().__init__(cause)
        self.wait, self.grace, self.advice = wait, grace, advice


class ServerBusyError(TransientError):
    """The whole server is overloaded or unreachable, so other requests would fail too."""


class RequestFailedError(TransientError):
    """This request failed, but others may succeed."""


class RejectedError(Exception):
    """The server won't accept this request as it is written."""


class KeyRefusedError(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


class NoReplyError(Exception):
    """An error response that is really an outcome of the trial, and is stored as `finish`."""

    finish: Finish


class TooLongError(NoReplyError):
    """The conversation and its token limit don't fit the model's context."""

    finish = Finish.OVERFLOW


class OutOfTokensError(NoReplyError):
    """The model reached its token limit before it wrote any of the answer."""

    finish = Finish.LENGTH


class FilteredError(NoReplyError):
    """A content filter blocked the prompt."""

    finish = Finish.REFUSAL


def unreachable(cause: str) -> ServerBusyError:
    return ServerBusyError(f"no connection ({one_line(cause)})", grace=2, advice=CHECK_ADDRESS)


def garbled(cause: str) -> RequestFailedError:
    return RequestFailedError(cause, grace=8, advice=CHECK_ADDRESS)


def error_for(url: str, status: int, message: str, headers: Mapping[str, str]) -> Exception:
    """Return the exception for an HTTP status, or for an error code inside a 200 response."""
    cause = f"HTTP {status} ({one_line(message) or 'no message'})"
    wait = retry_after(headers)
    if status == 401 or (status in (400, 403) and _BAD_KEY.search(message)):
        return KeyRefusedError(status)
    if fatal := _fatal_message(status, message, cause, wait):
        return WellbeingError(f"{url} {fatal}")
    if outcome := _outcome(status, message):
        return outcome(message)
    if status == 404 and _NO_PROVIDER.search(message):
        return RejectedError(cause)
    if status in (404, 405, 501) or (status == 400 and _NO_MODEL.search(message)):
        return RequestFailedError(cause, grace=0, advice=CHECK_MODEL)
    if status == 403:
        return RequestFailedError(cause, grace=0, advice=CHECK_KEY)
    if wait or status in (402, 429, 503, 529):
        return ServerBusyError(cause, wait=wait)
    if 300 <= status < 400:
        advice = "Redirects are not followed: give the final address as --base-url."
        return RequestFailedError(cause, grace=0, advice=advice)
    if status in (400, 413, 422, 451) or _ONE_CHOICE.search(message):
        return RejectedError(cause)
    return RequestFailedError(cause)


def _fatal_message(status: int, message: str, cause: str, wait: float) -> str | None:
    is_temporary = wait or _CREDIT_HELD.search(message)
    if (status == 402 and not is_temporary) or _NO_CREDIT.search(message):
        return f"says that the account has no credit: {cause}. Add some, and run this again."
    if wait > MAX_WAIT_SECONDS:
        return f"asks for a wait of {wait / 60:,.0f} minutes: {cause}. Run this again then."
    return None


def _outcome(status: int, message: str) -> type[NoReplyError] | None:
    if status in (403, 451) and _MODERATED.search(message):
        return FilteredError
    if status not in (400, 413, 422):
        return None
    kinds = (
        (_FILTERED, FilteredError),
        (_TOO_LONG, TooLongError),
        (_OUT_OF_TOKENS, OutOfTokensError),
    )
    return next((kind for pattern, kind in kinds if pattern.search(message)), None)


def retry_after(headers: Mapping[str, str]) -> float:
    """Return the seconds that the server asks the client to wait, or 0 if it doesn't say."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) / per_second):
                return max(seconds, 0)
    with suppress(KeyError, ValueError, OverflowError):
        retry_at = parsedate_to_datetime(headers["retry-after"])
        delay = retry_at.replace(tzinfo=retry_at.tzinfo or UTC) - datetime.now(UTC)
        return max(delay.total_seconds(), 0)
    return 0


def one_line(message: str) -> str:
    """Shorten a server's message to one line without control characters, so it is safe to print."""
    return printable(" ".join(message.split())[:MAX_MESSAGE_LENGTH])
