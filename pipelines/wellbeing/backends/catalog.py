"""Opening a backend by name. Each one's libraries are imported only when it is asked for."""

from collections.abc import Iterator
from contextlib import contextmanager

from wellbeing.backends.protocol import Backend
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError


def open_backend(settings: BackendSettings) -> Backend:
    with needs_extra("local"):
        from wellbeing.backends.local.backend import LocalBackend
    return LocalBackend(settings)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise WellbeingError(
            f"{error.name} is not installed. It comes with the extra ai-wellbeing[{extra}]: "
            f'in a clone of the project, run `pip install ".[{extra}]"`.'
        ) from error
