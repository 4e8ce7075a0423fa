"""Time the commands that need no model, each in a process of its own, on made-up rows."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.made_up import add_measured, fill_with_ratings, measure_original, write_leaderboard
from benchmarks.pages import report_pages
from benchmarks.timing import Cost, cost_of, interleaved, ratio, spread
from tests.support.workspaces import COMMAND

USUAL_RATINGS, USUAL_CONVERSATIONS = 84_000, 9_163


def usual(scratch: Path, times: int = 1) -> None:
    """Every command, on a workspace the size of both public studies."""
    folder = _with_ratings(scratch, USUAL_RATINGS * times)
    clone = _elsewhere(write_leaderboard, scratch / "clone", USUAL_CONVERSATIONS * times)
    for arguments in (
        ("--help",),
        ("import", "futuretbd", clone, "--no-build"),
        ("build", "--no-site"),
        ("validate",),
        ("query", "SELECT model, avg(rating) FROM ratings GROUP BY ALL"),
        ("status",),
        ("reparse", "--no-build"),
        ("build",),
        ("export",),
    ):
        _report(folder, *arguments)
    _report(scratch / "other", "import", "package", folder, "--no-build")


def tenfold(scratch: Path) -> None:
    """The same, at ten times the size."""
    usual(scratch, times=10)


def validate(scratch: Path) -> None:
    """`validate` against stock Frictionless, on a million ratings."""
    folder = _with_ratings(scratch, 1_000_000)
    stock = sys.executable, "-m", "frictionless", "validate", folder / "datapackage.json"
    rivals = {
        "ours": lambda: cost_of(*COMMAND, "validate", "-C", folder).seconds,
        "frictionless": lambda: cost_of(*stock).seconds,
    }
    seconds = interleaved(rivals, rounds=2)
    for name, values in seconds.items():
        click.echo(f"{name}: {spread(values, ' s')}")
    click.echo(f"ratio: {ratio(seconds['frictionless'], seconds['ours'])}")


def huge(scratch: Path) -> None:
    """Ten million ratings."""
    folder = _with_ratings(scratch, 10_000_000)
    costs = _report(folder, "build", "--no-site"), _report(folder, "validate")
    click.echo(f"both: {Cost(sum(c.seconds for c in costs), max(c.megabytes for c in costs))}")


def build(scratch: Path, sizes: Sequence[int] = (200, 500)) -> None:
    """`build` with many measured models: from nothing, with nothing changed, and with one more."""
    _elsewhere(measure_original, original := scratch / "original")
    for models in sizes:
        folder = scratch / str(models)
        _elsewhere(add_measured, folder, original, range(1, models + 1))
        full = cost_of(*COMMAND, "-C", folder, "build")
        click.echo(f"{models} models from nothing: {full}")
        click.echo(f"  nothing changed: {cost_of(*COMMAND, '-C', folder, 'build')}")
        _elsewhere(add_measured, folder, original, range(models + 1, models + 2))
        more = cost_of(*COMMAND, "-C", folder, "build")
        click.echo(f"  one more: {more}, {more.seconds / full.seconds:.0%} of the first")
        report_pages(folder / "site")


PARTS = {part.__name__: part for part in (usual, tenfold, validate, huge, build)}


def _with_ratings(scratch: Path, rows: int) -> Path:
    _elsewhere(fill_with_ratings, scratch / "workspace", rows)
    return scratch / "workspace"


def _elsewhere(work: Callable[..., Path | None], *arguments: object) -> Path | None:
    """A command's peak memory would start from this process's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as other:
        return other.submit(work, *arguments).result()


def _report(folder: Path, *arguments: object) -> Cost:
    cost = cost_of(*COMMAND, "-C", folder, *arguments)
    shown = " ".join(word for word in map(str, arguments) if not {"/", " "} & set(word))
    click.echo(f"{shown:32}{cost}")
    return cost


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: Sequence[str]) -> None:
    for name in parts or PARTS:
        click.echo(f"\n== {name}: {PARTS[name].__doc__}")
        with TemporaryDirectory() as scratch:
            PARTS[name](Path(scratch))


if __name__ == "__main__":
    main()
