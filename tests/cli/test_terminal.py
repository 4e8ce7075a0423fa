"""Ctrl-C, and text that tries to steer the terminal."""

import csv
import io
import json
import logging
import signal
import threading

import duckdb
import pytest
from click.testing import _NamedTextIOWrapper

import wellbeing
from tests.support.workspaces import cli, rating_rows, store
from wellbeing.api import running_many
from wellbeing.results import building
from wellbeing.store.interrupting import interruptible
from wellbeing.studies.battery.tables import RATINGS

NAME = "m\x1b]0;title\x07\x9b\u202e"
SLOW = "SELECT max(hash(range)) FROM range(30_000_000_000)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    store(folder, {RATINGS: rating_rows([[7]], [[1]], model=NAME)})
    return folder


@pytest.fixture(autouse=True)
def usual_ctrl_c():
    """A process that was started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def press_ctrl_c_soon():
    main = threading.main_thread().ident
    threading.Timer(0.2, signal.pthread_kill, [main, signal.SIGINT]).start()


@pytest.fixture
def interrupted_build(monkeypatch):
    monkeypatch.setattr(building, "compute", lambda db, *_: press_ctrl_c_soon() or db.execute(SLOW))


@pytest.mark.usefixtures("interrupted_build")
def test_ctrl_c_during_a_query_is_an_interruption(folder):
    result = cli("build", "-C", folder)

    assert (result.exit_code, result.output[:19]) == (1, "Error: Interrupted.")
    with pytest.raises(KeyboardInterrupt):
        wellbeing.build(folder)


def test_the_query_is_stopped_without_the_main_threads_help(folder):
    signal.signal(signal.SIGINT, lambda *_: None)

    with interruptible(wellbeing.connect(folder)) as db:
        press_ctrl_c_soon()
        with pytest.raises(duckdb.InterruptException):
            db.execute(SLOW).fetchall()


def test_ctrl_c_during_one_models_query_stops_the_whole_config(folder, tmp_path, monkeypatch):
    def measure(*_):
        with interruptible(wellbeing.connect(folder)) as db:
            press_ctrl_c_soon()
            db.execute(SLOW)

    monkeypatch.setattr(running_many, "measure_model", measure)
    (tmp_path / "models.yml").write_text("models: [{model: a}, {model: b}]")

    result = cli("run", "--config", tmp_path / "models.yml", "-C", folder)

    assert ("Interrupted." in result.output, "Model 2" in result.output) == (True, False)


@pytest.mark.parametrize(
    "command",
    [
        *(["query", "FROM models", "--format", name] for name in ("table", "csv", "json")),
        ["query", "SELECT model::INTEGER FROM models"],
        ["query", "PIVOT models ON model"],
        ["status"],
        ["remove", NAME],
    ],
)
def test_a_terminal_is_shown_escapes_and_not_sent_them(folder, monkeypatch, command):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda _: True)

    shown = cli(*command, "-C", folder).output

    assert "]0;title" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_log_line_is_escaped(folder, monkeypatch):
    warn = logging.getLogger("wellbeing.anything").warning
    monkeypatch.setattr("wellbeing.api.inspecting.validate", lambda *_, **__: warn("%s", NAME))

    assert cli("validate", "-C", folder).stderr == "m\\x1b]0;title\\x07\\x9b\\u202e\n"


def test_piped_rows_stay_exact_and_json_stays_json_on_a_terminal(folder, monkeypatch):
    def printed(name):
        return cli("query", "SELECT model FROM models", "--format", name, "-C", folder).stdout

    assert list(csv.reader(io.StringIO(printed("csv"))))[1] == [NAME]
    assert "\x9b\u202e" in printed("json")
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda _: True)
    assert json.loads(printed("json")) == [{"model": NAME}]
