"""Finding a workspace, or starting one where that harms nothing."""

import logging
from os import PathLike
from pathlib import Path

from wellbeing.errors import WellbeingError
from wellbeing.workspace.commit import finish_interrupted_commit, locked
from wellbeing.workspace.descriptor import read_descriptor
from wellbeing.workspace.layout import Workspace

# A build writes to these, so a stranger's folder that has one can't become a workspace.
RESERVED_NAMES = frozenset({"data", "schemas", "site", "site_src", "mkdocs.yml"})

StrPath = str | PathLike[str]

log = logging.getLogger(__name__)


def locate_workspace(folder: StrPath) -> Workspace:
    """Only the paths: nothing is read or created."""
    return Workspace(Path(folder).expanduser().resolve())


def open_workspace(folder: StrPath, *, bringing_data: bool = False) -> Workspace:
    """Open the workspace in a folder, creating it if the folder is new or empty.

    A command that brings data may also start one beside unrelated files, such as its own input.
    """
    workspace = locate_workspace(folder)
    finish_interrupted_commit(workspace)
    if not workspace.descriptor.exists():
        _create(workspace, bringing_data)
    read_descriptor(workspace)
    return workspace


def _create(workspace: Workspace, bringing_data: bool) -> None:
    from wellbeing.workspace.editing import editing  # Slow to import, and readers rarely need it.

    workspace.root.mkdir(parents=True, exist_ok=True)
    present = {entry.name for entry in workspace.root.iterdir() if not entry.name.startswith(".")}
    in_the_way = sorted(present & RESERVED_NAMES if bringing_data else present)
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
    if not bringing_data:
        log.warning("There was no workspace in %s, so an empty one was started.", workspace.root)
