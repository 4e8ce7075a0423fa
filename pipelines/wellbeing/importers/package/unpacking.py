"""A checked copy of someone else's package. Only files at the format's own paths are opened."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.store.layout import DESCRIPTOR, Workspace
from wellbeing.store.migrations import retired_since
from wellbeing.store.validation import validate_package
from wellbeing.workspace import locate_workspace

Place = Path | zipfile.Path


@contextmanager
def unpacked(path: Path) -> Iterator[Workspace]:
    """`path` is a package's folder, its descriptor or a zip of it."""
    if not path.exists():
        raise WellbeingError(f"{path} does not exist.")
    with TemporaryDirectory() as scratch:
        copy = locate_workspace(scratch)
        try:
            _copy_files(path.parent if path.name == DESCRIPTOR else path, copy)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise WellbeingError(
                f"{path} is neither a package's folder nor a readable zip ({error})."
            ) from error
        try:
            validate_package(copy)
        except WellbeingError as error:
            raise WellbeingError(str(error).replace(str(copy.root), str(path))) from error
        yield copy


def _copy_files(path: Path, copy: Workspace) -> None:
    # The site's settings say whether the owner lets its text out.
    targets = [copy.descriptor, copy.root / "mkdocs.yml", copy.root / "mkdocs.yaml"]
    for table in {*copy.catalog.tables, *retired_since(1)}:
        targets += [copy.data_file(table), copy.schema_file(table)]
    with ExitStack() as opened:
        top = path if path.is_dir() else _top_of(opened.enter_context(zipfile.ZipFile(path)))
        root = _package_root(top, path)
        for target in targets:
            source = root / target.relative_to(copy.root).as_posix()
            if source.is_file():
                _refuse_unsafe(source, path)
                target.parent.mkdir(exist_ok=True)
                with source.open("rb") as content, target.open("wb") as written:
                    shutil.copyfileobj(content, written)


def _top_of(archive: zipfile.ZipFile) -> zipfile.Path:
    if any("\\" in name for name in archive.namelist()):
        raise WellbeingError(
            f"{archive.filename} has backslashes in its paths, as Windows PowerShell writes them. "
            "Unpack it and import the folder."
        )
    return zipfile.Path(archive)


def _package_root(top: Place, path: Path) -> Place:
    """Zipping a folder puts the package one level down."""
    inner = list(top.iterdir()) if isinstance(top, zipfile.Path) else []
    for folder in (top, *inner):
        if folder.is_dir() and (folder / DESCRIPTOR).is_file():
            return folder
    raise WellbeingError(f"{path} has no {DESCRIPTOR}, so it is not a wellbeing package.")


def _refuse_unsafe(source: Place, path: Path) -> None:
    if isinstance(source, zipfile.Path):
        size = source.root.getinfo(source.at).file_size
    elif source.resolve().is_relative_to(path.resolve()):
        size = source.stat().st_size
    else:
        raise WellbeingError(
            f"{source} is a link to outside the package. Put the file there; "
            "from the Hub, download with --local-dir."
        )
    is_data = source.name.endswith(".parquet")
    limits.check_size(source, size, limits.PACKAGE_FILE_MB if is_data else limits.CONFIG_MB)
