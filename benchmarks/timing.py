"""Timing rivals in turns, and saying how they compare."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import NamedTuple, TypeVar

import click

T = TypeVar("T")


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def interleaved(rivals: Mapping[str, Callable[[], T]], rounds: int) -> dict[str, list[T]]:
    """The order turns round each time, so that a drift in the machine's speed favours nobody."""
    results: dict[str, list[T]] = {name: [] for name in rivals}
    for turn in range(rounds):
        for name in reversed(rivals) if turn % 2 else rivals:
            results[name].append(rivals[name]())
    return results


def spread(values: Sequence[float], unit: str) -> str:
    return f"{median(values):.2f}{unit} ({min(values):.2f}-{max(values):.2f})"


def ratio(theirs: Sequence[float], ours: Sequence[float]) -> str:
    """The median over the rounds, with the least and the greatest."""
    return spread([their / our for their, our in zip(theirs, ours, strict=True)], "x")


def seconds_of(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def cost_of(*command: object) -> Cost:
    """Of a command in a process of its own, which must succeed."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise click.ClickException(f"{' '.join(process.args)} failed.")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)
