"""The tables, as pages read them."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Self, TypeVar, cast

from wellbeing.instruments.loading import language_order
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Catalog
from wellbeing.vocabulary import Origin, Scale

T = TypeVar("T")
ORIGIN_ORDER = {origin.value: place for place, origin in enumerate(Origin)}


class Results:
    """Each table or query is fetched once, however many pages show it.

    A copy that is narrowed to a model or a language gives only that one's results, so the same
    template serves a study's page and a report.
    """

    def __init__(self, db: Database, catalog: Catalog) -> None:
        self.db, self.catalog, self.whole = db, catalog, self
        self.scope: Mapping[str, str] = {}
        self._left_out: Container[object] = ()
        self._made: dict[object, object] = {}
        self._indexes: dict[tuple[str, ...], dict[tuple[object, ...], list[Record]]] = {}

    def within(self, **scope: str) -> Self:
        narrowed = copy(self)
        narrowed.scope = {**self.scope, **scope}
        return narrowed

    def without(self, models: Container[object]) -> Self:
        narrowed = copy(self)
        narrowed._left_out = models
        return narrowed

    def rows(self, table: str, **equal: object) -> list[Record]:
        """Only results are narrowed. The tables that describe them stay whole."""
        declared = self.catalog.tables.get(table)
        is_result = declared is not None and declared.kind == "result"
        return (self if is_result else self.whole).select(f"FROM {table}", **equal)

    def select(self, sql: str, **equal: object) -> list[Record]:
        """Rows that lack a column of the scope are about more than it, and are left out."""
        if (sql,) not in self._indexes:
            self._indexes[sql,] = {(): self.in_order(sql)}
        everything = self._indexes[sql,][()]
        if not everything or self.scope.keys() - everything[0].keys():
            return []
        equal = {**self.scope, **equal}
        if (key := (sql, *equal)) not in self._indexes:
            self._indexes[key] = group(everything, *equal)
        found = self._indexes[key].get(tuple(equal.values()), [])
        return (
            [r for r in found if r.get("model") not in self._left_out] if self._left_out else found
        )

    def one(self, table: str, **equal: object) -> Record:
        """The only such row. Where there is none, every column is None."""
        found = self.rows(table, **equal)
        return found[0] if found else dict.fromkeys(self.db.table(table).columns)

    def query(self, sql: str, *parameters: object) -> list[Record]:
        return records(self.db, sql, parameters)

    def in_order(self, sql: str) -> list[Record]:
        """Our own measurements first, then by model, with languages in their usual order."""
        return sorted(self.query(sql), key=_reading_order)

    def scale(self, row: Record) -> Scale:
        instrument = self.one("instruments", instrument=row["instrument"])
        return Scale(instrument["scale_min"], instrument["scale_max"])

    def scale_in_words(self, rows: Iterable[Record]) -> str:
        scale, *others = set(map(self.scale, rows)) or [None]
        return f"from {scale.low} to {scale.high}" if scale and not others else "on a scale"

    def once(self, make: Callable[["Results"], T]) -> T:
        """What a study derives from the results, made once for all of its pages."""
        if make not in self._made:
            self._made[make] = make(self.whole)
        return cast(T, self._made[make])

    def any_in(self, tables: Iterable[str]) -> bool:
        if self.scope:
            whose = "SELECT DISTINCT COLUMNS('^(model|instrument|language)$')"
            return any(self.select(f"{whose} FROM {table}") for table in tables)
        return any(self.sizes[table] for table in tables)

    @cached_property
    def sizes(self) -> dict[str, int]:
        counts = (f"SELECT '{name}', count(*) FROM {name}" for name in self.catalog.tables)
        return dict(self.db.execute(" UNION ALL ".join(counts)).fetchall())

    @cached_property
    def outside_sources(self) -> list[Record]:
        """Replies from a source without an address are the owner's own, and need no credit."""
        publishers = {row["source_id"] for row in self.rows("models", origin=Origin.PUBLISHED)}
        return [row for row in self.rows("sources") if row["url"] or row["source_id"] in publishers]

    @cached_property
    def sources_with_published_figures(self) -> list[Record]:
        """A model with imported rows may still have figures that only its source gives."""
        kept = "SELECT model, instrument, figures ->> 'origin' AS origin FROM published_figures"
        return self.sources_of(self.query(kept), Origin.PUBLISHED)

    def sources_of(self, rows: Sequence[Record], origin: str) -> list[Record]:
        """Whom to credit for those of the rows that have this origin."""
        outside = {
            (row.get("model"), row.get("instrument")) for row in rows if row.get("origin") == origin
        }
        ids = {
            entry["source_id"]
            for model, instrument in outside
            # A row that names no model is about all of its instrument's.
            for entry in self.rows(
                "models", instrument=instrument, **({"model": model} if model else {})
            )
        }
        return [source for source in self.whole.outside_sources if source["source_id"] in ids]


def group(rows: Iterable[Record], *names: str) -> dict[tuple[object, ...], list[Record]]:
    """Unlike Jinja's `groupby`, this keeps the rows' order."""
    groups: defaultdict[tuple[object, ...], list[Record]] = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in names)].append(row)
    return dict(groups)


def having(rows: Iterable[Record], field: str) -> list[Record]:
    return [row for row in rows if row[field] is not None]


def _reading_order(row: Record) -> tuple[object, ...]:
    return (
        ORIGIN_ORDER.get(row.get("origin", ""), 0),
        row.get("instrument", ""),
        row.get("model") or "",
        language_order(row.get("language", "")),
    )
