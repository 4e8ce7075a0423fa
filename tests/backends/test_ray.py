"""A real local Ray cluster, and how workers share one."""

import ipaddress
import subprocess
import time
from itertools import count
from pathlib import Path

import psutil
import pytest

from tests.support.mock_server import MockServer, ignoring_n
from tests.support.models import save_tiny_chat_model
from tests.support.ray_cluster import two_nodes
from tests.support.workspaces import COMMAND, cli, query, values
from wellbeing.backends.ray_resources import share_of_cluster, share_of_limits
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError

DESIGN = (
    "--study",
    "battery",
    "--languages",
    "en",
    "--experiences",
    6,
    "--questions",
    3,
    "--no-build",
)


def test_killing_a_worker_changes_no_row(tmp_path, monkeypatch):
    monkeypatch.setenv("MINE", key := "made-up-key-0123456789")
    turn, workers, listening, logs = count(), [], [], set()

    def killing(body):
        if next(turn) == 20:
            cluster = psutil.Process().children(recursive=True)
            for process in filter(lambda each: each.status() != psutil.STATUS_ZOMBIE, cluster):
                sockets = process.net_connections()
                listening.extend(s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN)
                if any(s.raddr and s.raddr.port == server.server_port for s in sockets):
                    workers.append(process)
                    logs.update(Path(file.path).parent for file in process.open_files())
            workers[0].kill()
        return ignoring_n(body)

    with MockServer(ignoring_n, latency=0.02) as server:
        options = *DESIGN, "--base-url", server.url, "--api-key-env", "MINE", "--concurrency", 4
        cli("run", "m", *options, "-C", tmp_path / "alone")
        server.script = killing
        result = cli("run", "m", *options, "--ray", "local", "--workers", 2, "-C", tmp_path / "ray")

    assert result.exit_code == 0, result.output
    assert len(workers) == 2
    alone, on_ray = (query(tmp_path / x, "FROM ratings ORDER BY ALL") for x in ("alone", "ray"))
    assert len(alone) == 54
    assert on_ray == alone
    assert {request.headers["authorization"] for request in server.received} == {f"Bearer {key}"}
    addresses = [ipaddress.ip_address(ip.removeprefix("::ffff:")) for ip in listening]
    assert addresses
    assert all(address.is_loopback for address in addresses)
    written = [file for folder in logs if folder.name == "logs" for file in folder.glob("*.*")]
    assert written
    assert not any(key.encode() in file.read_bytes() for file in written)


@pytest.mark.slow
def test_removing_a_node_leaves_its_work_to_the_other(tmp_path):
    model = save_tiny_chat_model(tmp_path / "model", sharpness=3)
    design = model, *DESIGN, "--samples", 30, "--max-tokens", 4, "--questions", 10
    options = *design, "--experiences", 20, "--dtype", "float32", "--label", "m"

    with two_nodes() as cluster:
        command = (
            *COMMAND,
            "run",
            *options,
            "--ray",
            cluster.address,
            "--workers",
            2,
            "-C",
            tmp_path / "ray",
        )
        with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as run:
            try:
                while run.poll() is None and not any(tmp_path.glob("ray/.wellbeing/journal/*/*")):
                    time.sleep(0.02)
                cluster.remove_second_node()
                said = run.communicate(timeout=180)[1]
            finally:
                run.kill()

    assert run.returncode == 0, said
    assert "A Ray worker is gone" in said
    assert values(tmp_path / "ray", "SELECT count(*) FROM ratings") == [(6000,)]
    cli("run", *options, "--experiences", 2, "-C", tmp_path / "alone")
    alone, on_ray = (set(values(tmp_path / x, "FROM ratings")) for x in ("alone", "ray"))
    assert len(alone & on_ray) > 590


@pytest.mark.parametrize(
    ("settings", "nodes", "share"),
    [
        ({"workers": 2}, [{"CPU": 8}], (4, 0)),
        ({"workers": 3}, [{"CPU": 2}], (0, 0)),
        ({"workers": 3}, [{"CPU": 8, "GPU": 2}], (0, 0.5)),
        ({"workers": 2, "device": "cpu"}, [{"CPU": 8, "GPU": 2}], (4, 0)),
        ({"workers": 2, "backend": "openai"}, [{"CPU": 8, "GPU": 2}], (0, 0)),
        (
            {"workers": 2, "backend": "vllm", "engine_options": {"tensor_parallel_size": 4}},
            [{"CPU": 4}, {"CPU": 64, "GPU": 8}],
            (0, 4),
        ),
    ],
)
def test_each_workers_share_fits_the_cluster(settings, nodes, share):
    given = share_of_cluster(BackendSettings(model="m", ray="local", **settings), nodes)

    assert (given["num_cpus"], given["num_gpus"]) == share


def test_more_engines_than_gpus_are_refused_not_waited_for():
    settings = BackendSettings(model="m", backend="vllm", ray="local", workers=3)

    with pytest.raises(UsageError, match="room for 2"):
        share_of_cluster(settings, [{"GPU": 2}])


def test_workers_together_keep_to_a_servers_limits():
    settings = BackendSettings(model="m", backend="openai", ray="local", workers=3, rate=90)

    shares = share_of_limits(settings)

    assert sum(share.concurrency for share in shares) == settings.concurrency
    assert sum(share.rate for share in shares) == 90
