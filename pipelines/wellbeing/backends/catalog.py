"""Open a backend by name. Its libraries are imported only when it is used."""

from collections.abc import Iterator
from contextlib import contextmanager

from wellbeing.backends.protocol import Backend
from wellbeing.backends.ray_resources import configure_ray
from wellbeing.backends.settings import BackendSettings
from wellbeing.backends.thinking import Thinking
from wellbeing.errors import WellbeingError


def open_backend(settings: BackendSettings) -> Backend:
    if settings.ray:
        configure_ray(settings.ray)
        with needs_extra("ray"):
            from wellbeing.backends.ray_backend import RayBackend
        return RayBackend(settings, open_backend)
    backend = _open_engine(settings)
    return Thinking(backend, settings.thinking_tokens) if settings.thinking else backend


def _open_engine(settings: BackendSettings) -> Backend:
    if settings.backend == "openai":
        from wellbeing.backends.http.backend import HttpBackend

        return HttpBackend(settings)
    if settings.backend == "vllm":
        with needs_extra("vllm"):
            from wellbeing.backends.vllm_backend import VllmBackend
        return VllmBackend(settings)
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
