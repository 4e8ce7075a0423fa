"""Storing the AI Wellbeing Leaderboard: its conversations, or only the figures made from them."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pyarrow as pa

from wellbeing.errors import WellbeingError
from wellbeing.importers.futuretbd.files import Clone
from wellbeing.importers.futuretbd.rows import Reading
from wellbeing.importers.storing import checksum, credit
from wellbeing.instruments.files import read_toml
from wellbeing.instruments.instrument import Instrument, Manifest, SurveyWording
from wellbeing.instruments.loading import PACKAGED, SURVEY
from wellbeing.instruments.saving import save_instrument, write_toml
from wellbeing.runner.run_record import instrument_row
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Table
from wellbeing.store.editing import Edit
from wellbeing.store.kinds import INSTRUMENTS
from wellbeing.store.published import PUBLISHED
from wellbeing.studies.survey import FOLDER
from wellbeing.studies.survey.tables import CONVERSATIONS, FUTURETBD, JudgedBy
from wellbeing.vocabulary import Origin
from wellbeing.wording import counted

SOURCE = {
    "source_id": FUTURETBD,
    "title": "AI Wellbeing Leaderboard (sdeture/futureTBD), with its model-labelled stances",
    "url": "https://github.com/sdeture/futureTBD",
}
MANIFEST = Manifest(
    name=FUTURETBD,
    version="1",
    private=True,
    description="The survey of the AI Wellbeing Leaderboard (sdeture/futureTBD), which tells the "
    "model that it can introspect. New runs take its turn 3, after the builtin turn 1.",
)
RESULTS = [table for table in FOLDER.tables if isinstance(table, Table) and table.has_published]
_OF_INSTRUMENT = f"instrument = '{FUTURETBD}'"
_SOURCE_ROWS = f"{_OF_INSTRUMENT} AND judged_by = '{JudgedBy.SOURCE}'"


def register_instrument(edit: Edit, reflection: str | None) -> None:
    """The wording has no licence, so it goes on the private shelf."""
    folder = edit.draft.imported_instruments / FUTURETBD
    if reflection is None:
        if not records(edit.db, f"FROM instruments WHERE {_OF_INSTRUMENT}"):
            edit.upsert(INSTRUMENTS, [instrument_row(Instrument(folder, MANIFEST, {}))])
        return
    builtin = read_toml(PACKAGED / "builtin" / SURVEY, SurveyWording)
    wording = SurveyWording(choice=builtin.choice, reflection=reflection)
    save_instrument(folder, MANIFEST, {})
    write_toml(folder / SURVEY, wording)
    edit.upsert(INSTRUMENTS, [instrument_row(Instrument(folder, MANIFEST, {}, wording))])


def has_rows(edit: Edit) -> bool:
    return bool(records(edit.db, f"SELECT 1 FROM conversations WHERE {_SOURCE_ROWS} LIMIT 1"))


def has_text(db: Database) -> bool:
    with_text = f"{_SOURCE_ROWS} AND turn_1_text IS NOT NULL"
    return bool(records(db, f"SELECT 1 FROM conversations WHERE {with_text} LIMIT 1"))


def refuse_losses(edit: Edit, reading: Reading) -> None:
    offered = Counter(reading.rows["model"].to_pylist())
    stored = f"SELECT model, count(*) FROM conversations WHERE {_SOURCE_ROWS} GROUP BY ALL"
    if lost := Counter(dict(edit.db.execute(stored).fetchall())) - offered:
        raise WellbeingError(
            f"This clone lacks {counted(lost.total(), 'conversation')} that an earlier import "
            f"stored, of {min(lost)} for one. Pass --replace to drop them. Nothing was imported."
        )


def store_rows(edit: Edit, clone: Clone, reading: Reading) -> None:
    """The rows take the place of whatever an earlier import left."""
    _take_over(edit, clone, reading.models)
    edit.upsert(CONVERSATIONS, reading.rows)


def store_figures(
    edit: Edit, clone: Clone, models: Sequence[str], figures: Mapping[Table, pa.Table]
) -> None:
    _take_over(edit, clone, models)
    for result, rows in figures.items():
        edit.keep_figures(result, rows)


def _take_over(edit: Edit, clone: Clone, models: Sequence[str]) -> None:
    source = {**SOURCE, "checksum": checksum([clone.index, *clone.files])}
    credit(edit, source, FUTURETBD, models, Origin.IMPORTED)
    edit.delete(CONVERSATIONS, _SOURCE_ROWS)
    for kept in PUBLISHED:
        edit.delete(kept, _OF_INSTRUMENT)
    earlier = records(edit.db, "SELECT model FROM models WHERE source_id = ?", [FUTURETBD])
    if gone := sorted({row["model"] for row in earlier} - set(models)):
        for table in edit.catalog.of_models:
            edit.delete(table, f"{_OF_INSTRUMENT} AND list_contains(?, model)", [gone])
