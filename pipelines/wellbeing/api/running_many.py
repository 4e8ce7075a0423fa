"""Measuring every model of a config file."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from wellbeing.api import building
from wellbeing.api.config_file import read_config
from wellbeing.api.dry_running import Estimate, estimate
from wellbeing.api.run_settings import RunSettings
from wellbeing.api.running import measure_model, raise_if_unfinished
from wellbeing.errors import WellbeingError, raise_if_interrupted
from wellbeing.runner.measuring import Measurement
from wellbeing.workspace import StrPath, locate_workspace, open_workspace

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sweep:
    """`failures` holds the label of each model that did not finish, and why."""

    finished: list[Measurement] = field(default_factory=list)
    failures: list[tuple[str, str]] = field(default_factory=list)

    def raise_if_failed(self) -> None:
        if self.failures:
            total = len(self.finished) + len(self.failures)
            causes = (f"{label}: {cause}" for label, cause in self.failures)
            raise WellbeingError(
                "\n".join([f"{len(self.failures)} of {total} models did not finish.", *causes])
            )


def run_config(
    config: StrPath, *, workspace: StrPath = ".", build: bool = True, **overrides: object
) -> Sweep:
    """Run each model in turn, whatever became of those before, and build once at the end."""
    runs = _read(config, workspace, overrides)
    open_workspace(workspace, bringing_data=True)
    sweep = Sweep()
    for number, settings in enumerate(runs, start=1):
        label = settings.label or settings.model
        log.info("Model %d of %d: %s", number, len(runs), label)
        try:
            measurement = measure_model(settings, workspace)
            raise_if_unfinished(measurement)
            sweep.finished.append(measurement)
        except Exception as error:  # Such as running out of memory, which a smaller model won't.
            raise_if_interrupted(error)
            known = isinstance(error, WellbeingError)
            sweep.failures.append((label, str(error) if known else repr(error)))
            log.warning("%s did not finish.", label, exc_info=not known)
    if build:
        building.build(workspace)
    return sweep


def dry_run_config(
    config: StrPath, *, workspace: StrPath = ".", **overrides: object
) -> list[Estimate]:
    runs = _read(config, workspace, overrides)
    return [study for settings in runs for study in estimate(settings, workspace)]


def _read(config: StrPath, workspace: StrPath, given: Mapping[str, object]) -> list[RunSettings]:
    return read_config(Path(config).expanduser(), locate_workspace(workspace), given)
