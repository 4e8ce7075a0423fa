"""`wellbeing export` and `wellbeing report`."""

from pathlib import Path
from typing import Any

import click

from wellbeing.cli.common import given, instrument_option, workspace_option


@click.group(invoke_without_command=True, subcommand_metavar="[review LANG]")
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="[default: export in the workspace]",
)
@workspace_option
@click.pass_context
def export(context: click.Context, workspace: Path, output: Path | None) -> None:
    """Write a zip of the package, CSV tables, and a folder for the Hugging Face Hub."""
    if context.invoked_subcommand:
        if output:
            raise click.UsageError("Put -o after `review LANG`.")
        return
    from wellbeing.api import exporting
    from wellbeing.site.downloads import ZIP
    from wellbeing.site.earlier_copies import CSV, HUB

    folder = exporting.export(workspace, output)
    click.echo(f"Wrote {ZIP}, {CSV}/ and {HUB}/ in {folder}")


@export.command()
@click.argument("language", metavar="LANG")
@instrument_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="[default: review-INSTRUMENT-LANG.xlsx in the workspace]",
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["xlsx", "csv"], case_sensitive=False),
    help="[default: xlsx]",
)
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
@workspace_option
def review(**options: Any) -> None:
    """Write a spreadsheet in which a fluent reader of LANG checks each translation."""
    from wellbeing.api.translating import export_review

    path = export_review(**given(options))
    click.echo(f"Wrote {path}")
    click.echo("When it is filled in: wellbeing translate --from-review FILE")


@click.command()
@click.argument("models", metavar="[MODEL]...", nargs=-1)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="[default: report in the workspace]",
)
@workspace_option
def report(models: tuple[str, ...], output: Path | None, workspace: Path) -> None:
    """Write tables, figures, a methods section and citations for a paper.

    Tables are in LaTeX and Markdown, and figures in PDF and SVG. Without MODEL, they hold every
    label that has replies here.
    """
    from wellbeing.api import reporting

    folder = reporting.report(*models, workspace=workspace, output=output)
    click.echo(f"Wrote report.tex, report.md and their parts in {folder}")
