"""Importing the study: everything is read first, and then stored in one edit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from wellbeing.errors import WellbeingError
from wellbeing.importers.report import Report
from wellbeing.importers.storing import checksum, credit
from wellbeing.importers.translation_study import INSTRUMENT, LICENCE, TITLE, URL
from wellbeing.importers.translation_study.figures import read_figures
from wellbeing.importers.translation_study.files import FACTS, StudyFolder
from wellbeing.importers.translation_study.instrument import (
    DESCRIPTION,
    all_anchor_rows,
    write_instrument,
)
from wellbeing.importers.translation_study.materials import Materials, read_materials
from wellbeing.importers.translation_study.probes import FLAWS
from wellbeing.importers.translation_study.results import Result, read_results
from wellbeing.importers.translation_study.rows import has_probes, store_rows
from wellbeing.instruments.instrument import SECTIONS
from wellbeing.runner.reparsing import reparse_tables
from wellbeing.runner.run_record import instrument_row
from wellbeing.store.database import records
from wellbeing.store.declaration import Row, Table
from wellbeing.store.editing import Edit, editing
from wellbeing.store.kinds import INSTRUMENTS
from wellbeing.store.layout import Workspace
from wellbeing.studies.battery.tables import RATINGS, SCALE_LABELS
from wellbeing.studies.catalog import runnable
from wellbeing.translation.recording import record_checks
from wellbeing.vocabulary import DEFAULT_SCALE, ENGLISH, Origin
from wellbeing.wording import counted

SOURCE, ROWS_SOURCE = "translation-study", "translation-study-results"


@dataclass(frozen=True)
class Study:
    materials: Materials
    facts: Path | None
    figures: dict[Table, list[Row]]
    results: list[Result]
    figures_only: bool
    report: Report


def read_study(path: Path, models: Sequence[str], *, figures_only: bool) -> Study:
    if not path.exists():
        raise WellbeingError(f"{path} does not exist. Give a clone of {URL}, or its data set.")
    folder, report = StudyFolder(path), Report(INSTRUMENT)
    facts = folder.facts()
    if figures_only and not facts:
        raise WellbeingError(f"{path} has no report/{FACTS}, which holds the published figures.")
    materials = read_materials(folder, report)
    results = [] if figures_only else read_results(folder.results(), models, report)
    if not (facts or materials.texts or results):
        raise WellbeingError(
            f"{path} holds nothing of the translation study: no battery/, experiences/ or "
            f"stimuli/, no results with rows, and no {FACTS}."
        )
    if figures_only:
        report.skipped.append("all text and raw results, as --figures-only asks")
    elif not results:
        report.skipped.append("raw results: there are none here. They are in the study's data set")
    figures = read_figures(facts) if facts else {}
    return Study(materials, facts, figures, results, figures_only, report)


def store_study(workspace: Workspace, study: Study) -> Report:
    report = study.report
    with editing(workspace) as edit:
        if study.materials.texts:
            _store_materials(workspace, edit, study)
        elif not records(edit.db, "FROM instruments WHERE instrument = ?", [INSTRUMENT]):
            described = {"instrument": INSTRUMENT, "description": DESCRIPTION, "licence": LICENCE}
            edit.upsert(INSTRUMENTS, [{**described, **DEFAULT_SCALE.columns}])
        if study.facts or study.materials.texts:
            _store_figures(edit, study)
        if study.results:
            _store_results(edit, study.results, report)
    return report


def _store_materials(workspace: Workspace, edit: Edit, study: Study) -> None:
    materials, report = study.materials, study.report
    kept = workspace.imported_instruments / INSTRUMENT
    with TemporaryDirectory() as scratch:
        shelf = Path(scratch) if study.figures_only else edit.draft.imported_instruments
        instrument = write_instrument(materials, kept, shelf / INSTRUMENT, report)
        edit.upsert(INSTRUMENTS, [instrument_row(instrument)])
        # Without the back-translations, checking again could only forget stored scores.
        stored = "SELECT DISTINCT language FROM translation_checks WHERE instrument = ?"
        checked = {row["language"] for row in records(edit.db, stored, [INSTRUMENT])}
        codes = [c for c in materials.texts if c in materials.renderings or c not in checked]
        record_checks(edit, instrument, languages=codes)
    if ENGLISH in instrument.languages and (others := {*codes} - {ENGLISH}):
        report.kept.append(f"translation checks in {', '.join(sorted(others))}: scores and hashes")
    if study.figures_only:
        return
    _store_anchors(edit, materials)
    sizes = ", ".join(f"{len(getattr(instrument.manifest, name))} {name}" for name in SECTIONS)
    report.kept.append(f"the instrument, in {', '.join(instrument.languages)}: {sizes}")
    report.notes += [
        f"Its text is in {kept}, which is not published. Run it with --instrument {INSTRUMENT}.",
        "The materials lack the choice question and the competence instruction, so both are "
        "builtin's.",
    ]


def _store_anchors(edit: Edit, materials: Materials) -> None:
    had_anchors = records(edit.db, "FROM scale_labels WHERE instrument = ? LIMIT 1", [INSTRUMENT])
    edit.upsert(SCALE_LABELS, all_anchor_rows(materials))
    # Replies that were imported before their questions were read without the levels' wording.
    if not had_anchors and records(
        edit.db, "FROM ratings WHERE instrument = ? LIMIT 1", [INSTRUMENT]
    ):
        reparse_tables(edit, (study for study in runnable().values() if study.table is RATINGS))


def _store_figures(edit: Edit, study: Study) -> None:
    models = {str(row["model"]) for rows in study.figures.values() for row in rows}
    files = [*study.materials.files, *filter(None, [study.facts])]
    title = f"{TITLE}, with materials from Ren, Li, Mazeika et al. (2026)"
    credit(edit, _source(SOURCE, title, files), INSTRUMENT, models, Origin.PUBLISHED)
    for table, rows in study.figures.items():
        edit.keep_figures(table, rows)
    if models:
        study.report.kept.append(f"published figures of {', '.join(sorted(models))}")


def _store_results(edit: Edit, results: Sequence[Result], report: Report) -> None:
    models = {result.file.model for result in results}
    source = _source(ROWS_SOURCE, f"{TITLE}: raw results.", (r.file.path for r in results))
    credit(edit, source, INSTRUMENT, models, Origin.IMPORTED)
    store_rows(edit, results)
    report.kept += (
        f"{result.file.path.name}: {counted(len(result.rows), 'row')} of {result.table.name}, "
        f"for {result.file.model}"
        for result in results
    )
    if has_probes(edit.db, ROWS_SOURCE):
        flagged = {**source, "title": f"{source['title']} {FLAWS}"}
        credit(edit, flagged, INSTRUMENT, models, Origin.IMPORTED)
        report.notes.append(FLAWS)


def _source(name: str, title: str, files: Iterable[Path]) -> Row:
    terms = {"url": URL, "licence": LICENCE}
    return {"source_id": name, "title": title, **terms, "checksum": checksum(files)}
