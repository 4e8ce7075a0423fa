"""Checking a whole data package, as it lies on disk."""

import json
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import frictionless

from wellbeing.errors import WellbeingError
from wellbeing.store.commit import locked
from wellbeing.store.database import Database, create_views, new_database
from wellbeing.store.declaration import Table
from wellbeing.store.descriptor import (
    DEFAULT_METADATA,
    Descriptor,
    copy_package,
    file_hash,
    format_of,
    read_descriptor,
    recorded_hashes,
    resource,
)
from wellbeing.store.editing import editing
from wellbeing.store.faults import figure_faults, file_faults, reference_faults, widest_scale
from wellbeing.store.interrupting import interruptible
from wellbeing.store.kinds import INSTRUMENTS
from wellbeing.store.layout import Workspace
from wellbeing.store.migrations import FORMAT_VERSION
from wellbeing.store.table_schema import table_schema
from wellbeing.vocabulary import Scale

FAULTS_SHOWN = 50


def validate_package(workspace: Workspace, *, full: bool = False) -> int:
    """Return the number of tables checked, or raise with the faults found."""
    with _held_still(workspace):
        faults = list(islice(_package_faults(workspace, full=full), FAULTS_SHOWN))
        if not faults:
            return len(read_descriptor(workspace)["resources"])
    raise WellbeingError("\n".join([f"The package in {workspace.root} is invalid.", *faults]))


def _held_still(workspace: Workspace) -> AbstractContextManager[None]:
    """Lock only where commands write, so that checking a download leaves no trace in it."""
    in_use = workspace.private.exists() and os.access(workspace.private, os.W_OK)
    return locked(workspace) if in_use else nullcontext()


def _package_faults(workspace: Workspace, *, full: bool) -> Iterator[str]:
    """Each stage opens files or paths that the one before it has found to be sound."""
    package = read_descriptor(workspace)
    yield from (faults := list(_listing_faults(workspace, package)))
    changed = [
        f"{name}: the file's hash differs from the one in datapackage.json. Restore it, "
        "or if you changed it on purpose, run `wellbeing build`."
        for name, recorded in recorded_hashes(package).items()
        if (path := workspace.data_file(name)).exists() and file_hash(path) != recorded
    ]
    yield from changed
    if faults:
        return
    if format_of(package) < FORMAT_VERSION:
        yield from _faults_once_migrated(workspace, full=full)
        return
    with interruptible(new_database()) as db:
        yield from (faults := list(islice(_table_faults(workspace, package, db), FAULTS_SHOWN)))
    if not faults:
        yield from (faults := list(_descriptor_faults(workspace, package)))
    if full and not (faults or changed):
        for task in frictionless.Package(package, basepath=str(workspace.root)).validate().tasks:
            yield from (f"{task.name}: {error.message}" for error in task.errors)


def _listing_faults(workspace: Workspace, package: Descriptor) -> Iterator[str]:
    listed = {entry["name"]: entry for entry in package["resources"]}
    # Frictionless would fetch a profile from any path or address.
    profile = DEFAULT_METADATA["$schema"]
    if package.get("$schema") != profile or package.keys() & {"profile", "profiles"}:
        yield f"datapackage.json: its only profile must be the $schema {profile}."
    if len(listed) < len(package["resources"]):
        yield "datapackage.json: a table is listed twice."
    for name in workspace.catalog.tables:
        if name not in listed and workspace.data_file(name).exists():
            yield f"{name}: has a file in data/, but datapackage.json does not list it."
    for name, entry in listed.items():
        yield from _entry_faults(workspace, name, entry)


def _entry_faults(workspace: Workspace, name: str, entry: Descriptor) -> Iterator[str]:
    expected = resource(workspace, name, entry.get("hash", ""))
    for field in ("path", "schema", "format"):
        if entry.get(field) != expected[field]:
            yield f"datapackage.json: the {field} of {name} must be {expected[field]}."
    for field in sorted(entry.keys() - {*expected, "study", "description"}):
        yield f"datapackage.json: {name} may not have the field {field!r}."
    if not workspace.data_file(name).exists():
        yield f"{name}: {expected['path']} is missing."
    if not workspace.schema_file(name).exists():
        yield _schema_fault(name)


def _faults_once_migrated(workspace: Workspace, *, full: bool) -> Iterator[str]:
    """Only today's tables are declared, so an earlier package is judged by what it becomes."""
    with TemporaryDirectory() as scratch:
        copy = copy_package(workspace, Path(scratch))
        try:
            with editing(copy):
                pass
        except WellbeingError as error:
            yield str(error).replace(scratch, str(workspace.root)).partition("\nNothing was")[0]
        else:
            yield from _package_faults(copy, full=full)


def _table_faults(workspace: Workspace, package: Descriptor, db: Database) -> Iterator[str]:
    tables = [workspace.catalog.tables[name] for name in recorded_hashes(package)]
    faulty = set()
    for table in tables:
        for fault in file_faults(db, table, workspace.data_file(table)):
            faulty.add(table.name)
            yield fault
    if INSTRUMENTS.name in faulty:
        return  # The schemas depend on its scales.
    create_views(db, workspace, empty=faulty)
    scale = widest_scale(db)
    yield from (
        _schema_fault(t.name) for t in tables if not _has_declared_schema(workspace, t, scale)
    )
    if not faulty:
        yield from (fault for table in tables for fault in reference_faults(db, table))
        yield from figure_faults(db, workspace.catalog)


def _schema_fault(name: str) -> str:
    return (
        f"{name}: schemas/{name}.json is missing or was edited. `wellbeing build` writes it again."
    )


def _has_declared_schema(workspace: Workspace, table: Table, scale: Scale) -> bool:
    """Descriptions may differ, or rewording one would make every earlier package invalid."""
    read = partial(json.loads, object_hook=lambda part: {**part, "description": None})
    try:
        found = read(workspace.schema_file(table).read_bytes())
    except (ValueError, RecursionError):
        return False
    return bool(found == read(json.dumps(table_schema(table, scale))))


def _descriptor_faults(workspace: Workspace, package: Descriptor) -> Iterator[str]:
    try:
        report = frictionless.Package.validate_descriptor(package, basepath=str(workspace.root))
    except (TypeError, AttributeError, LookupError, ValueError) as error:
        yield f"datapackage.json: a value is of a kind that Frictionless can't check ({error})."
        return
    for (message,) in report.flatten(["message"]):
        yield f"datapackage.json: {message}"
