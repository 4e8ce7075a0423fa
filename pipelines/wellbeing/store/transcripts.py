"""Which models have text stored, and whose text has no licence to be passed on."""

from typing import NamedTuple

from wellbeing.store.database import Database
from wellbeing.store.declaration import Catalog
from wellbeing.store.sql import quoted

# A source with an address is someone else's publication. A user's own file has no address.
UNLICENSED = """(
    SELECT model, instrument FROM models JOIN sources USING (source_id)
    WHERE url IS NOT NULL AND coalesce(trim(licence), '') = ''
    UNION SELECT model, instrument FROM unlicensed_transcripts
)"""
# A reply may quote what it answers, so it is as private as a user's own experiences are.
PRIVATE = """(
    SELECT model, instrument FROM prompts
    SEMI JOIN (FROM runs WHERE own_experiences) USING (model, instrument)
    ANTI JOIN wordings USING (instrument, prompt_hash)
)"""


class Label(NamedTuple):
    """A model's label, with the instrument that it was measured on."""

    model: str
    instrument: str

    def __str__(self) -> str:
        return f"{self.model} on {self.instrument}"


def labels(db: Database, query: str) -> set[Label]:
    found = db.execute(f"SELECT DISTINCT model, instrument FROM ({query})").fetchall()
    return set(map(Label._make, found))


def labels_with_text(db: Database, catalog: Catalog, schema: str = "main") -> set[Label]:
    holders = (
        f"SELECT model, instrument FROM {schema}.{table.name} "
        f"WHERE coalesce({quoted(table.transcript_names)}) IS NOT NULL"
        for table in catalog.stored
        if table.transcript_names
    )
    return labels(db, " UNION ALL ".join(holders))
