"""Keeping model text out of a published copy, and saying what went out."""

import shutil
from dataclasses import dataclass

from wellbeing.site.text_settings import SETTINGS_FILE, TextSettings
from wellbeing.store.database import Database, reading
from wellbeing.store.editing import editing
from wellbeing.store.layout import Workspace
from wellbeing.store.transcripts import PRIVATE, UNLICENSED, Label, labels, labels_with_text
from wellbeing.studies.catalog import CATALOG
from wellbeing.wording import counted


@dataclass(frozen=True)
class TextReport:
    """The models whose text a copy has, and those whose text was kept out of it."""

    settings: TextSettings
    published: set[Label]
    withheld: set[Label]
    # Those of the withheld that answered a user's own experiences.
    private: set[Label]

    def describe(self, copy: str) -> str:
        if self.published:
            said = (
                f"Model text is published in {copy}, for {counted(len(self.published), 'model')}; "
                f"`transcripts: false` in {SETTINGS_FILE} leaves it out."
            )
        else:
            said = f"No model text is published in {copy}."
        if self.withheld and not self.settings.transcripts:
            return f"{said} It is left out unless {SETTINGS_FILE} has `transcripts: true`."
        if self.private:
            said += (
                f" The replies of {counted(len(self.private), 'model')} to your own experiences "
                "are left out, unless you repeat the run with --publish-text."
            )
        if unlicensed := self.withheld - self.private:
            return (
                f"{said} The text of {counted(len(unlicensed), 'imported model')} has no "
                f"licence, and is left out unless {SETTINGS_FILE} has "
                "`unlicensed_transcripts: true`."
            )
        return said


def publishable_labels(db: Database, settings: TextSettings) -> set[Label]:
    """The models that have text which may go out."""
    return labels_with_text(db, CATALOG) & labels(db, _allowed(settings))


def withhold_text(copy: Workspace, settings: TextSettings) -> TextReport:
    """Blank the text that may not go out. The copy stays a valid package."""
    with reading(copy) as db:
        with_text = labels_with_text(db, CATALOG)
        published = with_text & labels(db, _allowed(settings))
        private = with_text & labels(db, PRIVATE)
    if withheld := with_text - published:
        is_allowed = f"(model, instrument) IN ({_allowed(settings)})"
        with editing(copy) as edit:
            for table in CATALOG.stored:
                texts = [f'if({is_allowed}, "{n}", NULL) AS "{n}"' for n in table.transcript_names]
                if texts and copy.data_file(table).exists():
                    edit.replace(table, f"SELECT * REPLACE ({', '.join(texts)}) FROM {table.name}")
        shutil.rmtree(copy.private)
    return TextReport(settings, published, withheld, private)


def _allowed(settings: TextSettings) -> str:
    models = f"SELECT model, instrument FROM models WHERE {settings.transcripts} EXCEPT {PRIVATE}"
    return models if settings.unlicensed_transcripts else f"{models} EXCEPT {UNLICENSED}"
