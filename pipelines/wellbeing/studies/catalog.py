"""The one list of studies, and what derives from it."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from wellbeing.store.declaration import Catalog, Table
from wellbeing.store.kinds import INSTRUMENTS, MODELS, SOURCES
from wellbeing.store.published import PUBLISHED
from wellbeing.store.records import LEXICON, PROMPTS, RUNS, UNLICENSED_TRANSCRIPTS, WORDINGS
from wellbeing.study_folder import StudyFolder

if TYPE_CHECKING:
    from wellbeing.runner.study import Study

# A folder's results may read those of the folders before it.
NAMES = (
    "battery",
    "controls",
    "crossing",
    "categories",
    "turns",
    "choice",
    "competence",
    "preferences",
    "exit",
    "agreement",
    "translation",
    "trust",
    "survey",
    "probes",
)

FOLDERS: tuple[StudyFolder, ...] = tuple(
    import_module(f"{__package__}.{name}").FOLDER for name in NAMES
)
_RECORDS = (SOURCES, INSTRUMENTS, MODELS, RUNS, PROMPTS, WORDINGS, LEXICON, UNLICENSED_TRANSCRIPTS)
CATALOG = Catalog(
    {
        "records": (*_RECORDS, *PUBLISHED),
        **{f.name: [table for table in f.tables if isinstance(table, Table)] for f in FOLDERS},
    }
)
# The names that `--study` takes for several studies at once.
GROUPS = {folder.name: folder.stands_for for folder in FOLDERS if folder.stands_for}


@cache
def runnable() -> dict[str, type["Study"]]:
    """Every study that `--study` can name."""
    modules = filter(None, (folder.module("study") for folder in FOLDERS))
    return {study.name: study for module in modules for study in module.STUDIES}
