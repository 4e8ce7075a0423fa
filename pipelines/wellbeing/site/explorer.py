"""Raw replies as small JSON files, which the explorer page fetches only as it needs them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from wellbeing.presentation.markup import language_name
from wellbeing.results.queries import read_sql
from wellbeing.site.earlier_build import EarlierBuild
from wellbeing.site.prompt_files import frames, with_prompt_hashes, write_wordings
from wellbeing.store.cache import digest
from wellbeing.store.database import Database, records
from wellbeing.store.sql import ROWS_DIGEST, quoted
from wellbeing.studies.catalog import FOLDERS
from wellbeing.study_folder import Replies

# Past this many replies of one kind, the explorer holds each prompt's first samples.
MOST_REPLIES = 500_000
FOLDER = "explorer"
SHARD_KEY = ("model", "instrument", "study")


class Shard(NamedTuple):
    kind: str
    model: str
    instrument: str
    study: str
    file: str
    # How many replies it has in each language.
    counts: dict[str, int]


def write_shards(db: Database, pages: Path, earlier: EarlierBuild) -> list[Shard]:
    (folder := pages / FOLDER).mkdir()
    shards: list[Shard] = []
    kinds = []
    for kind in (replies for study in FOLDERS for replies in study.replies):
        rows, limit = _rows_to_show(db, kind)
        if written := _write_kind(db, kind, rows, pages, earlier):
            shards += written
            kinds.append({**_describe(db, kind, rows), "sample_limit": limit})
    index = {
        "kinds": kinds,
        "languages": {code: language_name(code) for shard in shards for code in shard.counts},
        "shards": [{**s._asdict(), "bytes": (folder / s.file).stat().st_size} for s in shards],
        "wordings": write_wordings(db, folder, {shard.study for shard in shards}),
        "frames": frames(db),
    }
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")
    return shards


def _rows_to_show(db: Database, kind: Replies) -> tuple[str, int | None]:
    """The rows as SQL, and how many samples of each prompt they stop at, if they are too many."""
    shown = " OR ".join([kind.weighed, *(f'"{text.field}" IS NOT NULL' for text in kind.texts)])
    source = f"({read_sql(kind.query, *FOLDERS)})" if kind.query else kind.table
    rows = f"{source} WHERE ({shown})"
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
    key, own_key = quoted(SHARD_KEY), _own_key(kind)
    texts = (name for text in kind.texts for name in (text.field, text.marked_field) if name)
    columns = [*dict.fromkeys((*own_key, *kind.filters, *kind.facts, *texts, "prompt_hash"))]
    held = f"(SELECT {key}, {quoted(columns)} FROM {with_prompt_hashes(kind.table, rows)})"
    shards: list[Shard] = []
    lacking = {}
    for model, instrument, study, content, sizes in db.execute(
        f"SELECT {key}, {ROWS_DIGEST}, histogram(language) FROM {held} "
        f"GROUP BY {key} ORDER BY {key}"
    ).fetchall():
        names, languages = [], [*Counter(dict(sorted(sizes.items()))).elements()]
        for start in range(0, len(languages), kind.per_file):
            names.append(f"{kind.table}-{digest(content, start)[:24]}.json")
            counts = Counter(languages[start : start + kind.per_file])
            shards.append(Shard(kind.table.name, model, instrument, study, names[-1], {**counts}))
        reused = [earlier.reuse(f"{FOLDER}/{name}", name, pages) for name in names]
        if not all(reused):
            lacking[model, instrument, study] = names
    if not lacking:
        return shards
    db.register(
        "lacking", pa.Table.from_pylist([dict(zip(SHARD_KEY, own, strict=True)) for own in lacking])
    )
    found = db.execute(
        f"FROM {held} SEMI JOIN lacking USING ({key}) ORDER BY {key}, {quoted(own_key)}"
    )
    for whose, replies in groupby(iter(found.fetchone, None), lambda row: row[: len(SHARD_KEY)]):
        unwritten = iter(replies)
        for name in lacking[whose]:
            _write_shard(pages / FOLDER / name, columns, islice(unwritten, kind.per_file))
    return shards


def _write_shard(path: Path, names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    columns = [*zip(*rows, strict=True)][len(SHARD_KEY) :]
    coded = dict(zip(names, map(_coded, columns), strict=True))
    path.write_text(json.dumps(coded, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")


def _own_key(kind: Replies) -> list[str]:
    """What tells a shard's replies apart, in the order that they are shown in."""
    return [*dict.fromkeys(["language", *(n for n in kind.table.key if n not in SHARD_KEY)])]


def _coded(column: Sequence[object]) -> tuple[list[object], list[int]]:
    """Most values repeat, so each is written once, and each row gives its value's place."""
    if list in set(map(type, column)):
        column = [tuple(value) if isinstance(value, list) else value for value in column]
    places = {value: place for place, value in enumerate(dict.fromkeys(column))}
    return [*places], [*map(places.__getitem__, column)]


def _describe(db: Database, kind: Replies, rows: str) -> dict[str, object]:
    choices = ", ".join(f'list_sort(list_distinct(list("{n}"))) AS "{n}"' for n in kind.filters)
    return {
        "id": kind.table.name,
        "title": kind.title,
        "note": kind.note,
        "key": _own_key(kind),
        "filters": records(db, f"SELECT {choices} FROM {rows}")[0],
        "facts": kind.facts,
        "texts": [text._asdict() for text in kind.texts],
    }
