"""The instrument that a run asks, with any items from the user's files."""

from wellbeing.api.run_settings import RunSettings
from wellbeing.errors import all_or_nothing
from wellbeing.importers.items.experiences import read_experiences
from wellbeing.importers.items.instrument import with_items
from wellbeing.importers.items.questions import read_questions
from wellbeing.importers.naming import names_of_folders
from wellbeing.instruments.instrument import Instrument
from wellbeing.instruments.loading import find_instrument
from wellbeing.store.commit import finish_interrupted_commit
from wellbeing.store.database import reading, records
from wellbeing.store.layout import Workspace


def instrument_of(settings: RunSettings, workspace: Workspace) -> Instrument:
    base = find_instrument(settings.instrument, workspace.instrument_shelves)
    experiences, questions = files = settings.experiences_from, settings.questions_from
    if not any(files):
        return base
    taken = names_of_folders(workspace) | _imported_names(workspace)
    with all_or_nothing("Nothing was run."):
        return with_items(
            base,
            files,
            read_experiences(experiences, settings.languages) if experiences else (),
            read_questions(questions, settings.languages, settings.scale) if questions else (),
            taken_names=taken,
            publish=settings.publish_text,
        )


def _imported_names(workspace: Workspace) -> set[str]:
    finish_interrupted_commit(workspace)
    if not workspace.descriptor.exists():
        return set()
    with reading(workspace) as db:
        imported = records(db, "SELECT DISTINCT instrument FROM models WHERE origin <> 'measured'")
    return {row["instrument"].casefold() for row in imported}
