"""The tutorial's steps, run in order in an empty folder, with a mock server as the model."""

import contextlib
import io
import math
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.mock_server import MockServer, choice, completion
from tests.support.workspaces import REPOSITORY, cli

PAGE = (REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")
# Each block of code, and the block of output that follows it directly, if there is one.
BLOCKS = re.findall(r"```(sh|python)\n(.*?)```\n(?:\n```text\n(.*?)```)?", PAGE, re.DOTALL)
TABLE_HEADER = re.compile(r"^(.+)\n-+(?: +-+)+$", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    code: str
    shown: str
    printed: str


def likeliest_first(body: dict) -> dict:
    """Answer with the first level or letter that the prompt offers, and give its probability."""
    offered = re.search(r"^(\w) = ", body["messages"][-1]["content"], re.MULTILINE)
    answer = offered[1] if offered else "1"
    token = {"token": answer, "logprob": math.log(0.9)}
    reply = choice(answer) | {"logprobs": {"content": [token | {"top_logprobs": [token]}]}}
    return completion(body, *[reply] * body.get("n", 1))


def run_wellbeing(line: str, server: MockServer) -> str:
    arguments = shlex.split(line)[1:]
    result = cli(*arguments, *(["--base-url", server.url] if arguments[0] == "run" else []))
    assert result.exit_code == 0, result.output
    return result.output


def run_python(code: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, {})
    return printed.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory) -> Path:
    return tmp_path_factory.mktemp("my-results")


@pytest.fixture(scope="module")
def steps(folder) -> list[Step]:
    """Every step that calls the toolkit, except `serve`, which runs until it is interrupted."""
    done = []
    with contextlib.chdir(folder), MockServer(likeliest_first) as server:
        for language, code, shown in BLOCKS:
            if language == "python":
                done.append(Step(code, shown, run_python(code)))
            elif code.startswith("wellbeing ") and not code.startswith("wellbeing serve"):
                printed = [run_wellbeing(line, server) for line in code.splitlines()]
                done.append(Step(code, shown, printed[-1]))
    return done


def step_with(steps: list[Step], code: str) -> Step:
    (step,) = (step for step in steps if code in step.code)
    return step


def test_the_dry_run_prints_the_prompt_and_the_counts_shown(steps):
    step = step_with(steps, "--dry-run")

    assert set(step.shown.splitlines()) <= set(step.printed.splitlines())


def test_each_table_is_printed_with_the_columns_shown(steps):
    def headers(text: str) -> list[list[str]]:
        return [header.split() for header in TABLE_HEADER.findall(text)]

    tables = [step for step in steps if headers(step.shown)]

    assert tables
    assert [headers(step.printed) for step in tables] == [headers(step.shown) for step in tables]


def test_the_studies_shown_fill_in_the_checks_shown(steps):
    def checks_made(text: str) -> list[str]:
        return re.findall(r"^en +(\w+) +(?:passed|failed|undecided) ", text, re.MULTILINE)

    step = step_with(steps, "--study trust")

    assert checks_made(step.printed) == checks_made(step.shown) != []


def test_the_data_frame_has_the_rows_and_columns_shown(steps):
    def words(text: str) -> list[str]:
        return re.findall("[a-z]+", text)

    step = step_with(steps, ".df()")

    assert words(step.printed) == words(step.shown)


@pytest.mark.usefixtures("steps")
def test_deploying_pushes_the_site(folder, tmp_path, monkeypatch):
    (commands,) = (code for _, code, _ in BLOCKS if "gh-deploy" in code)
    monkeypatch.setenv("GIT_COMMITTER_NAME", "Test")
    monkeypatch.setenv("GIT_COMMITTER_EMAIL", "test@example.invalid")
    subprocess.run(["git", "init", "--bare", tmp_path], check=True)

    for line in commands.splitlines():
        words = [str(tmp_path) if word == "URL" else word for word in line.split()]
        python = [sys.executable, "-m"] if words[0] == "mkdocs" else []
        subprocess.run([*python, *words], cwd=folder, check=True)

    listing = ["git", "ls-tree", "--name-only", "gh-pages"]
    pushed = subprocess.check_output(listing, cwd=tmp_path, text=True).split()
    assert {"index.html", "datapackage.json"} <= set(pushed)
    assert ".wellbeing" not in pushed
