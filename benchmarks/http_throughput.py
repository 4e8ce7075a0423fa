"""How full a run keeps 64 slots on a mock with 200 ms latency, and how its memory grows.

python -m benchmarks.http_throughput [--rows 28000 280000 1000000] [--ignore-n]

The ideal is 320 requests a second. The rate is taken from the first request to the last reply.
"""

import argparse
import math
import tempfile
import time
from pathlib import Path

import psutil
from tabulate import tabulate

from benchmarks.mock_runs import PROMPTS, start_run
from tests.support.mock_server import MockServer, by_seed, ignoring_n
from tests.support.workspaces import query

LATENCY, CONCURRENCY = 0.2, 64
SECONDS_BETWEEN_LOOKS = 0.05


def measure(rows: int, *, ignore_n: bool) -> dict[str, str]:
    times: list[float] = []

    def answer(body: dict) -> dict:
        times.append(time.monotonic())
        return ignoring_n(body) if ignore_n else by_seed(body)

    memory: list[tuple[float, int]] = []
    with (
        tempfile.TemporaryDirectory() as name,
        MockServer(answer, latency=LATENCY, keep=False) as server,
    ):
        start, samples = time.monotonic(), math.ceil(rows / PROMPTS)
        run = start_run(server, Path(name), samples, "--concurrency", str(CONCURRENCY))
        process = psutil.Process(run.pid)
        while run.poll() is None:
            memory.append((time.monotonic(), process.memory_info().rss))
            time.sleep(SECONDS_BETWEEN_LOOKS)
        whole = time.monotonic() - start
        stored = query(Path(name), "SELECT count(*) AS n FROM ratings")[0]["n"]
    if run.returncode or stored != samples * PROMPTS:
        raise SystemExit(f"The run stored {stored:,} rows and exited with {run.returncode}.")
    rate = len(times) / (times[-1] - times[0] + LATENCY)
    return {
        "rows": f"{stored:,}",
        "requests": f"{len(times):,}",
        "a second": f"{rate:.0f}",
        "of the ideal": f"{rate * LATENCY / CONCURRENCY:.0%}",
        "whole command": f"{whole:.1f} s",
        "peak while asking": f"{max(rss for at, rss in memory if at <= times[-1]) / 1e6:.0f} MB",
        "peak with the merge": f"{max(rss for _, rss in memory) / 1e6:.0f} MB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[28_000, 280_000, 1_000_000])
    parser.add_argument("--ignore-n", action="store_true")
    options = parser.parse_args()
    print(tabulate([measure(rows, ignore_n=options.ignore_n) for rows in options.rows], "keys"))


if __name__ == "__main__":
    main()
