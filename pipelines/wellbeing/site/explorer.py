"""Raw replies as small JSON files, which the explorer page fetches only as it needs them."""

import json
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from wellbeing.presentation.markup import language_name
from wellbeing.results.queries import read_sql
from wellbeing.site.earlier_build import EarlierBuild
from wellbeing.store.cache import digest
from wellbeing.store.database import Database, records
from wellbeing.store.sql import ROWS_DIGEST, quoted
from wellbeing.studies.catalog import FOLDERS
from wellbeing.study_folder import Replies

# Past this many replies of one kind, the explorer holds each prompt's first samples.
MOST_REPLIES = 500_000
FOLDER = "explorer"
SHARD_KEY = ("model", "instrument", "language")


class Shard(NamedTuple):
    kind: str
    model: str
    instrument: str
    language: str
    file: str


def write_shards(db: Database, pages: Path, earlier: EarlierBuild) -> list[Shard]:
    (folder := pages / FOLDER).mkdir()
    shards: list[Shard] = []
    kinds = []
    for kind in (replies for study in FOLDERS for replies in study.replies):
        rows, limit = _rows_with_text(db, kind)
        written = _write_kind(db, kind, rows, pages, earlier)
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


def _write_kind(
    db: Database, kind: Replies, rows: str, pages: Path, earlier: EarlierBuild
) -> list[Shard]:
    """A file is named after what it holds, so only those that the site lacks are written."""
    key = quoted(SHARD_KEY)
    own_key = quoted(name for name in kind.table.key if name not in SHARD_KEY)
    texts = (field for text in kind.texts for field in text[1:] if field)
    shown = (*kind.filters, *kind.facts, *texts)
    held = f"(SELECT {quoted(dict.fromkeys((*kind.table.key, *shown)))} FROM {rows})"
    shards: list[Shard] = []
    lacking = {}
    for model, instrument, language, size, content in db.execute(
        f"SELECT {key}, count(*), {ROWS_DIGEST} FROM {held} GROUP BY {key} ORDER BY {key}"
    ).fetchall():
        starts = range(0, size, kind.per_file)
        names = [f"{kind.table}-{digest(content, start)[:24]}.json" for start in starts]
        shards += (Shard(kind.table.name, model, instrument, language, name) for name in names)
        reused = [earlier.reuse(f"{FOLDER}/{name}", name, pages) for name in names]
        if not all(reused):
            lacking[model, instrument, language] = names
    if not lacking:
        return shards
    db.register(
        "lacking", pa.Table.from_pylist([dict(zip(SHARD_KEY, own, strict=True)) for own in lacking])
    )
    fields = ", ".join(f"{name}: {name}" for name in shown)
    found = db.execute(
        f"SELECT {key}, to_json({{id: concat_ws('/', {own_key}), {fields}}}) "
        f"FROM {held} SEMI JOIN lacking USING ({key}) ORDER BY {key}, {own_key}"
    )
    for whose, replies in groupby(iter(found.fetchone, None), key=lambda row: row[:-1]):
        for name in lacking[whose]:
            piece = ",".join(row[-1] for row in islice(replies, kind.per_file))
            (pages / FOLDER / name).write_text(f"[{piece}]", encoding="utf-8")
    return shards


def _describe(db: Database, kind: Replies, rows: str) -> dict[str, object]:
    choices = ", ".join(f"list(DISTINCT {name} ORDER BY {name}) AS {name}" for name in kind.filters)
    return {
        "id": kind.table.name,
        "title": kind.title,
        "filters": records(db, f"SELECT {choices} FROM {rows}")[0],
        "facts": kind.facts,
        "texts": [text._asdict() for text in kind.texts],
    }
