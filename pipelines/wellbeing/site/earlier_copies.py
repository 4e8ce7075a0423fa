"""Naming an earlier site or export that holds what would no longer be published."""

import json
import logging
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wellbeing.errors import WellbeingError
from wellbeing.site.downloads import ZIP
from wellbeing.site.text_settings import read_text_settings
from wellbeing.site.withholding import publishable_labels
from wellbeing.store.commit import write_whole
from wellbeing.store.database import reading
from wellbeing.store.layout import Workspace
from wellbeing.store.transcripts import Label, labels, labels_with_text
from wellbeing.wording import listed

CSV, HUB = "csv", "hub"

log = logging.getLogger(__name__)


class Copy(NamedTuple):
    folder: Path
    package: Workspace
    # The arguments of `wellbeing` that write it again.
    command: tuple[str, ...]


def remember_export(workspace: Workspace, folder: Path) -> None:
    elsewhere = {*_exports(workspace), folder} - {workspace.export}
    write_whole(_register(workspace), json.dumps(sorted(map(str, elsewhere))).encode())


def warn_of_earlier_copies(workspace: Workspace, *, just_written: Path | None) -> None:
    copies = [copy for copy in _copies(workspace) if copy.folder != just_written]
    if not copies:
        return
    with reading(workspace) as db:
        stored = labels(db, "FROM models")
        publishable = publishable_labels(db, read_text_settings(workspace.root))
    for copy in copies:
        if excess := " and ".join(_excess(copy.package, stored, publishable)):
            command = shlex.join(["wellbeing", *copy.command, "-C", str(workspace.root)])
            log.warning("%s still holds %s. Delete it, or run: %s", copy.folder, excess, command)


def _excess(package: Workspace, stored: set[Label], publishable: set[Label]) -> Iterator[str]:
    try:
        with reading(package) as db:
            models, with_text = labels(db, "FROM models"), labels_with_text(db, package.catalog)
        is_whole = package.descriptor.exists()
    except WellbeingError:
        is_whole = False
    if not is_whole:
        yield "files that can't be checked for model text"
        return
    if removed := models - stored:
        yield f"the rows of removed models ({listed(map(str, sorted(removed)))})"
    if private := with_text - publishable - removed:
        yield f"model text that is no longer published ({listed(map(str, sorted(private)))})"


def _copies(workspace: Workspace) -> Iterator[Copy]:
    if (site := workspace.at(workspace.site)).descriptor.exists():
        yield Copy(site.root, site, ("build",))
    for folder in _exports(workspace):
        if any((folder / name).exists() for name in (ZIP, CSV, HUB)):
            yield Copy(folder, workspace.at(folder / HUB), ("export", "-o", str(folder)))


def _exports(workspace: Workspace) -> list[Path]:
    register = _register(workspace)
    elsewhere = json.loads(register.read_bytes()) if register.exists() else []
    return [workspace.export, *map(Path, elsewhere)]


def _register(workspace: Workspace) -> Path:
    return workspace.private / "exports.json"
