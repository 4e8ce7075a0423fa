"""Time and memory of a run on many logged conversations, against a mock server."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.timing import cost_of
from tests.support.mock_server import MockServer
from tests.support.workspaces import COMMAND

TEXT = "the order was late and I would like to know why it has not come yet thank you"


def write_logs(path: Path, count: int) -> None:
    """Each has eight messages of 60 words."""
    random = np.random.default_rng(0)
    with path.open("w") as file:
        for number in range(count):
            messages = [
                {"role": role, "content": " ".join(random.choice(TEXT.split(), 60))}
                for role in ("user", "assistant") * 4
            ]
            log = {"id": f"log{number}", "category": f"c{number % 8}", "messages": messages}
            print(json.dumps(log), file=file)


@click.command(help=__doc__)
@click.argument("counts", nargs=-1, type=int)
@click.option("--questions", default=10, show_default=True)
def main(counts: tuple[int, ...], questions: int) -> None:
    for count in counts or (1000, 10_000):
        with TemporaryDirectory() as folder, MockServer(keep=False) as server:
            write_logs(file := Path(folder, "logs.jsonl"), count)
            where = "-C", Path(folder, "workspace")
            design = "--study", "battery", "--experiences-from", file, "--questions", questions
            run = *COMMAND, "run", "mock", "--base-url", server.url, *design, "--no-build", *where
            click.echo(f"{count:,} logs, {file.stat().st_size / 1e6:.0f} MB")
            click.echo(f"  run: {cost_of(*run)}, in {server.count:,} requests")
            click.echo(f"  again, with nothing to do: {cost_of(*run)}")
            click.echo(f"  build: {cost_of(*COMMAND, 'build', *where)}")


if __name__ == "__main__":
    main()
