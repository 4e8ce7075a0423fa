"""What a command prints when it has finished."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from wellbeing.cli.printing import print_table
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Database, records
from wellbeing.studies.catalog import FOLDERS


def print_results(db: Database, model: str, instrument: str) -> None:
    """Each study's summary, if it has rows for the model."""
    (described,) = records(db, "FROM instruments WHERE instrument = ?", [instrument])
    label = {"model": model, "instrument": instrument}
    for folder in FOLDERS:
        for name, title, *_ in folder.summaries:
            sql = read_sql(f"printed_{name}", folder)
            print_query(db, sql, label, f"\n{title.format(**described)}\n", wrap=True)


def print_query(
    db: Database,
    sql: str,
    parameters: dict[str, str] | None = None,
    title: str | None = None,
    *,
    wrap: bool = False,
) -> bool:
    """Print nothing and return False if the query finds no rows."""
    result = db.execute(sql, parameters)
    if rows := result.fetchall():
        if title:
            click.echo(title)
        print_table([column[0] for column in result.description], rows, wrap=wrap)
    return bool(rows)


def print_site_hint(workspace: Path) -> None:
    # Under `make`, the command lies in a virtual environment that is not on the PATH.
    program = ["wellbeing"] if shutil.which("wellbeing") else [sys.executable, "-m", "wellbeing"]
    where = [] if workspace == Path() else ["-C", str(workspace)]
    click.echo(f"\nTo open the site: {shlex.join([*program, 'serve', *where])}")
