"""Time the leaderboard's import and all its statistics, at its own size and at a multiple.

    python -m benchmarks.leaderboard_import PATH [--times 10]

PATH is a clone of github.com/sdeture/futureTBD. The larger set repeats its models under new names.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.timing import cost_of
from tests.support.workspaces import COMMAND
from wellbeing.importers.futuretbd.files import INDEX, find_clone


def repeated(source: Path, times: int, folder: Path) -> int:
    """Write the copies, and return how many conversations they hold."""
    folder.mkdir()
    slugs, conversations = [], 0
    for file in find_clone(source).files:
        rows = json.loads(file.read_bytes())
        for copy in range(times):
            # The withdrawn prose is not copied: filler of its length takes as long to read.
            renamed = [
                {
                    **row,
                    "model": f"{row['model']}-{copy}",
                    "subjective_reflection": "x" * len(row["subjective_reflection"].strip()),
                }
                for row in rows
            ]
            slugs.append(f"{file.stem}-{copy}")
            (folder / f"{slugs[-1]}.json").write_text(json.dumps(renamed), encoding="utf-8")
            conversations += len(rows)
    (folder / INDEX).write_text(json.dumps([{"slug": slug} for slug in slugs]), encoding="utf-8")
    return conversations


def timed(*arguments: object) -> float:
    cost = cost_of(*COMMAND, *arguments)
    click.echo(f"  {arguments[0]}: {cost}")
    return cost.seconds


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--times", default=10, type=click.IntRange(min=1))
def main(path: Path, times: int) -> None:
    totals = []
    for size in sorted({1, times}):
        with TemporaryDirectory() as scratch:
            clone, workspace = Path(scratch, "clone"), Path(scratch, "workspace")
            click.echo(f"{repeated(path, size, clone):,} conversations")
            totals.append(
                timed("import", "futuretbd", clone, "--no-build", "-C", workspace)
                + timed("build", "--no-site", "-C", workspace)
            )
        click.echo(f"  in all: {totals[-1]:.1f} s, {totals[-1] / totals[0]:.1f} times the first")


if __name__ == "__main__":
    main()
