"""`wellbeing import`."""

import click


@click.group("import")
def import_() -> None:
    """Bring in rows or figures that were made elsewhere, then build."""
