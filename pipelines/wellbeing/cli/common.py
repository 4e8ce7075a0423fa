"""Options that several commands take."""

from pathlib import Path

import click


def _or_the_groups(context: click.Context, _: click.Parameter, folder: Path | None) -> Path:
    """`wellbeing -C DIR run` means the same as `wellbeing run -C DIR`."""
    return folder or context.find_root().params.get("workspace") or Path()


workspace_option = click.option(
    "-C",
    "workspace",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_or_the_groups,
    help="The workspace.  [default: here]",
)

no_build_option = click.option(
    "--no-build", is_flag=True, help="Store the rows, but leave the results and site as they are."
)
