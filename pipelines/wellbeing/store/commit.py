"""Changing several files as one step, whenever the process may die.

A change is written to a draft folder that mirrors the workspace. Renaming the draft is the point
of no return: after it, whoever next takes the lock finishes moving the files into place.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from wellbeing.store.layout import Workspace, make_untracked

DRAFT = "draft"
COMMITTED = "committed"


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """Keep other processes from changing the workspace. One thread may nest this."""
    with FileLock(make_untracked(workspace.private) / "lock", is_singleton=True):
        _move_into_place(workspace)
        yield


@contextmanager
def drafting(workspace: Workspace) -> Iterator[Workspace]:
    """Files in the draft replace the workspace's on a clean exit; an empty one deletes."""
    with locked(workspace):
        draft = workspace.private / DRAFT
        shutil.rmtree(draft, ignore_errors=True)
        (draft / "data").mkdir(parents=True)
        (draft / "schemas").mkdir()
        try:
            yield workspace.at(draft)
            for file in _files(draft):
                _flush_to_disk(file)
            draft.rename(workspace.private / COMMITTED)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        _move_into_place(workspace)


def finish_interrupted_commit(workspace: Workspace) -> None:
    if (workspace.private / COMMITTED).exists():
        with locked(workspace):
            pass


def write_whole(path: Path, content: bytes) -> None:
    """The file appears whole or not at all."""
    unfinished = path.with_name(f"{uuid.uuid4().hex}.unfinished")
    try:
        unfinished.write_bytes(content)
        _flush_to_disk(unfinished)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _flush_to_disk(file: Path) -> None:
    with file.open("rb+") as handle:
        os.fsync(handle.fileno())


def _move_into_place(workspace: Workspace) -> None:
    committed = workspace.private / COMMITTED
    if not committed.exists():
        return
    for file in _files(committed):
        target = workspace.root / file.relative_to(committed)
        if file.stat().st_size:
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
        else:
            target.unlink(missing_ok=True)
    shutil.rmtree(committed)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
