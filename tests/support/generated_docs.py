"""The parts of the manual that come from the program or its data. `make docs` writes them."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click
import vl_convert

import wellbeing
from tests.support.workspaces import REPOSITORY
from wellbeing.cli.main import main
from wellbeing.presentation.drawing import WIDE, on_paper, specification
from wellbeing.presentation.naming import Names
from wellbeing.presentation.results import Results, having
from wellbeing.site.answering import main_findings
from wellbeing.store.cache import digest
from wellbeing.studies.battery.charts import gaps
from wellbeing.studies.battery.layouts import headline, measured_only
from wellbeing.studies.catalog import CATALOG

MOST_FINDINGS = 5
CHART = Path("docs/gaps.svg")


def command_reference() -> str:
    pages = (
        f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
        for context in _contexts(_top())
    )
    return "\n".join(["# Commands\n\nGenerated from the program by `make docs`.\n", *pages])


def readme() -> str:
    with wellbeing.connect(REPOSITORY) as db:
        findings = main_findings(Results(db, CATALOG))[:MOST_FINDINGS]
    items = (
        textwrap.fill(
            f"- **{question}** {answer}", 120, subsequent_indent="  ", break_on_hyphens=False
        )
        for question, answer, _ in findings
    )
    text = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    between_marks = re.compile("(?<=<!-- findings -->\n).*(?=<!-- /findings -->)", re.DOTALL)
    return between_marks.sub(lambda _: "\n".join(["", *items, "", ""]), text)


def chart() -> tuple[dict, str]:
    """The front page's chart, and a mark for it. Fonts differ, so its SVG can't be compared."""
    with wellbeing.connect(REPOSITORY) as db:
        results = headline(Results(db, CATALOG))
        rows = [
            {name: round(x, 6) if isinstance(x, float) else x for name, x in row.items()}
            | {"scale": results.scale(row), "Model": results.once(Names).short(row["model"])}
            for row in having(measured_only(results.rows("gaps")), "gap")
        ]
    drawn = on_paper(specification(gaps, rows, WIDE))
    return drawn, f"<!-- {digest(json.dumps(drawn, sort_keys=True))} -->"


GENERATED = {Path("docs/commands.md"): command_reference, Path("README.md"): readme}


def _top() -> click.Context:
    return click.Context(main, info_name="wellbeing", terminal_width=100, **main.context_settings)


def _contexts(context: click.Context) -> Iterator[click.Context]:
    yield context
    for name, command in getattr(context.command, "commands", {}).items():
        yield from _contexts(click.Context(command, context, name))


if __name__ == "__main__":
    for path, generate in GENERATED.items():
        (REPOSITORY / path).write_text(generate(), encoding="utf-8")
    drawn, mark = chart()
    svg = vl_convert.vegalite_to_svg(drawn, allowed_base_urls=[])
    (REPOSITORY / CHART).write_text(f"{svg}\n{mark}\n", encoding="utf-8")
