"""The package in the forms that people pass on: a zip, CSV tables and a data set for the Hub."""

import logging
import zipfile
import zlib
from pathlib import Path

import yaml

from wellbeing.errors import WellbeingError
from wellbeing.presentation.results import Results
from wellbeing.site import project
from wellbeing.site.downloads import ZIP, headline_table, listed_tables, publish_package, write_zip
from wellbeing.site.earlier_copies import CSV, HUB, remember_export
from wellbeing.site.rendering import template_environment
from wellbeing.spreadsheets import write_csv
from wellbeing.store.commit import drafting, locked
from wellbeing.store.database import reading
from wellbeing.store.descriptor import descriptor_if_any, read_descriptor, recorded_hashes
from wellbeing.store.layout import Workspace

CARD, LICENCE = "README.md", "LICENSE.md"

log = logging.getLogger(__name__)


def export_package(workspace: Workspace, folder: Path) -> None:
    """The files of an earlier export are replaced as one; any others are left alone."""
    target, earlier = workspace.at(folder), workspace.at(folder / HUB)
    was_written = target.private.exists() or earlier.descriptor.exists()
    is_earlier_export = was_written and not target.descriptor.exists()
    if folder.exists() and any(folder.iterdir()) and not is_earlier_export:
        raise WellbeingError(f"{folder} holds other files. Give -o a new or empty folder.")
    allowed = project.text_settings(workspace)
    with locked(workspace), drafting(target) as draft:
        remember_export(workspace, folder)
        for name in (CSV, HUB):
            (draft.root / name).mkdir()
        package, text = publish_package(workspace, draft.root / HUB, allowed)
        with reading(package) as db:
            _write_card(package, Results(db, package.catalog), transcripts=allowed.transcripts)
            for table in listed_tables(package):
                path = draft.root / CSV / f"{table.name}.csv"
                with path.open("w", encoding="utf-8", newline="") as file:
                    rows = db.execute(f"FROM {table.name}")
                    write_csv(file, table.column_names, iter(rows.fetchone, None))
        write_zip(package.root, draft.root / ZIP)
        if _has_edited_card(folder):
            (package.root / CARD).unlink()
            log.warning(
                "%s may have your edits, so it is kept. %s has the new card.",
                earlier.root / CARD,
                ZIP,
            )
        # In a draft, an empty file deletes what an earlier export left of a table.
        exported = recorded_hashes(descriptor_if_any(earlier))
        for name in exported.keys() - recorded_hashes(read_descriptor(package)):
            package.data_file(name).touch()
            package.schema_file(name).touch()
            (draft.root / CSV / f"{name}.csv").touch()
    log.info("%s", text.describe("the export"))


def _has_edited_card(folder: Path) -> bool:
    """The earlier zip holds the card as it was written. Without it, any card may be the owner's."""
    card = folder / HUB / CARD
    if not card.exists():
        return False
    try:
        with zipfile.ZipFile(folder / ZIP) as archive:
            return archive.read(CARD).splitlines() != card.read_bytes().splitlines()
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error):
        return True


def _write_card(package: Workspace, results: Results, *, transcripts: bool) -> None:
    descriptor, tables = read_descriptor(package), listed_tables(package)
    front = headline_table(package)
    licences = [entry.get("name", "other") for entry in descriptor.get("licenses", [])]
    # The Hub takes only identifiers that it knows, and sources keep their own terms.
    is_plain = licences == ["CC-BY-4.0"] and not results.outside_sources
    other = {"license": "other", "license_name": "as-listed", "license_link": LICENCE}
    metadata = {
        "pretty_name": descriptor.get("title"),
        **({"license": "cc-by-4.0"} if is_plain else other),
        "tags": ["ai-wellbeing", "self-report", "evaluation"],
        "configs": [
            {"config_name": table.name, "data_files": f"data/{table.name}.parquet"}
            | ({"default": True} if table.name == front else {})
            for table in tables
        ],
    }
    card, terms = (
        template_environment()
        .get_template(name)
        .render(
            package=descriptor,
            licences=licences,
            tables=tables,
            front=front,
            results=results,
            transcripts=transcripts,
        )
        for name in ("dataset_card.md", "parts/licence.md")
    )
    card = f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---\n\n{card}\n"
    (package.root / CARD).write_text(card, encoding="utf-8")
    (package.root / LICENCE).write_text(f"{terms}\n", encoding="utf-8")
