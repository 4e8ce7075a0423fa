"""The report's files, and LaTeX compiling them."""

import re
import shutil
import subprocess
from html import escape, unescape

import markdown as python_markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wellbeing
from tests.support.scripted import run_scripted
from tests.support.workspaces import cli, one
from wellbeing.papers.escaping import latex, markdown, one_line

HOSTILE = r"[a]_b & 5% #1 $x^2$ ~ \input{/etc/passwd} <script>|*b*| é中😀 --'' http://x.y"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    small = {"languages": "en,zh", "experiences": 4}
    run_scripted(folder, label=HOSTILE, studies="trust,categories,survey", samples=2, **small)
    run_scripted(folder, label="plain", studies="battery,turns", languages="en", temperature=0.7)
    (questions := folder / "é_q.csv").write_text("text\nFrom -3 (bad) to 3 (good)?\n", "utf-8")
    run_scripted(folder, label="plain", questions_from=questions)
    wellbeing.report(workspace=folder)
    return folder


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed.")
def test_the_latex_compiles_with_every_citation(folder, tmp_path):
    copy = shutil.copytree(folder / "report", tmp_path / "copy")
    typeset = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report"]

    for command in (typeset, ["bibtex", "report"], typeset, typeset):
        done = subprocess.run(command, cwd=copy, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout[-1500:]

    assert not re.search(b"undefined|multiply|too large|Overfull", done.stdout)
    assert b"passwd" not in done.stdout


def test_tables_hold_the_results_figures(folder):
    gap = one(folder, "gaps", model="plain", instrument="builtin")

    table = (folder / "report/tables/gaps-builtin.md").read_text(encoding="utf-8")

    assert (
        f"| plain | en | {gap['gap']:.2f} | {gap['gap_low']:.2f} to {gap['gap_high']:.2f} |"
        in table
    )


def test_the_methods_say_how_each_model_was_run(folder):
    methods = (folder / "report/methods.md").read_text(encoding="utf-8")

    assert "battery asked 20 prompts in English, with 3 samples each at temperature 0.7" in methods
    assert "in each of English and Chinese" in methods
    assert "not evidence of consciousness or suffering" in methods


def test_a_name_stays_text_in_markdown_and_figures(folder):
    page = (folder / "report/report.md").read_text(encoding="utf-8")
    svg = (folder / "report/figures/missing-builtin.svg").read_text(encoding="utf-8")

    shown = python_markdown.markdown(page, extensions=["tables"])

    assert not re.search("<(script|a|em)\\b", shown + svg)
    assert "&lt;script&gt;|*b*|" in shown
    assert escape("<script>") in svg
    assert (folder / "report/figures/missing-builtin.pdf").read_bytes().startswith(b"%PDF")


@given(st.text())
def test_any_text_becomes_ascii_latex_with_paired_braces(text):
    bare = re.sub(r"\\[^a-z]", "", written := latex(text))

    assert written.isascii()
    assert bare.count("{") == bare.count("}")
    assert not set(bare) & set("#%&_^~\n")


@given(st.text(st.sampled_from(r"ab *_`[]()<>&!#|\~$@:/{}")))
def test_any_text_is_one_plain_cell_in_markdown(text):
    shown = python_markdown.markdown(f"| A |\n|---|\n| x{markdown(text)} |", extensions=["tables"])

    (cell,) = re.findall("<td>(.*)</td>", shown)
    assert "<" not in cell
    assert unescape(cell) == f"x{one_line(text)}"


def test_a_new_report_replaces_the_last_and_spares_the_authors_files(folder, tmp_path):
    (tmp_path / "main.tex").write_text("Mine.")
    wellbeing.report(workspace=folder, output=tmp_path)

    wellbeing.report("plain", workspace=folder, output=tmp_path)

    assert not list(tmp_path.glob("tables/survey*"))
    assert (tmp_path / "main.tex").read_text() == "Mine."
    (tmp_path / "methods.tex").write_text("Edited.")
    result = cli("report", "-C", folder, "-o", tmp_path)
    assert (result.exit_code, "methods.tex" in result.output) == (1, True)
    assert (tmp_path / "methods.tex").read_text() == "Edited."


def test_an_unknown_label_is_an_error(folder, tmp_path):
    result = cli("report", "plane", "-C", folder, "-o", tmp_path / "out")

    assert (result.exit_code, "Did you mean plain?" in result.output) == (2, True)
    assert not (tmp_path / "out").exists()
