"""What a failed request means: try again, give it up, or end the run."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from wellbeing.errors import WellbeingError
from wellbeing.wording import printable

LONGEST_WAIT_SECONDS = 900
LONGEST_MESSAGE = 300
CHECK_ADDRESS = "Check --base-url, which usually ends in /v1, and that the server is running."
CHECK_MODEL = "Check the model's name, and --base-url, which usually ends in /v1."
CHECK_KEY = "Check the key. To send one, name its environment variable with --api-key-env."

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum model length|(prompt|input) is too long", re.I
)
_NO_MODEL = re.compile(
    r"model_not_found|not a valid model|(invalid|unknown|no such) model\b"
    r"|\bmodel( \S+)? (was |is )?(not found|does not exist)",
    re.I,
)
_MODERATED = re.compile(r"moderation|flagged|content[ _](filter|policy)", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.I)
# Older llama.cpp reports this mistake in a request as its own.
_ONE_CHOICE = re.compile(r"only one completion choice", re.I)


class PassingError(Exception):
    """Worth another try. A server that has never answered gets only `grace` seconds of these."""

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


class BusyError(PassingError):
    """The whole server is overloaded or away, so other requests would fare no better."""


class GlitchError(PassingError):
    """This request went wrong, and others may not."""


class RejectedError(Exception):
    """The server won't take this request as it is written."""


class TooLongError(Exception):
    """The conversation doesn't fit the model's context."""


def unreachable(cause: str) -> BusyError:
    return BusyError(f"no connection ({one_line(cause)})", grace=2, advice=CHECK_ADDRESS)


def garbled(cause: str) -> GlitchError:
    return GlitchError(cause, grace=8, advice=CHECK_ADDRESS)


def fault_for(url: str, status: int, said: str, headers: Mapping[str, str]) -> Exception:
    """`status` is the response's, or the code of an error inside a 200."""
    cause = f"HTTP {status} ({one_line(said) or 'no message'})"
    wait = retry_after(headers)
    if lasting := _lasting(status, said, cause, wait):
        return WellbeingError(f"{url} {lasting}")
    if status in (400, 413, 422) and _TOO_LONG.search(said):
        return TooLongError(cause)
    if status in (404, 405, 501) or (status == 400 and _NO_MODEL.search(said)):
        return GlitchError(cause, grace=0, advice=CHECK_MODEL)
    if status == 403 and not _MODERATED.search(said):
        return GlitchError(cause, grace=0, advice=CHECK_KEY)
    if wait or status in (429, 503, 529):
        return BusyError(cause, wait=wait)
    if 300 <= status < 400:
        advice = "Redirects are not followed: give the final address as --base-url."
        return GlitchError(cause, grace=0, advice=advice)
    if status in (400, 403, 413, 422, 451) or _ONE_CHOICE.search(said):
        return RejectedError(cause)
    return GlitchError(cause)


def _lasting(status: int, said: str, cause: str, wait: float) -> str | None:
    if status == 401:  # Its message is left out, since servers quote parts of the key.
        return f"refused the key, or needs one (HTTP 401). {CHECK_KEY}"
    if status == 402 or _NO_CREDIT.search(said):
        return f"says that the account has no credit: {cause}. Add some, and run this again."
    if wait > LONGEST_WAIT_SECONDS:
        return f"asks for a wait of {wait / 60:,.0f} minutes: {cause}. Run this again then."
    return None


def retry_after(headers: Mapping[str, str]) -> float:
    """Seconds that the server asks for, in any of the three ways it can; 0 if it doesn't."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) / per_second):
                return max(seconds, 0)
    with suppress(KeyError, ValueError, OverflowError):
        then = parsedate_to_datetime(headers["retry-after"])
        return max((then.replace(tzinfo=then.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
    return 0


def one_line(said: str) -> str:
    """A server's words, unable to flood or steer a terminal."""
    return printable(" ".join(said.split())[:LONGEST_MESSAGE])
