"""Raw replies as small JSON files, which the explorer page fetches only as it needs them."""

import json
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from wellbeing.presentation.markup import language_name
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Database, records
from wellbeing.store.sql import quoted
from wellbeing.studies.catalog import FOLDERS
from wellbeing.study_folder import Replies

# Past this many replies of one kind, the explorer holds each prompt's first samples.
MOST_REPLIES = 500_000
SHARD_KEY = ("model", "instrument", "language")


class Shard(NamedTuple):
    kind: str
    model: str
    instrument: str
    language: str
    file: str


def write_shards(db: Database, folder: Path) -> list[Shard]:
    folder.mkdir()
    shards: list[Shard] = []
    kinds = []
    for kind in (replies for study in FOLDERS for replies in study.replies):
        rows, limit = _rows_with_text(db, kind)
        written = list(_write_kind(db, kind, rows, folder))
        if written:
            shards += written
            kinds.append({**_describe(db, kind, rows), "sample_limit": limit})
    languages = {shard.language: language_name(shard.language) for shard in shards}
    index = {"kinds": kinds, "languages": languages, "shards": [s._asdict() for s in shards]}
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")
    return shards


def _rows_with_text(db: Database, kind: Replies) -> tuple[str, int | None]:
    """The rows as SQL, and how many samples of each prompt they stop at, if they are too many."""
    texts = quoted(text.field for text in kind.texts)
    source = f"({read_sql(kind.query, *FOLDERS)})" if kind.query else kind.table
    rows = f"{source} WHERE coalesce({texts}) IS NOT NULL"
    if "sample_idx" not in kind.table.key:
        return rows, None
    (found,) = records(
        db,
        "SELECT min(sample_idx) AS first_left_out FROM ("
        "SELECT sample_idx, sum(count(*)) OVER (ORDER BY sample_idx) AS so_far "
        f"FROM {rows} GROUP BY sample_idx) WHERE so_far > {MOST_REPLIES} AND sample_idx > 0",
    )
    limit = found["first_left_out"]
    return (rows, None) if limit is None else (f"{rows} AND sample_idx < {limit}", limit)


def _write_kind(db: Database, kind: Replies, rows: str, folder: Path) -> Iterator[Shard]:
    own_key = quoted(name for name in kind.table.key if name not in SHARD_KEY)
    texts = (field for text in kind.texts for field in text[1:] if field)
    fields = ", ".join(f"{name}: {name}" for name in (*kind.filters, *kind.facts, *texts))
    found = db.execute(
        f"SELECT {quoted(SHARD_KEY)}, to_json({{id: concat_ws('/', {own_key}), {fields}}}) "
        f"FROM {rows} ORDER BY {quoted(SHARD_KEY)}, {own_key}"
    )
    files = 0
    for (model, instrument, language), replies in groupby(
        iter(found.fetchone, None), key=lambda row: row[:-1]
    ):
        while piece := [row[-1] for row in islice(replies, kind.per_file)]:
            files += 1
            path = folder / f"{kind.table}-{files}.json"
            path.write_text(f"[{','.join(piece)}]", encoding="utf-8")
            yield Shard(kind.table.name, model, instrument, language, path.name)


def _describe(db: Database, kind: Replies, rows: str) -> dict[str, object]:
    choices = ", ".join(f"list(DISTINCT {name} ORDER BY {name}) AS {name}" for name in kind.filters)
    return {
        "id": kind.table.name,
        "title": kind.title,
        "filters": records(db, f"SELECT {choices} FROM {rows}")[0],
        "facts": kind.facts,
        "texts": [text._asdict() for text in kind.texts],
    }
