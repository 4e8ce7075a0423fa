"""Checking an instrument's languages, and keeping the results in `translation_checks`."""

from collections.abc import Iterable

from wellbeing.instruments.instrument import Instrument, Translation
from wellbeing.runner.run_record import instrument_row
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Row
from wellbeing.store.editing import Edit
from wellbeing.store.kinds import INSTRUMENTS
from wellbeing.studies.translation.tables import TRANSLATION_CHECKS
from wellbeing.translation.checks import check_unit
from wellbeing.translation.evidence import Evidence, load_evidence
from wellbeing.translation.units import named_by, units_of
from wellbeing.vocabulary import ENGLISH

_OF_LANGUAGE = "instrument = ? AND language = ?"
_UNITS_OF_IMPORTED_RATINGS = f"""
    SELECT unnest([
        'questions.' || question_id, 'experiences.' || experience_id, 'stimuli.' || experience_id
    ]) AS unit
    FROM (
        SELECT DISTINCT question_id, experience_id
        FROM ratings JOIN models USING (model, instrument)
        WHERE {_OF_LANGUAGE} AND origin = 'imported'
    )
"""


def check_language(english: Translation, translation: Translation, evidence: Evidence) -> list[Row]:
    """One row for each unit that both languages have."""
    texts = units_of(translation)
    return [
        check_unit(unit, source, texts[unit], translation.script, evidence)
        for unit, source in units_of(english).items()
        if unit in texts
    ]


def record_checks(
    edit: Edit,
    instrument: Instrument,
    name: str | None = None,
    languages: Iterable[str] | None = None,
) -> None:
    """Store the checks under `name`, reading the evidence from the instrument's folder.

    A run calls this once its prompts are recorded. From then on a unit's row stays with the
    wording that was asked, whatever the instrument says later.
    """
    name = name or instrument.name
    english = instrument.languages.get(ENGLISH)
    wanted = set(instrument.languages if languages is None else languages) - {ENGLISH}
    codes = [code for code in instrument.languages if code in wanted]
    if english is None or not codes:
        return
    rows: list[Row] = []
    for code in codes:
        evidence = load_evidence(instrument.folder, code)
        checked = check_language(english, instrument.languages[code], evidence)
        rows += _beside_what_was_asked(edit.db, name, code, checked)
    if not records(edit.db, "FROM instruments WHERE instrument = ?", [name]):
        edit.upsert(INSTRUMENTS, [{**instrument_row(instrument), "instrument": name}])
    edit.delete(TRANSLATION_CHECKS, "instrument = ? AND list_contains(?, language)", [name, codes])
    edit.upsert(TRANSLATION_CHECKS, rows)


def _beside_what_was_asked(
    db: Database, name: str, code: str, checked: Iterable[Row]
) -> Iterable[Row]:
    scope = [name, code]
    prompts = records(
        db, f"SELECT DISTINCT study, prompt_id FROM prompts WHERE {_OF_LANGUAGE}", scope
    )
    places = "".join(f"/{prompt['study']}/{prompt['prompt_id']}/" for prompt in prompts)

    def is_asked(row: Row) -> bool:
        return f"/{named_by(str(row['unit']))}/" in places

    rows = {
        row["unit"]: {**row, "instrument": name, "language": code, "asked": is_asked(row)}
        for row in checked
    }
    imported = {row["unit"] for row in records(db, _UNITS_OF_IMPORTED_RATINGS, scope)}
    for old in records(db, f"FROM translation_checks WHERE {_OF_LANGUAGE}", scope):
        administered = (old["asked"] and is_asked(old)) or old["unit"] in imported
        if administered and rows.get(old["unit"], {}).get("text_hash") != old["text_hash"]:
            rows[old["unit"]] = old
    return rows.values()
