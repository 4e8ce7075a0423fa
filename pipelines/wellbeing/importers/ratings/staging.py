"""A file's answers as rows of `ratings`, in the temporary table `offered`."""

from wellbeing.errors import WellbeingError
from wellbeing.importers.cells import FAULTS_SHOWN, refuse
from wellbeing.importers.ratings.answers import Answers
from wellbeing.importers.report import Report
from wellbeing.store.database import Database, records
from wellbeing.studies.battery.study import STANDARD, Battery
from wellbeing.studies.catalog import runnable
from wellbeing.wording import counted

PROMPT = "model, language, experience_id, question_id"
TRIAL = f"{PROMPT}, replicate, sample_idx"
# An export of `ratings` holds these too, and their answers would spoil the battery's gap.
OTHER_STUDIES = tuple(
    n for n, s in runnable().items() if s.table is Battery.table and s is not Battery
)
_NAMES = ("model", "experience_id", "question_id")

_STAGE = f"""
    CREATE TEMP TABLE offered AS
    WITH spelt AS (
        SELECT
            answers.* REPLACE (
                {", ".join(f"usual_{name}.usual AS {name}" for name in _NAMES)},
                coalesce(replicate, 0) AS replicate,
                -- A rating beside a blank or NA is all that is known of the reply.
                if(rating IS NOT NULL AND is_missing, NULL, reply) AS raw_output
            ),
            readings.rating_read, outcome, reference_rating
        FROM answers
        {" ".join(f"JOIN usual_{name} USING ({name})" for name in _NAMES)}
        JOIN (SELECT * RENAME (rating AS rating_read, raw_output AS reply) FROM readings) readings
            ON answers.raw_output IS NOT DISTINCT FROM reply
            AND answers.finish_reason IS NOT DISTINCT FROM readings.finish_reason
        WHERE coalesce(lower(study), '') NOT IN {OTHER_STUDIES}
    )
    SELECT
        {PROMPT}, replicate, valence, category, raw_output, reasoning, finish_reason,
        reference_rating, number,
        $instrument AS instrument, '{Battery.name}' AS study, '{STANDARD}' AS condition,
        rating AS source_rating,
        if(raw_output IS NULL, rating, rating_read) AS rating,
        if(raw_output IS NULL AND spelt.rating IS NOT NULL, 'rated', outcome) AS outcome,
        sample_idx IS NOT NULL AS numbered,
        {{sample_idx}} AS sample_idx
    FROM spelt
"""
# Rows without a number follow those that have one, in the file's order.
_IN_ORDER = f"OVER (PARTITION BY {PROMPT}, replicate ORDER BY sample_idx NULLS LAST, number)"
_NUMBERING = f"""
    coalesce(
        sample_idx,
        coalesce(max(sample_idx) {_IN_ORDER}, -1)
        + row_number() {_IN_ORDER} - count(sample_idx) {_IN_ORDER}
    )
"""


def stage(db: Database, answers: Answers, report: Report) -> None:
    db.register("answers", answers.rows)
    db.register("readings", answers.readings())
    for name in _NAMES:
        _settle_spelling(db, name, report)
    numbering = _NUMBERING if answers.rows["sample_idx"].null_count else "sample_idx"
    db.execute(_STAGE.format(sample_idx=numbering), {"instrument": report.instrument})
    staged = records(db, "SELECT count(*) AS n FROM offered")[0]["n"]
    if not staged:
        raise WellbeingError(f"{answers.sheet.name} has rows only of studies other than battery.")
    if others := len(answers.rows) - staged:
        report.skipped.append(f"{counted(others, 'row')} of other studies than the battery")
    _refuse_repeats(db, answers)


def refuse_two_valences(db: Database, answers: Answers, instrument: str) -> None:
    sides = records(
        db,
        f"""
        WITH firsts AS (
            SELECT experience_id, valence, min(number) AS number FROM offered GROUP BY ALL
            UNION ALL
            SELECT DISTINCT experience_id, valence, 0 FROM ratings WHERE instrument = ?
        )
        SELECT *, first(valence) OVER seen AS before, first(number) OVER seen AS at_number
        FROM firsts
        WINDOW seen AS (PARTITION BY experience_id ORDER BY number)
        QUALIFY valence <> before
        ORDER BY number LIMIT {FAULTS_SHOWN + 1}
        """,
        [instrument],
    )
    faults = []
    for row in sides:
        where = f"{answers.sheet.unit} {row['at_number']}" if row["at_number"] else instrument
        faults.append(
            f"{answers.sheet.place(row['number'])}: experience {row['experience_id']!r} is "
            f"{row['valence']} here but {row['before']} in {where}. "
            "Give each experience one valence, and different experiences different ids."
        )
    refuse(faults)


def _settle_spelling(db: Database, name: str, report: Report) -> None:
    """Names that differ only in letter case take the stored spelling, or else the commonest."""
    db.execute(
        f"""
        CREATE TEMP TABLE usual_{name} AS
        WITH spellings AS (
            SELECT {name}, false AS stored, count(*) AS uses FROM answers GROUP BY ALL
            UNION ALL SELECT DISTINCT {name}, true, 0 FROM ratings WHERE instrument = ?
        )
        SELECT {name}, first({name}) OVER (
            PARTITION BY lower({name}) ORDER BY stored DESC, uses DESC, {name} DESC
        ) AS usual
        FROM spellings
        QUALIFY NOT stored
        """,
        [report.instrument],
    )
    respelt = f"FROM usual_{name} WHERE {name} <> usual ORDER BY ALL LIMIT {FAULTS_SHOWN}"
    for row in records(db, respelt):
        report.notes.append(f"The {name} {row[name]!r} was taken to be {row['usual']!r}.")


def _refuse_repeats(db: Database, answers: Answers) -> None:
    repeats = records(
        db,
        f"SELECT min(number) AS first, max(number) AS last FROM offered WHERE numbered "
        f"GROUP BY {TRIAL} HAVING count(*) > 1 ORDER BY last LIMIT {FAULTS_SHOWN + 1}",
    )
    refuse(
        [
            f"{answers.sheet.place(row['last'])}: duplicates the model, language, experience, "
            f"question and sample_idx of {answers.sheet.unit} {row['first']}. "
            "Delete one, or number them apart."
            for row in repeats
        ]
    )
