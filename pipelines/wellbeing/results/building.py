"""Bringing every result table up to date."""

from collections.abc import Sequence
from itertools import takewhile

from wellbeing.results.batches import Batches
from wellbeing.results.computing import compute
from wellbeing.results.queries import read_sql
from wellbeing.results.views import LAZY_VIEW, foundations, steps
from wellbeing.store.cache import Cache, digest_of_files
from wellbeing.store.commit import locked
from wellbeing.store.declaration import Table
from wellbeing.store.editing import Edit, editing
from wellbeing.store.kinds import SOURCES
from wellbeing.store.layout import Workspace
from wellbeing.store.records import WORDINGS
from wellbeing.study_folder import StudyFolder, View


def rebuild_results(
    workspace: Workspace, folders: Sequence[StudyFolder], *, accept_losses: bool = False
) -> None:
    cache = Cache(workspace, "built")
    with locked(workspace):
        if cache.get("package") == _state(workspace):
            return
        with editing(workspace, rebuilding=True, accept_losses=accept_losses) as edit:
            _compute_all(edit, workspace, folders)
        cache.put("package", _state(workspace))
        cache.drop_unused()


def package_digest(workspace: Workspace) -> str:
    files = [*workspace.root.glob("data/*"), *workspace.root.glob("schemas/*")]
    return digest_of_files(workspace.root, [workspace.descriptor, *files])


def _state(workspace: Workspace) -> bytes:
    """All that a build reads or writes. While it is as a build left it, there is nothing to do."""
    private = [*workspace.journal.glob("*/*.parquet"), *workspace.backups.glob("*")]
    names = sorted(path.name for path in private)
    return f"{package_digest(workspace)} {names}".encode()


def _compute_all(edit: Edit, workspace: Workspace, folders: Sequence[StudyFolder]) -> None:
    """First the steps before any that is `per_model`, then all of those, and then the rest."""
    db, every = edit.db, steps(folders)
    named = {name for folder in folders for name in folder.per_model}
    per_model = [step for step in every if step.name in named]
    first = list(takewhile(lambda step: step not in per_model, every))
    db.execute(";".join(foundations(folders)))
    compute(db, first, folders, edit.replace)

    # Leaving out what they don't read keeps a new source or prompt from outdating every batch.
    unread = {SOURCES, WORDINGS, *takewhile(lambda step: step not in per_model, reversed(every))}
    inputs = [step for step in dict.fromkeys([*edit.catalog.stored, *first]) if step not in unread]
    for step, rows in Batches(db, workspace, folders, inputs, per_model).outputs():
        if isinstance(step, Table):
            edit.replace(step, rows)
        else:
            db.register(step.name, rows)
    for step in per_model:
        if isinstance(step, View) and not step.kept:
            db.execute(f"{LAZY_VIEW.format(step.name)} {read_sql(step.name, *folders)}")

    rest = [step for step in every if step not in first and step not in per_model]
    compute(db, rest, folders, edit.replace)
