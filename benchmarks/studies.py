"""Time all that a study costs beside its model: planning, reading replies and storing them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from benchmarks.timing import seconds_of
from tests.support.scripted import Scripted, by_seed, run_scripted
from tests.support.surveys import turns
from wellbeing.studies.catalog import runnable

SIZES = {"quick": {}, "full": {"preset": "full"}, "200 samples": {"preset": "full", "samples": 200}}


def timed(study: str, design: dict) -> str:
    backend = Scripted(turns() if study == "survey" else by_seed)
    with TemporaryDirectory() as folder:
        seconds = seconds_of(run_scripted, Path(folder), backend, studies=study, **design)
    return f"{seconds:.1f} s for {len(backend.requests):,}"


def main() -> None:
    # Probes need a real model's activations; `benchmarks.probes` times them.
    studies = [name for name in runnable() if name != "probes"]
    rows = [[study, *(timed(study, design) for design in SIZES.values())] for study in studies]
    print(tabulate(rows, ["Seconds for so many requests", *SIZES]))


if __name__ == "__main__":
    main()
