"""Where another package's rows, in the schema `theirs`, differ from the workspace's."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Table
from wellbeing.store.kinds import MODELS
from wellbeing.store.published import PUBLISHED_FIGURES, PUBLISHED_SUMMARIES
from wellbeing.store.records import PROMPTS, RUNS, UNLICENSED_TRANSCRIPTS
from wellbeing.store.sql import quoted
from wellbeing.store.transcripts import Label, labels
from wellbeing.studies.battery.tables import SCALE_LABELS
from wellbeing.vocabulary import Origin

SCHEMAS = ("main", "theirs")
# Columns that change in rows that are already there, as a run goes on or a later one adds to it.
GROWING = {
    RUNS: ("finished_at", "unset", "sampling", "temperature", "served_model", "fingerprints"),
    # Format 1 recorded no items with a prompt, and a later run adds them.
    PROMPTS: ("samples", "experience_id", "question_id", "valence", "category"),
}
_VALENCES = "SELECT DISTINCT instrument, study, experience_id, valence"


class Comparison(NamedTuple):
    """Their models: what each brings, against the one of the same name here."""

    new: set[Label]
    extended: set[Label]
    more_figures: set[Label]
    nothing_new: set[Label]
    conflicting: set[Label]


def compare_models(db: Database, tables: Iterable[Table]) -> Comparison:
    """One name is one measurement, so one side's rows must include all of the other's."""
    theirs = labels(db, "FROM theirs.models")
    shared = theirs & labels(db, "FROM models")
    # Published figures may stand beside imported rows of their model, but not measured ones.
    conflicting = labels(
        db,
        "FROM models ours JOIN theirs.models other USING (model, instrument) "
        f"WHERE (ours.origin = '{Origin.MEASURED}') <> (other.origin = '{Origin.MEASURED}')",
    )
    only_ours: set[Label] = set()
    only_theirs: set[Label] = set()
    more_figures: set[Label] = set()
    for table in tables if shared else ():
        if "model" not in table.column_names or table in (MODELS, UNLICENSED_TRANSCRIPTS):
            continue
        here, there = table.name, f"theirs.{table.name}"
        if table is PUBLISHED_FIGURES:
            more_figures |= labels(db, _rows_beyond(table, there, here))
            conflicting |= labels(db, _differing(table))
        else:
            only_theirs |= labels(db, _rows_beyond(table, there, here))
            only_ours |= labels(db, _rows_beyond(table, here, there))
        # A package may leave its text out, and its rows are still the same ones.
        if table.transcript_names:
            only_theirs |= labels(
                db, _texts_where(table, "{ours} IS NULL AND {theirs} IS NOT NULL")
            )
            conflicting |= labels(db, _texts_where(table, "{ours} <> {theirs}"))
    conflicting |= only_ours & only_theirs
    return Comparison(
        new=theirs - shared,
        extended=only_theirs - conflicting,
        more_figures=more_figures - only_theirs - conflicting,
        nothing_new=shared - only_theirs - more_figures - conflicting,
        conflicting=conflicting,
    )


def reworded_instruments(db: Database) -> Iterator[tuple[str, str]]:
    """Each instrument whose name stands for other text there, with an example."""
    yield from db.execute(
        "SELECT instrument, 'the ' || min(study || ' prompt ' || prompt_id) "
        "FROM (SELECT DISTINCT instrument, study, prompt_id, prompt_hash FROM prompts) ours "
        "JOIN (SELECT DISTINCT instrument, study, prompt_id, prompt_hash FROM theirs.prompts) "
        "other USING (instrument, study, prompt_id) "
        "WHERE ours.prompt_hash <> other.prompt_hash GROUP BY ALL "
        "UNION ALL SELECT instrument, 'the scale of ' || min(language || '/' || question_id) "
        f"FROM ({_differing(SCALE_LABELS)}) SEMI JOIN models USING (instrument) GROUP BY ALL "
        "UNION ALL SELECT instrument, 'its scale' FROM instruments ours "
        "JOIN theirs.instruments other USING (instrument) "
        "WHERE (ours.scale_min, ours.scale_max) <> (other.scale_min, other.scale_max) "
        # Imported answers have no prompts to compare. A model in both is compared row by row.
        "UNION ALL SELECT instrument, 'the valence of ' || min(experience_id) "
        f"FROM ({_VALENCES} FROM ratings ANTI JOIN theirs.models USING (model, instrument)) ours "
        f"JOIN ({_VALENCES} FROM theirs.ratings) other USING (instrument, study, experience_id) "
        "WHERE ours.valence <> other.valence GROUP BY ALL"
    ).fetchall()


def differing_figures(db: Database) -> set[str]:
    """Instruments whose published figures over all models differ."""
    return {row["instrument"] for row in records(db, _differing(PUBLISHED_SUMMARIES))}


def _texts_where(table: Table, condition: str) -> str:
    """The rows in both packages for which a condition holds between the two sides of any text."""
    sides = (
        condition.format(ours=f"ours.{n}", theirs=f"other.{n}") for n in table.transcript_names
    )
    return (
        f"SELECT model, instrument FROM {table.name} ours JOIN theirs.{table.name} other "
        f"USING ({quoted(table.key)}) WHERE {' OR '.join(sides)}"
    )


def _rows_beyond(table: Table, first: str, second: str) -> str:
    """Of models that both packages have. Hashes stand for the rows, which may be long."""
    apart = (*GROWING.get(table, ()), *table.transcript_names)
    content = quoted(name for name in table.column_names if name not in apart)
    shared = " INTERSECT ".join(f"SELECT model, instrument FROM {s}.models" for s in SCHEMAS)
    in_both = f"SEMI JOIN ({shared}) USING (model, instrument)"
    return " EXCEPT ".join(
        f"SELECT model, instrument, hash({content}) FROM {rows} {in_both}"
        for rows in (first, second)
    )


def _differing(table: Table) -> str:
    key = quoted(table.key)
    return (
        f"FROM (FROM theirs.{table.name} EXCEPT FROM {table.name}) "
        f"SEMI JOIN {table.name} USING ({key})"
    )
