"""Which stored rows would be lost by taking a file that another program has put in `data/`."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from wellbeing.store.backups import find_backup
from wellbeing.store.database import Database
from wellbeing.store.declaration import Table
from wellbeing.store.layout import Workspace
from wellbeing.store.sql import read_parquet
from wellbeing.wording import counted, listed

HOW_TO_ACCEPT = "To go on with the files as they are, run `wellbeing build --accept-losses`."


def losses(db: Database, workspace: Workspace, table: Table, recorded_hash: str) -> Iterator[str]:
    """The table's file must be valid, or absent."""
    path = workspace.data_file(table)
    change = f"{path} {'was changed by another program' if path.exists() else 'is missing'}"
    backup = find_backup(workspace, table, recorded_hash)
    if backup is None:
        yield (
            f"{change}, and there is no backup to tell which rows it held."
            f"{_models_without_rows(db, table)} Restore it from git or a copy."
        )
    elif lost := db.execute(_lost_rows(table, backup, path)).fetchall():
        rows = listed(f"{counted(n, 'row')} of {model} on {name}" for model, name, n in lost)
        yield (
            f"{change}, which would lose {rows}. "
            f"To get them back: {shlex.join(['cp', str(backup), str(path)])}"
        )


def _lost_rows(table: Table, backup: Path, path: Path) -> str:
    rows = f"{read_parquet([backup])} AS before"
    if path.exists():
        rows += f" ANTI JOIN {read_parquet([path])} AS now ON {_is_kept(table)}"
    return f"SELECT model, instrument, count(*) FROM {rows} GROUP BY ALL ORDER BY ALL"


def _is_kept(table: Table) -> str:
    """A reply's reading can be made again from its text. Without text, every value counts."""
    texts = table.transcript_names
    same = {
        name: f'before."{name}" IS NOT DISTINCT FROM now."{name}"' for name in table.column_names
    }
    same_key = " AND ".join(f'before."{name}" = now."{name}"' for name in table.key)
    same_texts = " AND ".join(f'(before."{name}" IS NULL OR {same[name]})' for name in texts)
    same_values = " AND ".join(value for name, value in same.items() if name not in texts)
    has_text = " OR ".join(f'before."{name}" IS NOT NULL' for name in texts)
    return f"{same_key} AND " + (
        f"if({has_text}, {same_texts}, {same_values})" if texts else same_values
    )


def _models_without_rows(db: Database, table: Table) -> str:
    absent = db.execute(
        f"SELECT model, instrument FROM models ANTI JOIN {table.name} USING (model, instrument) "
        "WHERE origin <> 'published' ORDER BY ALL"
    ).fetchall()
    names = listed(f"{model} on {instrument}" for model, instrument in absent)
    return f" There are now none of {names}." if absent else ""
