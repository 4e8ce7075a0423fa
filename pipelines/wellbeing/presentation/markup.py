"""Putting data into pages so that it stays text.

Templates put data only inside block-level HTML, which Markdown passes through untouched.
"""

import hashlib
import math
import re
from functools import cache

from babel import Locale
from markupsafe import Markup, escape

# Markdown looks for fences and includes line by line, even inside HTML, and takes
# control characters for its own placeholders.
_INERT = {ord("\n"): "&#10;", ord("\r"): "&#13;", ord("`"): "&#96;"} | {
    code: "\ufffd" for code in range(0x20) if chr(code) not in "\n\r\t"
}
_ACTIVE = re.compile(f"[{re.escape(''.join(map(chr, _INERT)))}]")
_ESCAPED = re.compile("[&<>'\"]")
# A half such as 9.45 may be stored as a little less.
_NUDGE = 1e-9


class Verbatim(str):
    """Markdown that is the package's own, such as a query in a code fence."""

    __slots__ = ()


def inert(value: object) -> Markup:
    """What a template prints for any value."""
    if isinstance(value, Verbatim):
        return Markup(value)
    return Markup(_ACTIVE.sub(lambda found: _INERT[ord(found[0])], as_html(value)))


def as_html(value: object) -> str:
    """As `escape`, but quicker for the many cells that need nothing done."""
    is_ready = isinstance(value, Markup) or (type(value) is str and not _ESCAPED.search(value))
    return str(value if is_ready else escape(value))


def html(template: str, *values: object) -> Markup:
    """As `Markup.format`, which would take most of the time of a large site's tables."""
    return Markup(template.format(*map(as_html, values)))


def plain_title(text: str) -> str:
    """The theme prints titles unescaped, so only harmless characters are let through."""
    return re.sub(r"[^\w ./:+()-]", " ", text)


@cache
def slug(name: str) -> str:
    """A file name that is safe everywhere. The hash parts names that differ only in case."""
    words = re.sub(r"[^a-z0-9]+", "-", name.lower())[:60].strip("-") or "model"
    return f"{words}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


@cache
def language_name(code: str) -> str:
    return str(Locale("en").languages.get(code, code))


def decimal(value: float | None, places: int = 2) -> str:
    """Halves go away from zero, as in the SQL macro `fixed`."""
    if value is None:
        return "–"
    # Adding 0.0 turns the -0.0 of a tiny negative number into 0.0.
    rounded = round(value + math.copysign(_NUDGE, value), places) + 0.0
    return f"{rounded:,.{places}f}".replace("-", "−")


def percent(value: float | None, places: int = 0) -> str:
    return "–" if value is None else f"{decimal(100 * value, places)}%"


def as_words(identifier: str) -> str:
    return identifier.replace("_", " ").capitalize()


def with_code(description: str) -> Markup:
    """A declaration's description, with its `names` as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(description))))
