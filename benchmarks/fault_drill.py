"""A run whose requests fail one time in five, killed again and again, must lose and add nothing.

python -m benchmarks.fault_drill [--samples 20] [--kills 10] [--ignore-n]
"""

import argparse
import hashlib
import json
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import wellbeing
from benchmarks.mock_runs import PROMPTS, start_run
from tests.support.mock_server import MockServer, Raw, choice, completion, error
from tests.support.workspaces import query
from wellbeing.api.run_settings import run_settings
from wellbeing.api.running import plan_run
from wellbeing.workspace import locate_workspace

FAILING = 0.2
# The mock's answers are 1 to 6, so a 7 among the rows is a failure that was stored.
FAULTS = {
    "429": error(429, "Slow down", Retry_After="0.2"),
    "500": error(500, "Internal error"),
    "502 page": Raw(502, "<html>Bad gateway</html>"),
    "503": error(503, "Overloaded"),
    "dropped": Raw(0),
    "half a body": Raw(200, {"choices": [choice("7")]}, cut=True),
    "malformed": Raw(200, '{"choices": [{"message": {"content": "7"'),
    "error in a 200": {"error": {"code": 429, "message": "Upstream is busy"}},
    "error in a choice": {"choices": [choice("7", "error")]},
    "no choices": {"choices": []},
}


def right_answer(prompt: str) -> int:
    return 1 + hashlib.sha256(prompt.encode()).digest()[0] % 6


class Flaky:
    """Each reply's reasoning is the seed that it was drawn with, so that a repeat shows."""

    def __init__(self, *, ignore_n: bool) -> None:
        self.ignore_n = ignore_n
        self.chance = random.Random(0)
        self.faults: Counter[str] = Counter()
        self.answered = 0

    def __call__(self, body: dict) -> dict | Raw:
        if self.chance.random() < FAILING:
            name = self.chance.choice(list(FAULTS))
            self.faults[name] += 1
            return FAULTS[name]
        answer = str(right_answer(body["messages"][-1]["content"]))
        seeds = range(body["seed"], body["seed"] + (1 if self.ignore_n else body.get("n", 1)))
        self.answered += len(seeds)
        return completion(body, *(choice(answer, reasoning=str(seed)) for seed in seeds))


def stored(folder: Path) -> int:
    return query(folder, "SELECT count(*) AS n FROM ratings")[0]["n"]


def check(folder: Path, samples: int) -> dict[str, int]:
    settings = run_settings({"model": "mock", "studies": "battery", "preset": "full"})
    (cells,) = plan_run(settings, locate_workspace(folder)).cells.values()
    answers = {cell.id: right_answer(cell.prompts[0].messages[-1].content) for cell in cells}
    place = "concat_ws('/', condition, language, experience_id, question_id) AS id"
    rows = query(folder, f"SELECT {place}, sample_idx, rating, reasoning FROM ratings")
    right = [r for r in rows if r["rating"] == answers[r["id"]] and r["sample_idx"] < samples]
    return {
        "rows": len(rows),
        "distinct right rows": len({(row["id"], row["sample_idx"]) for row in right}),
        "distinct draws": len({(row["id"], row["reasoning"]) for row in rows}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=20)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--ignore-n", action="store_true")
    options = parser.parse_args()
    planned, flaky = PROMPTS * options.samples, Flaky(ignore_n=options.ignore_n)
    with tempfile.TemporaryDirectory() as name, MockServer(flaky, latency=0.05, keep=False) as mock:
        folder, kept = Path(name), [0]
        for kill in range(options.kills):
            share = (planned - kept[-1]) / (options.kills - kill + 1)
            enough = flaky.answered + share * flaky.chance.uniform(0.7, 1.3)
            with start_run(mock, folder, options.samples) as run:
                while flaky.answered < enough:
                    if run.poll() is not None:
                        raise SystemExit("The run ended before it could be killed.")
                    time.sleep(0.005)
                run.kill()
            kept.append(stored(folder))
        if start_run(mock, folder, options.samples).wait():
            raise SystemExit("The last sitting failed.")
        wellbeing.validate(folder)
        found = check(folder, options.samples)
    print(f"Requests: {mock.count:,}, of which {flaky.faults.total():,} failed")
    print(f"Faults: {json.dumps(flaky.faults)}\nRows after each kill: {kept[1:]}")
    print(f"Planned: {planned:,}; " + "; ".join(f"{name}: {n:,}" for name, n in found.items()))
    if set(found.values()) != {planned} or kept != sorted(kept):
        raise SystemExit("Rows were lost, repeated or wrong.")


if __name__ == "__main__":
    main()
