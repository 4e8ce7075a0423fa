"""A run that stores nothing leaves a finished measurement as it was."""

from collections.abc import Callable
from itertools import count

import pytest

import wellbeing
from tests.support.mock_server import MockServer, error


def measure(server, workspace, **design):
    settings = {"studies": ["battery"], "languages": ["en"], "samples": 1, **design}
    wellbeing.run("m", workspace=workspace, base_url=server.url, build=False, **settings)


def planned_and_runs(workspace):
    with wellbeing.connect(workspace) as db:
        return db.sql("SELECT sum(samples), (SELECT count(*) FROM runs) FROM prompts").fetchall()[0]


def failing_after(answers: int, status: int) -> Callable[[object], object]:
    asked = count()
    return lambda _: "4" if next(asked) < answers else error(status, "No.")


@pytest.mark.parametrize(
    ("status", "larger"),
    [(401, {"preset": "full"}), (400, {"samples": 2}), (401, {"languages": ["en", "es"]})],
)
def test_a_larger_design_without_any_reply_is_not_planned(tmp_path, status, larger):
    with MockServer(failing_after(20, status)) as server:
        measure(server, tmp_path)
        with pytest.raises(wellbeing.WellbeingError):
            measure(server, tmp_path, **larger)

    assert planned_and_runs(tmp_path) == (20, 1)
    wellbeing.validate(tmp_path)


def test_a_larger_design_with_some_replies_stays_planned(tmp_path):
    with MockServer(failing_after(25, 400)) as server:
        measure(server, tmp_path)
        with pytest.raises(wellbeing.WellbeingError):
            measure(server, tmp_path, samples=2)

    assert planned_and_runs(tmp_path) == (40, 2)
