"""The manual says what the program does."""

import re
import shlex
from pathlib import Path

import click
import pytest

import wellbeing
from tests.support.generated_docs import CHART, GENERATED, chart
from tests.support.workspaces import REPOSITORY, cli
from wellbeing.cli.main import main

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
MANUAL = "\n".join(p.read_text(encoding="utf-8") for p in PAGES if p.name != "commands.md")
COMMANDS = [
    shlex.split(line, comments=True)
    for line in re.findall(r"^ *wellbeing (.*)", MANUAL.replace("\\\n", ""), re.MULTILINE)
]


@pytest.mark.parametrize("path", GENERATED, ids=str)
def test_generated_text_is_current(path):
    assert (REPOSITORY / path).read_text(encoding="utf-8") == GENERATED[path](), "Run `make docs`."


def test_the_readmes_chart_is_current():
    assert chart()[1] in (REPOSITORY / CHART).read_text(encoding="utf-8"), "Run `make docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))

    assert [link for link in links if not (page.parent / link).exists()] == []


def headings(page: Path) -> set[str]:
    """The ids that GitHub gives to a page's headings."""
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text(encoding="utf-8"))

    assert [
        (file, heading)
        for file, heading in links
        if heading not in headings(page.parent / (file or page.name))
    ] == []


def test_the_readme_lists_every_page():
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    contents = readme.partition("## Manual")[2]

    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in contents] == []


def test_every_command_shown_has_the_options_shown():
    for words in COMMANDS:
        command = main
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command, words = command.commands[words[0]], words[1:]
        known = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if word.startswith("-")} <= known


def test_every_query_shown_runs(monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    typed = [words[1] for words in COMMANDS if words[0] == "query"]
    blocks = re.findall(r"```sql\n(?!-- studies/)(.*?)```", MANUAL, re.DOTALL)

    results = {sql: cli("query", "--", sql).exit_code for sql in typed + blocks}

    assert typed
    assert blocks
    assert results == dict.fromkeys(results, 0)


def test_the_python_example_of_querying_runs(monkeypatch, capfd):
    monkeypatch.chdir(REPOSITORY)
    page = (REPOSITORY / "docs/querying.md").read_text(encoding="utf-8")

    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {"wellbeing": wellbeing})

    assert "rated" in capfd.readouterr().out
