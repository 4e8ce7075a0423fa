"""`wellbeing status`, `reparse` and `remove`."""

from pathlib import Path

import click

from wellbeing.cli.common import no_build_option, workspace_option
from wellbeing.wording import counted, printable

STATUS = """
    SELECT
        model, instrument, coalesce(study, '') AS study, models.origin,
        string_agg(language, ',' ORDER BY language <> 'en', language) AS languages,
        sum(done) AS done, sum(planned) AS planned,
        CASE
            WHEN study IS NULL THEN 'figures only'
            WHEN bool_and(complete) THEN 'complete'
            ELSE 'unfinished: ' || string_agg(language, ',' ORDER BY language) FILTER (NOT complete)
        END AS state
    FROM models
    LEFT JOIN progress USING (model, instrument)
    GROUP BY model, instrument, progress.study, models.origin
    ORDER BY model, instrument, study
"""


@click.command()
@workspace_option
def status(workspace: Path) -> None:
    """Show which studies are complete, counting runs that are still going."""
    from wellbeing.cli.summaries import print_query
    from wellbeing.results.views import definitions
    from wellbeing.store.database import reading
    from wellbeing.studies.catalog import FOLDERS
    from wellbeing.workspace import open_workspace

    with reading(open_workspace(workspace)) as db:
        db.execute(definitions(FOLDERS))
        if not print_query(db, STATUS):
            click.echo("Nothing is measured here yet. Start with `wellbeing run MODEL`.")


@click.command()
@no_build_option
@workspace_option
def reparse(workspace: Path, no_build: bool) -> None:
    """Read the stored replies again, without a model, then build."""
    from wellbeing.api import building, reparsing

    click.echo(f"{counted(reparsing.reparse(workspace), 'row was', 'rows were')} read differently.")
    if not no_build:
        building.build(workspace)


@click.command()
@click.argument("model")
@click.option("--instrument", metavar="NAME", help="Only its rows on this instrument.")
@click.option("-y", "--yes", is_flag=True, help="Don't ask first.")
@workspace_option
def remove(workspace: Path, model: str, instrument: str | None, yes: bool) -> None:
    """Delete MODEL's rows, after asking, then build."""
    from wellbeing.api import removing
    from wellbeing.store.removal import rows_of
    from wellbeing.workspace import open_workspace

    counts = rows_of(open_workspace(workspace), model, instrument)
    if counts and not yes:
        rows = ", ".join(f"{n:,} in {table}" for table, n in counts.items())
        click.confirm(f"Delete the rows of {printable(model)} for good ({rows})?", abort=True)
    removing.remove(model, workspace=workspace, instrument=instrument)
    click.echo(f"Removed {printable(model)}.")
