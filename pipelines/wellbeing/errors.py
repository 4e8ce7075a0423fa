"""Faults that a user can mend. The command line prints them without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

_DUCKDB_INTERRUPTS = ("Query interrupted", "INTERRUPT Error")


class WellbeingError(Exception):
    """Names the place, the cause and the way out."""


class UsageError(WellbeingError):
    """The request itself is wrong, such as an unknown study or language."""


def raise_if_interrupted(error: BaseException) -> None:
    """DuckDB, Arrow and imports of compiled modules turn Ctrl-C into errors of their own."""
    link: BaseException | None = error
    while link is not None:
        if isinstance(link, KeyboardInterrupt) or str(link).startswith(_DUCKDB_INTERRUPTS):
            raise KeyboardInterrupt from error
        link = link.__cause__ or link.__context__


@contextmanager
def all_or_nothing(assurance: str) -> Iterator[None]:
    """End any error's message with an assurance, such as "Nothing was run.", unless it has one."""
    try:
        yield
    except WellbeingError as error:
        if "Nothing was" in (message := str(error)):
            raise
        separator = "\n" if "\n" in message else " "
        kind = UsageError if isinstance(error, UsageError) else WellbeingError
        raise kind(f"{message}{separator}{assurance}") from error
