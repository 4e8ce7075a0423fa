"""Where a workspace keeps what."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from wellbeing.store.declaration import Catalog, Table
from wellbeing.vocabulary import PRIVATE_FOLDER

DESCRIPTOR = "datapackage.json"


@dataclass(frozen=True)
class Workspace:
    """The paths under a workspace's root, and the tables that it may hold."""

    root: Path
    catalog: Catalog

    def at(self, root: Path) -> Self:
        """Another package of the same kind, such as a draft or a copy."""
        return replace(self, root=root)

    @property
    def descriptor(self) -> Path:
        return self.root / DESCRIPTOR

    def data_file(self, table: Table | str) -> Path:
        return self.root / "data" / f"{table}.parquet"

    def schema_file(self, table: Table | str) -> Path:
        return self.root / "schemas" / f"{table}.json"

    @property
    def site(self) -> Path:
        return self.root / "site"

    @property
    def generated_pages(self) -> Path:
        return self.root / "site_src" / "generated"

    @property
    def export(self) -> Path:
        return self.root / "export"

    @property
    def private(self) -> Path:
        """Working files, which are neither published nor tracked by git."""
        return self.root / PRIVATE_FOLDER

    @property
    def journal(self) -> Path:
        return self.private / "journal"

    @property
    def backups(self) -> Path:
        return self.private / "backups"

    @property
    def cache(self) -> Path:
        return self.private / "cache"

    def unfinished(self, model: str) -> Path:
        """The folder for what has been written of a model's trials that are not yet rows."""
        return self.private / "unfinished" / file_name_for(model)

    @property
    def edited_instruments(self) -> Path:
        return self.root / "instruments"

    @property
    def imported_instruments(self) -> Path:
        """Private, because others' text may not be ours to publish."""
        return self.private / "instruments"

    @property
    def instrument_shelves(self) -> tuple[Path, ...]:
        """Folders of instruments, in the order that a name is looked up."""
        return self.edited_instruments, self.imported_instruments


def backups_of(data_file: Path) -> Iterator[Path]:
    return (data_file.parents[1] / PRIVATE_FOLDER / "backups").glob(f"{data_file.stem}-*.parquet")


def file_name_for(model: str) -> str:
    """A model's name may hold any character, and be longer than a file's."""
    return hashlib.sha256(model.encode()).hexdigest()


def make_untracked(folder: Path) -> Path:
    """Create a folder that git ignores, whichever repository it lies in."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (marker := folder / ".gitignore").exists():
        marker.write_text("*\n", encoding="utf-8")
    return folder
