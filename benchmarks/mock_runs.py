"""What the benchmarks against a mock server share. They are run as `python -m benchmarks.NAME`."""

import subprocess
from pathlib import Path

from tests.support.mock_server import MockServer
from tests.support.workspaces import COMMAND

# Seven languages, 20 experiences and 10 questions.
PROMPTS = 1400


def start_run(server: MockServer, folder: Path, samples: int, *options: str) -> subprocess.Popen:
    """The whole battery, in a process of its own."""
    design = "--study", "battery", "--preset", "full", "--samples", str(samples), "--no-build"
    command = *COMMAND, "run", "mock", "--base-url", server.url, "-C", folder, *design, *options
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)
