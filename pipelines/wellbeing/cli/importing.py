"""`wellbeing import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wellbeing.cli.common import no_build_option, workspace_option
from wellbeing.wording import printable

if TYPE_CHECKING:
    from wellbeing.importers.report import Report


def _as_names(_: click.Context, __: click.Parameter, given: str | None) -> list[str]:
    return [name.strip() for name in (given or "").split(",") if name.strip()]


@click.group("import")
@workspace_option
def import_(workspace: Path) -> None:
    """Bring in rows or figures that were made elsewhere, then build."""


@import_.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--figures-only", is_flag=True, help="Keep the computed figures, and no rows.")
@click.option("--with-text", is_flag=True, help="Store turns 1 and 2, without publishing them.")
@click.option("--replace", is_flag=True, help="Drop rows and text that only an earlier import had.")
@no_build_option
@workspace_option
def futuretbd(
    path: Path, figures_only: bool, with_text: bool, replace: bool, no_build: bool, workspace: Path
) -> None:
    """Import the AI Wellbeing Leaderboard.

    PATH is a clone of github.com/sdeture/futureTBD, or its data folder. It takes the place of
    an earlier import. The prose of turn 3 is never kept.
    """
    from wellbeing.api.importing import import_futuretbd

    report = import_futuretbd(
        path,
        workspace=workspace,
        figures_only=figures_only,
        with_text=with_text,
        replace=replace,
        build=False,
    )
    _report_and_build(report, workspace, no_build)


@import_.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Where a model conflicts, take the package's rows.")
@no_build_option
@workspace_option
def package(path: Path, replace: bool, no_build: bool, workspace: Path) -> None:
    """Merge another workspace's rows and published figures.

    PATH is its folder, or the zip that `wellbeing export` wrote. It is validated first.
    """
    from wellbeing.api.importing import import_package

    report = import_package(path, workspace=workspace, replace=replace, build=False)
    _report_and_build(report, workspace, no_build)


@import_.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--instrument", metavar="NAME", help="Their name.  [default: from the file's name]")
@click.option(
    "--scale", metavar="0-10", default="1-7", show_default=True, help="The ratings' range."
)
@click.option(
    "--rating-columns",
    metavar="A,B",
    callback=_as_names,
    help="In a file with a column for each question: those columns, if they hold ratings.",
)
@click.option(
    "--reply-columns", metavar="A,B", callback=_as_names, help="The same, if they hold text."
)
@click.option("--add", is_flag=True, help="They are further samples of prompts already stored.")
@click.option("--replace", is_flag=True, help="First drop the rows of its models and languages.")
@no_build_option
@workspace_option
def ratings(file: Path, no_build: bool, workspace: Path, **options: Any) -> None:
    """Import your own answers, from CSV, TSV, xlsx, JSON Lines or Parquet.

    FILE needs the columns model, language, experience_id, valence, question_id, and raw_output
    or rating. sample_idx is optional.
    """
    from wellbeing.api.importing import import_ratings

    report = import_ratings(file, workspace=workspace, build=False, **options)
    _report_and_build(report, workspace, no_build)


@import_.command("translation-study")
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--model",
    "models",
    metavar="[SUFFIX=]NAME",
    multiple=True,
    help="The model behind files whose suffix is none of the study's.",
)
@click.option(
    "--figures-only", is_flag=True, help="Keep published figures and check scores: no rows or text."
)
@no_build_option
@workspace_option
def translation_study(
    path: Path, models: tuple[str, ...], figures_only: bool, no_build: bool, workspace: Path
) -> None:
    """Import Wellbeing in Translation, as the instrument cais.

    PATH is a clone of its repository, a download of its data set, or one results file.
    """
    from wellbeing.api.importing import import_translation_study

    report = import_translation_study(
        path, workspace=workspace, models=models, figures_only=figures_only, build=False
    )
    _report_and_build(report, workspace, no_build)


def _report_and_build(report: "Report", workspace: Path, no_build: bool) -> None:
    from wellbeing.api.building import build
    from wellbeing.cli.summaries import print_site_hint

    under = f", under the instrument {report.instrument}" if report.instrument else ""
    sections = {
        f"Kept{under}:": report.kept or ["nothing new"],
        "Skipped:": report.skipped,
        "Notes:": report.notes,
    }
    for title in filter(sections.get, sections):
        click.echo(title)
        for line in sections[title]:
            click.echo(f"  {printable(line)}")
    if not no_build:
        build(workspace)
        print_site_hint(workspace)
