"""Storing a file of answers: all of it, or none."""

from collections.abc import Iterator
from pathlib import Path

from wellbeing.errors import WellbeingError
from wellbeing.importers.ratings.answers import Answers
from wellbeing.importers.ratings.merging import replicate_shift
from wellbeing.importers.ratings.naming import DESCRIPTION, instrument_name
from wellbeing.importers.ratings.staging import TRIAL, refuse_two_valences, stage
from wellbeing.importers.report import Report
from wellbeing.importers.storing import checksum, credit
from wellbeing.store.database import Database, records
from wellbeing.store.editing import Edit, editing
from wellbeing.store.kinds import INSTRUMENTS, SOURCES
from wellbeing.store.layout import Workspace
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.vocabulary import Origin, Scale
from wellbeing.wording import counted

_IN_FILE = "instrument = ? AND (model, language) IN (SELECT DISTINCT model, language FROM offered)"
_UNCREDITED = "NOT EXISTS (FROM models WHERE models.source_id = sources.source_id)"


def store_answers(
    workspace: Workspace,
    answers: Answers,
    file: Path,
    instrument: str | None,
    *,
    add: bool,
    replace: bool,
) -> Report:
    with editing(workspace) as edit:
        report = Report(name := instrument_name(instrument, file, workspace, edit.db))
        report.notes += answers.sheet.notes
        stage(edit.db, answers, report)
        digest, title = checksum([file]), f"{file.name}, imported as {name}"
        source = {"source_id": f"{name}-{digest[:12]}", "title": title, "checksum": digest}
        if replace and (dropped := edit.delete(RATINGS, _IN_FILE, [name])):
            report.notes.append(f"The file took the place of {counted(dropped, 'stored row')}.")
        _refuse_other_scale(edit.db, name, answers.scale)
        refuse_two_valences(edit.db, answers, name)
        shift = replicate_shift(edit.db, name, answers.sheet, source, add=add)
        if models := _add_new_rows(edit, shift, report):
            described = {"instrument": name, "description": DESCRIPTION}
            edit.upsert(INSTRUMENTS, [{**described, **answers.scale.columns}])
            credit(edit, source, name, models, Origin.IMPORTED)
            report.notes += _remarks(edit.db, name, answers.scale)
        if replace:
            edit.delete(SOURCES, f"title = ? AND {_UNCREDITED}", [title])
        if unused := answers.sheet.unused_columns:
            report.skipped.append(f"the columns {', '.join(unused)}, which we don't use")
    return report


def _refuse_other_scale(db: Database, instrument: str, scale: Scale) -> None:
    in_use = "FROM instruments SEMI JOIN ratings USING (instrument) WHERE instrument = ?"
    for row in records(db, in_use, [instrument]):
        if (stored := Scale(row["scale_min"], row["scale_max"])) != scale:
            raise WellbeingError(
                f"The answers stored as {instrument} are on the scale {stored}, and these were "
                f"read on {scale}. Pass --scale '{stored}', or another --instrument."
            )


def _add_new_rows(edit: Edit, shift: int, report: Report) -> list[str]:
    """Return the models that gained rows."""
    if shift:
        edit.db.execute("UPDATE offered SET replicate = replicate + ?", [shift])
    (known,) = records(
        edit.db,
        f"DELETE FROM offered WHERE ({TRIAL}) IN "
        f"(SELECT {TRIAL} FROM ratings WHERE instrument = ?)",
        [report.instrument],
    )
    if known["Count"]:
        report.skipped.append(f"{counted(known['Count'], 'row')}: already stored")
    added = records(
        edit.db,
        "SELECT model, count(*) AS n, count(rating) AS rated, "
        "string_agg(DISTINCT language, ', ' ORDER BY language) AS languages "
        "FROM offered GROUP BY model ORDER BY model",
    )
    if added:
        edit.replace(RATINGS, "FROM ratings UNION ALL BY NAME FROM offered")
    report.kept += (
        f"{row['model']}: {counted(row['n'], 'answer')} in {row['languages']}; "
        f"{row['n'] - row['rated']:,} without a rating"
        for row in added
    )
    if added and shift:
        report.notes.append(
            f"These prompts already had other answers, so the new ones are replicate {shift}."
        )
    return [row["model"] for row in added]


def _remarks(db: Database, instrument: str, scale: Scale) -> Iterator[str]:
    beyond = "SELECT count(*) AS n FROM offered WHERE outcome = 'out_of_range'"
    if outside := records(db, beyond)[0]["n"]:
        yield (
            f"In {counted(outside, 'row')} the reply's number is outside {scale}. If the questions "
            "had another scale, import the file again with --scale and --replace."
        )
    reread = (
        "SELECT count(*) AS n FROM offered "
        "WHERE source_rating IS NOT NULL AND rating IS DISTINCT FROM source_rating"
    )
    if differing := records(db, reread)[0]["n"]:
        yield (
            f"In {counted(differing, 'row')} our reading of raw_output differs from the file's "
            "rating. The analysis uses ours; the file's is kept as source_rating."
        )
    one_sided = (
        f"SELECT model, language FROM ratings WHERE {_IN_FILE} GROUP BY ALL "
        "HAVING NOT (bool_or(valence = 'positive') AND bool_or(valence = 'negative')) ORDER BY ALL"
    )
    if found := records(db, one_sided, [instrument]):
        pairs = ", ".join(f"{row['model']} in {row['language']}" for row in found)
        yield f"A gap needs positive and negative experiences. There is none for {pairs:.200}."
