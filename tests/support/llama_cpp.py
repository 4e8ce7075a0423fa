"""A real llama-server with SmolLM2 in it."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx2

from tests.support.gguf_model import TOOLS, model_file

SLOTS = 4
SECONDS_TO_LOAD = 120


def find_server() -> str | None:
    folders = [str(TOOLS / "llama.cpp" / "bin"), os.environ.get("PATH", "")]
    return shutil.which("llama-server", path=os.pathsep.join(folders))


@contextmanager
def llama_server(*options: str) -> Iterator[str]:
    """Yields its base URL."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [find_server(), "-m", model_file(), "--host", "127.0.0.1", "--port", str(port)]
    command += ["--parallel", str(SLOTS), "--ctx-size", str(2048 * SLOTS), "--threads", "1"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, *options], **quiet) as server:
        try:
            _wait_until_loaded(server, f"http://127.0.0.1:{port}/health")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _wait_until_loaded(server: subprocess.Popen, health: str) -> None:
    deadline = time.monotonic() + SECONDS_TO_LOAD
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if httpx2.get(health, trust_env=False).is_success:
                return
        time.sleep(0.1)
    raise RuntimeError(f"This did not start: {' '.join(map(str, server.args))}")
