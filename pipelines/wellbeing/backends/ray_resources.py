"""Ray's own settings, and each worker's share of the cluster and of a server's limits."""

import math
import os
from collections.abc import Mapping, Sequence

from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError

Resources = Mapping[str, float]
PARALLEL_OPTIONS = ("tensor_parallel_size", "pipeline_parallel_size")


def configure_ray(address: str) -> None:
    """Set the environment variables that Ray reads when it is imported."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == "local":
        # Despite its name, this is what keeps Ray on loopback, on Linux too.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")


def share_of_cluster(settings: BackendSettings, nodes: Sequence[Resources]) -> Resources:
    """Return each worker's resources. They must fit, or Ray would wait for them forever."""
    if settings.backend == "openai":
        return {"num_cpus": 0, "num_gpus": 0}
    gpus = [node["GPU"] for node in nodes if node.get("GPU")]
    if not gpus or settings.device == "cpu":
        cpus = [node["CPU"] for node in nodes if node.get("CPU")] or [0]
        # Ray gives a worker as many threads as it has whole processors.
        return {"num_cpus": min(cpus) // math.ceil(settings.workers / len(cpus)), "num_gpus": 0}
    if settings.backend == "local":
        workers_per_gpu = math.ceil(settings.workers / sum(gpus))
        return {"num_cpus": 0, "num_gpus": math.floor(100 / workers_per_gpu) / 100}
    gpus_each = math.prod(_size(settings, name) for name in PARALLEL_OPTIONS)
    if (room := int(sum(count // gpus_each for count in gpus))) < settings.workers:
        raise UsageError(
            f"The cluster has room for {room} vLLM workers of {gpus_each} GPUs, "
            f"not {settings.workers}. Lower --workers or tensor_parallel_size."
        )
    return {"num_cpus": 0, "num_gpus": gpus_each}


def share_of_limits(settings: BackendSettings) -> list[BackendSettings]:
    """Return each worker's settings, dividing --concurrency and --rate among the workers."""
    alone = settings.model_copy(update={"ray": None, "workers": 1})
    if settings.backend != "openai":
        return [alone] * settings.workers
    workers = min(settings.workers, settings.concurrency)
    rate = settings.rate and settings.rate / workers
    return [
        alone.model_copy(
            update={"concurrency": (settings.concurrency + place) // workers, "rate": rate}
        )
        for place in range(workers)
    ]


def _size(settings: BackendSettings, option: str) -> int:
    size = settings.engine_options.get(option, 1)
    if not isinstance(size, int) or size < 1:
        raise UsageError(f"The engine option {option} must be a whole number of GPUs.")
    return size
