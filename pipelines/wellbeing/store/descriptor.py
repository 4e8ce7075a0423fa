"""Reading and composing datapackage.json."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from wellbeing.errors import WellbeingError
from wellbeing.store.declaration import Row
from wellbeing.store.layout import Workspace
from wellbeing.store.migrations import FORMAT_VERSION, retired_since

FORMAT_KEY = "wellbeingFormat"

Descriptor = dict[str, Any]

# Written once. What the owner then changes, or adds, survives every build.
DEFAULT_METADATA: Descriptor = {
    "$schema": "https://datapackage.org/profiles/2.0/datapackage.json",
    "name": "ai-wellbeing",
    "title": "What language models report about their own wellbeing",
    "description": (
        "Model replies to wellbeing questions, and the results computed from them. "
        "These are measures of behaviour, not evidence of consciousness or suffering."
    ),
    "licenses": [
        {
            "name": "CC-BY-4.0",
            "title": "Creative Commons Attribution 4.0; credited sources keep their own terms",
            "path": "https://creativecommons.org/licenses/by/4.0/",
        }
    ],
}


def read_descriptor(workspace: Workspace) -> Descriptor:
    path = workspace.descriptor
    try:
        descriptor = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise WellbeingError(f"{path} is not valid JSON: {error}. Restore it.") from error
    version = descriptor.get(FORMAT_KEY) if isinstance(descriptor, dict) else None
    if not isinstance(version, int) or version < 1:
        raise WellbeingError(
            f"{path} has no `{FORMAT_KEY}` version, so it is not a wellbeing package. "
            "Point -C at a workspace or a new folder."
        )
    if version > FORMAT_VERSION:
        raise WellbeingError(
            f"{path} has format version {version}, newer than the {FORMAT_VERSION} that this "
            "release reads. Upgrade ai-wellbeing."
        )
    resources = descriptor.get("resources")
    names = workspace.catalog.tables.keys() | retired_since(version)
    if not isinstance(resources, list) or not all(
        isinstance(item, dict) and str(item.get("name")) in names for item in resources
    ):
        raise WellbeingError(
            f"{path}: `resources` must list only tables of this format, by name. Restore it."
        )
    if field := next(_malformed_fields(descriptor), None):
        raise WellbeingError(
            f"{path}: `{field}` has a value of the wrong kind. Mend or restore it."
        )
    return dict(descriptor)


def descriptor_if_any(workspace: Workspace) -> Descriptor:
    return read_descriptor(workspace) if workspace.descriptor.exists() else {}


def format_of(descriptor: Descriptor) -> int:
    """A workspace that has no descriptor yet is about to get today's."""
    version: int = descriptor.get(FORMAT_KEY, FORMAT_VERSION)
    return version


def recorded_hashes(descriptor: Descriptor) -> dict[str, str]:
    return {item["name"]: item.get("hash", "") for item in descriptor.get("resources", ())}


def compose_descriptor(
    workspace: Workspace, previous: Descriptor, hashes: Mapping[str, str], sources: Iterable[Row]
) -> Descriptor:
    return {
        **DEFAULT_METADATA,
        **previous,
        FORMAT_KEY: FORMAT_VERSION,
        "sources": [
            {"title": "Model runs made with ai-wellbeing, as recorded in the `runs` table"},
            *map(_source, sources),
        ],
        "resources": [
            {
                **resource(workspace, t.name, hashes[t.name]),
                "study": study,
                "description": t.description,
            }
            for study, tables in workspace.catalog.by_study.items()
            for t in tables
            if t.name in hashes
        ],
    }


def resource(workspace: Workspace, name: str, content_hash: str) -> Descriptor:
    package = workspace.at(Path())
    return {
        "name": name,
        "type": "table",
        "path": package.data_file(name).as_posix(),
        "format": "parquet",
        "mediatype": "application/vnd.apache.parquet",
        "hash": content_hash,
        "schema": package.schema_file(name).as_posix(),
    }


def copy_package(workspace: Workspace, folder: Path) -> Workspace:
    copy = workspace.at(folder)
    shutil.copyfile(workspace.descriptor, copy.descriptor)
    for name in recorded_hashes(read_descriptor(workspace)):
        for place in (Workspace.data_file, Workspace.schema_file):
            place(copy, name).parent.mkdir(exist_ok=True)
            shutil.copyfile(place(workspace, name), place(copy, name))
    return copy


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


def as_json(document: Descriptor) -> bytes:
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    # Half an emoji can't be UTF-8, and this writes it as JSON's own escape.
    return text.encode(errors="backslashreplace")


def _malformed_fields(descriptor: Descriptor) -> Iterator[str]:
    """Of those that we read. The rest are for Frictionless to check."""
    for name in ("name", "title", "description"):
        if not isinstance(descriptor.get(name, ""), str):
            yield name
    licences = descriptor.get("licenses", [])
    if not isinstance(licences, list) or not all(map(_is_all_text, licences)):
        yield "licenses"
    if not all(isinstance(item.get("hash", ""), str) for item in descriptor["resources"]):
        yield "hash"


def _is_all_text(item: object) -> bool:
    return isinstance(item, dict) and all(isinstance(value, str) for value in item.values())


def _source(row: Row) -> Descriptor:
    fields = {"title": row["title"], "path": row["url"], "license": row["licence"]}
    return {name: value for name, value in fields.items() if value is not None}
