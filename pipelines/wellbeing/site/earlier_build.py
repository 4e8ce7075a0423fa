"""What the last build left in `site/`: whether it is current, and which files can be used again.

The site is its own cache. Only sizes, times and digests are kept elsewhere, so model text never
outlives the site that held it.
"""

import json
import os
import shutil
from pathlib import Path

import yaml

from wellbeing.results.building import package_digest
from wellbeing.site.text_settings import BASE_SETTINGS, SETTINGS_FILE
from wellbeing.store.cache import Cache, digest_of_files
from wellbeing.store.layout import Workspace

# With these MkDocs runs code, or reads files, whose changes we can't see.
_OPAQUE_SETTINGS = {"plugins", "hooks", "markdown_extensions"}


class EarlierBuild:
    """A file's *recipe* is a digest of all that it was made from."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._cache = workspace, Cache(workspace, "site")
        self._is_trackable = _has_plain_settings(workspace)
        found = self._cache.get("record") if self._is_trackable else None
        self._record = json.loads(found or '{"inputs": null, "files": {}, "recipes": {}}')
        self._recipes: dict[str, str] = {}
        # Looked at once and now, since deleting a link to a file also moves its `st_ctime`.
        self._found = self._files()
        own = (*workspace.root.glob("mkdocs.y*ml"), *written_files(workspace))
        self.owners_files = digest_of_files(workspace.root, own)
        self._inputs = [self.owners_files, package_digest(workspace)]

    @property
    def is_current(self) -> bool:
        return (self._record["inputs"], self._record["files"]) == (self._inputs, self._found)

    @property
    def report(self) -> str:
        """What that build said about model text."""
        return str(self._record["report"])

    def reuse(self, name: str, recipe: str, folder: Path) -> bool:
        """Put the site's file of this name into the folder, if it is intact and was made alike."""
        self._recipes[name] = recipe
        earlier = self._workspace.site / name
        if self._record["recipes"].get(name) != recipe:
            return False
        if self._record["files"].get(str(earlier)) != self._found.get(str(earlier)):
            return False
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            # A link spares the disk both writing the file and freeing the old one.
            (folder / name).hardlink_to(earlier)
        except OSError:
            shutil.copyfile(earlier, folder / name)
        return True

    def replace(self, report: str) -> None:
        """Record the site that has just been built."""
        if self._is_trackable:
            files = self._files()
            made = {
                n: r for n, r in self._recipes.items() if str(self._workspace.site / n) in files
            }
            record = {"inputs": self._inputs, "recipes": made, "files": files, "report": report}
            self._cache.put("record", json.dumps(record).encode())
        self._cache.drop_unused()

    def _files(self) -> dict[str, list[int] | None]:
        return {
            (path := f"{folder}{os.sep}{name}"): _signature(path)
            for top in (self._workspace.site, self._workspace.generated_pages)
            for folder, _, names in os.walk(top)
            for name in names
        }


def written_files(workspace: Workspace) -> list[Path]:
    """The owner's own pages and assets."""
    generated = workspace.generated_pages
    return sorted(
        path
        for entry in generated.parent.glob("*")
        if entry != generated and not (entry.is_symlink() and entry.is_dir())
        for path in (entry, *entry.rglob("*"))
        if path.is_file() and not path.name.startswith(".")
    )


def _signature(path: str) -> list[int] | None:
    """As git does, since a large site is slow to hash. Every write moves `st_ctime`."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _has_plain_settings(workspace: Workspace) -> bool:
    """Whether the site follows from the package, mkdocs.yml and site_src alone."""
    try:
        # This refuses a tag such as `!ENV`.
        settings = yaml.safe_load((workspace.root / SETTINGS_FILE).read_bytes())
    except (OSError, yaml.YAMLError, ValueError, RecursionError):
        return False
    return (
        isinstance(settings, dict)
        and settings.get("INHERIT") == BASE_SETTINGS
        and not _OPAQUE_SETTINGS & settings.keys()
        and "custom_dir" not in str(settings.get("theme"))
    )
