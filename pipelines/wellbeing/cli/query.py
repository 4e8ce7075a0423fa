"""`wellbeing query`."""

from pathlib import Path

import click

from wellbeing.cli.common import format_option, workspace_option
from wellbeing.errors import WellbeingError


@click.command()
@click.argument("sql")
@format_option
@workspace_option
def query(workspace: Path, sql: str, output_format: str) -> None:
    """Run SQL in DuckDB, with every table as a view. Try `SHOW TABLES`."""
    import duckdb

    from wellbeing.cli.printing import PRINTERS
    from wellbeing.results.views import definitions
    from wellbeing.store.database import reading
    from wellbeing.studies.catalog import FOLDERS
    from wellbeing.workspace import open_workspace

    try:
        with reading(open_workspace(workspace)) as db:
            db.execute(definitions(FOLDERS))
            if (result := db.execute(sql)) is not None:
                names = [column[0] for column in result.description]
                PRINTERS[output_format](names, iter(result.fetchone, None))
    except duckdb.Error as error:
        raise WellbeingError(str(error)) from error
