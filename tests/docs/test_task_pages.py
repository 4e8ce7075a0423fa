"""The pages for a lab's own questions, each run from top to bottom in an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

import wellbeing
from tests.support.mock_server import MockServer
from tests.support.workspaces import REPOSITORY, cli
from wellbeing.api import building

BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
# What each page's commands must print, besides the headings of the tables that it shows.
PRINTED = {
    "system-prompts.md": "system_hash",
    "comparing.md": "Shown to be within 1.5",
    "own-items.md": "from 0 (very bad) to 10 (very good)",
    "conversations.md": "recovery",
    "exit.md": "minus neutral",
    "reports.md": "Wrote report.tex",
}


@pytest.mark.parametrize("name", PRINTED)
def test_a_page_does_what_it_says(name, tmp_path, monkeypatch, capfd, tiny_chat_model):
    page = (REPOSITORY / "docs" / name).read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    # Other tests build the site, which would take most of the time here.
    build, run = building.build, wellbeing.run
    monkeypatch.setattr(building, "build", lambda workspace: build(workspace, site=False))
    printed, shown = "", ""
    with MockServer(lambda _: "4") as server:
        monkeypatch.setattr(wellbeing, "run", lambda *a, **k: run(*a, base_url=server.url, **k))
        for language, title, code in BLOCK.findall(page):
            if title:
                Path(title).write_text(code, encoding="utf-8")
            elif language == "python":
                exec(code, {})
            elif language == "text":
                shown += code
            else:
                printed += "".join(
                    typed(line, server, tiny_chat_model) for line in code.splitlines()
                )

    assert PRINTED[name] in printed + capfd.readouterr().out
    assert headings(shown) <= headings(printed)


def typed(line: str, server: MockServer, local_model: Path) -> str:
    words = shlex.split(line)[1:]
    if "--chat-template" in words:
        words = [str(local_model) if word.endswith("MODEL") else word for word in words]
        words += ["--experiences", "4", "--samples", "1", "--max-tokens", "1"]
    elif words[0] == "run":
        words += ["--base-url", server.url]
    result = cli(*words)
    assert result.exit_code == 0, result.output
    return result.output


def headings(output: str) -> set[tuple[str, ...]]:
    return {
        tuple(line.split()) for line in re.findall(r"^(.+)\n-+(?: +-+)+$", output, re.MULTILINE)
    }
