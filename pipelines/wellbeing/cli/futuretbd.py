"""`wellbeing import futuretbd`."""

from pathlib import Path

import click

from wellbeing.cli.common import no_build_option, workspace_option


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--figures-only", is_flag=True, help="Keep the computed figures, and no rows.")
@click.option("--with-text", is_flag=True, help="Keep turns 1 and 2, whose text has no licence.")
@no_build_option
@workspace_option
def futuretbd(
    path: Path, figures_only: bool, with_text: bool, no_build: bool, workspace: Path
) -> None:
    """Import the AI Wellbeing Leaderboard.

    PATH is a clone of github.com/sdeture/futureTBD, or its data folder. It takes the place of
    an earlier import. The prose of turn 3 is never kept.
    """
    from wellbeing.api import building, importing_futuretbd

    imported = importing_futuretbd.import_futuretbd(
        path, workspace, figures_only=figures_only, with_text=with_text
    )
    click.echo("\n".join(imported.report))
    if not no_build:
        building.build(workspace)
