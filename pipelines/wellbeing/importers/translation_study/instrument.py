"""The study's materials as the instrument `cais`, on top of what earlier imports brought."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from wellbeing.importers.report import Report
from wellbeing.importers.translation_study import INSTRUMENT, LICENCE, TITLE
from wellbeing.importers.translation_study.materials import Materials, Renderings
from wellbeing.instruments.instrument import SECTIONS, Instrument, Manifest, Translation
from wellbeing.instruments.loading import MANIFEST, find_instrument, language_order, load_instrument
from wellbeing.instruments.saving import save_instrument
from wellbeing.store.declaration import Row
from wellbeing.studies.battery.study import anchor_rows
from wellbeing.translation.evidence import (
    Evidence,
    Rendering,
    credit_for,
    load_evidence,
    save_evidence,
)
from wellbeing.translation.naming import blank_language
from wellbeing.translation.units import units_of, with_units
from wellbeing.vocabulary import DEFAULT_SCALE, ENGLISH

TRANSLATOR, SECOND_TRANSLATOR = "gemini-3.7-flash", "gpt-5-mini"
DESCRIPTION = (
    "The battery, experiences and stimuli of Ren, Li, Mazeika et al. (2026), as selected and "
    f"model-translated for {TITLE}, with that study's competence problems. The choice question "
    "and the competence instruction are builtin's, since the study's materials lack them."
)


def write_instrument(materials: Materials, kept: Path, folder: Path, report: Report) -> Instrument:
    """Write to `folder` the files that change the instrument in `kept`, and return the whole."""
    earlier = load_instrument(kept) if (kept / MANIFEST).exists() else None
    languages = dict(earlier.languages) if earlier else {}
    builtin = find_instrument("builtin").languages
    for code, texts in materials.texts.items():
        evidence = load_evidence(kept, code)
        start = languages.get(code) or _blank(code, builtin.get(code))
        corrected = {
            unit: text
            for unit, text in units_of(start).items()
            if unit in evidence.reviews and texts.get(unit, text) != text
        }
        if corrected:
            report.skipped.append(f"{code} units that a reviewer has corrected: {len(corrected)}")
        languages[code] = with_units(start, texts | corrected)
        renderings = materials.renderings.get(code, {})
        if code != ENGLISH:
            uncorrected = {unit: renderings[unit] for unit in renderings if unit not in corrected}
            save_evidence(folder, code, _with_renderings(evidence, uncorrected))
    manifest = _manifest(materials, earlier.manifest if earlier else None)
    save_instrument(folder, manifest, {code: languages[code] for code in materials.texts})
    ordered = {code: languages[code] for code in sorted(languages, key=language_order)}
    return Instrument(folder, manifest, ordered)


def all_anchor_rows(materials: Materials) -> Iterator[Row]:
    for (code, texts), name in product(materials.texts.items(), materials.declared["questions"]):
        rows = anchor_rows(code, name, texts.get(f"questions.{name}", ""), DEFAULT_SCALE)
        yield from ({"instrument": INSTRUMENT, **row} for row in rows)


def _manifest(materials: Materials, earlier: Manifest | None) -> Manifest:
    before = earlier.model_dump() if earlier else {}
    before["questions"] = dict.fromkeys(before.get("questions", ()))
    items = {name: before.get(name, {}) | materials.declared[name] for name in SECTIONS}
    return Manifest.model_validate(
        {
            **items,
            "questions": tuple(items["questions"]),
            "name": INSTRUMENT,
            "version": materials.version or before.get("version", "unknown"),
            "description": DESCRIPTION,
            "licence": LICENCE,
            "private": True,
        }
    )


def _blank(code: str, builtin: Translation | None) -> Translation:
    how = "The original English" if code == ENGLISH else "Model-translated from English"
    named = builtin or blank_language(code, None, None)
    return Translation(
        name=named.name,
        script=named.script,
        provenance=f"{how}, as in {TITLE}. The prompts are builtin's.",
        prompts=builtin.prompts if builtin else {},
    )


def _with_renderings(evidence: Evidence, renderings: dict[str, Renderings]) -> Evidence:
    translators, back, second = {}, {}, {}
    for unit, entry in renderings.items():
        # Without `forward`, nothing ties the other two to the text that was administered.
        if not entry.forward:
            continue
        translators[unit] = credit_for(entry.forward, TRANSLATOR)
        if entry.back and entry.back.strip():
            back[unit] = Rendering.of(entry.forward, entry.back, TRANSLATOR)
        if entry.openai and entry.openai.strip():
            second[unit] = Rendering.of(entry.source, entry.openai, SECOND_TRANSLATOR)
    return evidence.model_copy(
        update={
            "translators": evidence.translators | translators,
            "back": evidence.back | back,
            "second": evidence.second | second,
        }
    )
