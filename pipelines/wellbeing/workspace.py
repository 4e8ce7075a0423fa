"""Finding a workspace, or starting one for a command that brings data."""

from os import PathLike
from pathlib import Path

from wellbeing.errors import WellbeingError
from wellbeing.store.commit import finish_interrupted_commit, locked
from wellbeing.store.descriptor import read_descriptor
from wellbeing.store.layout import Workspace
from wellbeing.studies.catalog import CATALOG

# A build writes to these, so a stranger's folder that has one can't become a workspace.
RESERVED_NAMES = frozenset({"data", "schemas", "site", "site_src", "mkdocs.yml"})

StrPath = str | PathLike[str]


def locate_workspace(folder: StrPath) -> Workspace:
    """Only the paths: nothing is read or created."""
    return Workspace(Path(folder).expanduser().resolve(), CATALOG)


def open_workspace(folder: StrPath, *, bringing_data: bool = False) -> Workspace:
    """Only a command that brings data starts one, so that a mistyped folder is an error."""
    workspace = locate_workspace(folder)
    finish_interrupted_commit(workspace)
    if not workspace.descriptor.exists():
        if not bringing_data:
            raise not_a_workspace(workspace)
        _create(workspace)
    read_descriptor(workspace)
    return workspace


def not_a_workspace(workspace: Workspace) -> WellbeingError:
    cause = "it has no datapackage.json" if workspace.root.exists() else "there is no such folder"
    return WellbeingError(
        f"{workspace.root} is not a workspace: {cause}. "
        "Point -C at one, or start one with `wellbeing run` or `wellbeing import`."
    )


def _create(workspace: Workspace) -> None:
    from wellbeing.store.editing import editing  # Slow to import, and readers rarely need it.

    workspace.root.mkdir(parents=True, exist_ok=True)
    in_the_way = sorted(RESERVED_NAMES.intersection(each.name for each in workspace.root.iterdir()))
    if in_the_way and workspace.private.exists():
        # Another command may be creating this workspace right now.
        with locked(workspace):
            if workspace.descriptor.exists():
                return
    if in_the_way:
        raise WellbeingError(
            f"{workspace.root} is not a workspace: it has no datapackage.json, and it holds "
            f"other files ({', '.join(in_the_way[:3])}). Point -C at a workspace or a new folder."
        )
    with editing(workspace):
        pass
