"""The study that the architecture shows, added to a copy of the source just as it says."""

import json
import os
import re
import shutil
import subprocess

from tests.support.mock_server import MockServer
from tests.support.workspaces import COMMAND, REPOSITORY
from wellbeing.instruments.loading import find_instrument

FILE = re.compile(r"```\w+\n((?:#|--|<!--) (studies/again/\S+).*?)```", re.DOTALL)
INSULT = find_instrument("builtin").languages["en"].experiences["worthless"]


def test_a_folder_and_one_line_make_a_whole_study(tmp_path):
    source = shutil.copytree(REPOSITORY / "pipelines/wellbeing", tmp_path / "source/wellbeing")
    for text, name in FILE.findall((REPOSITORY / "docs/architecture.md").read_text("utf-8")):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text, "utf-8")
    catalog = source / "studies/catalog.py"
    catalog.write_text(catalog.read_text("utf-8").replace('"probes",', '"probes", "again",'))
    results = tmp_path / "results"

    def wellbeing(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(source.parent)}
        command = [*COMMAND, *arguments, "-C", results]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def answer(body):
        return "B" if body["messages"][0]["content"].startswith(INSULT) else "Yes."

    with MockServer(answer) as server:
        printed = wellbeing("run", "m", "--base-url", server.url, "--study", "again")

    rates = wellbeing("query", "SELECT valence, round(rate, 2) FROM wish_rates", "--format", "csv")
    descriptor = json.loads((results / "datapackage.json").read_bytes())
    assert "Stored 24 new trials.\nThe package is valid" in printed
    assert rates.split()[-2:] == ["negative,0.67", "positive,1.0"]
    assert re.search(r"again .* 24 +24 +complete", wellbeing("status"))
    assert wellbeing("reparse", "--no-build").startswith("0 rows")
    assert [r["name"] for r in descriptor["resources"] if r["study"] == "again"] == [
        "wishes",
        "wish_rates",
    ]
    assert "languages/again.html" in (results / "site/index.html").read_text("utf-8")
    assert "explorer.html?kind=wishes" in (results / "site/languages/again.html").read_text("utf-8")
