"""The result that needs a rank correlation, which SQL lacks."""

from collections.abc import Iterator

from wellbeing.results.correlating import correlated
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Database
from wellbeing.store.declaration import Row
from wellbeing.studies.choice import FOLDER


def choice_agreement(db: Database) -> Iterator[Row]:
    return correlated(db, read_sql("choice_pairs", FOLDER), "rho")
