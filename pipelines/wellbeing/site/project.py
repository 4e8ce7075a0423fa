"""The MkDocs project: the owner's settings and pages, over the ones that a build generates."""

import logging
import os
import shutil
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import yaml_load

from wellbeing.errors import WellbeingError
from wellbeing.site.earlier_build import EarlierBuild, written_files
from wellbeing.site.text_settings import (
    BASE_SETTINGS,
    GENERATED,
    SETTINGS_FILE,
    TextSettings,
    has_settings,
    read_text_settings,
)
from wellbeing.store.cache import digest
from wellbeing.store.descriptor import file_hash
from wellbeing.store.layout import Workspace, make_untracked

SITE_FILES = Path(__file__).parent
# MkDocs publishes no folder whose name begins with a dot.
THEME = ".theme"
TEXT_SETTINGS_USED = f"{GENERATED}/.transcripts"

Navigation = list[Any]

# MkDocs warns that pages which it skips may have stale menus. `run_mkdocs` rules that out.
logging.getLogger(build.__module__).addFilter(lambda record: "'dirty'" not in str(record.msg))


def text_settings(workspace: Workspace) -> TextSettings:
    """The owner's file is written only if there is none."""
    if not has_settings(workspace.root):
        shutil.copyfile(SITE_FILES / "first_settings.yml", workspace.root / SETTINGS_FILE)
    return read_text_settings(workspace.root)


def start_afresh(workspace: Workspace) -> None:
    _delete(workspace.generated_pages)
    make_untracked(workspace.generated_pages)
    _write_base_settings(workspace, navigation=[])


def finish_pages(workspace: Workspace, navigation: Navigation, used: TextSettings) -> None:
    _write_base_settings(workspace, navigation)
    (workspace.root / TEXT_SETTINGS_USED).write_text(repr(used), encoding="utf-8")


def generated_under(workspace: Workspace, settings: TextSettings) -> bool:
    """Whether the generated pages are whole, and hold the text that these settings allow."""
    used = workspace.root / TEXT_SETTINGS_USED
    return used.exists() and used.read_text(encoding="utf-8") == repr(settings)


def read_settings(workspace: Workspace) -> Mapping[str, Any]:
    path = workspace.root / SETTINGS_FILE
    try:
        with path.open("rb") as file:
            settings = yaml_load(file)
    except (MkDocsException, TypeError) as error:
        raise WellbeingError(f"{path} can't be read: {error}") from error
    if settings.get("docs_dir") != GENERATED:
        raise WellbeingError(
            f"{path} must have the line `INHERIT: {BASE_SETTINGS}`, and no `docs_dir`."
        )
    return settings


def copy_assets(workspace: Workspace) -> None:
    for name, target in {"assets": "assets", "theme": THEME}.items():
        (folder := workspace.generated_pages / target).mkdir()
        for path in (SITE_FILES / name).iterdir():
            shutil.copyfile(path, folder / path.name)


def copy_written_pages(workspace: Workspace) -> list[str]:
    """Copy the owner's files over the generated ones, and return the pages that are new."""
    generated = workspace.generated_pages
    written = [path.relative_to(generated.parent) for path in written_files(workspace)]
    new = [p.as_posix() for p in written if p.suffix == ".md" and not (generated / p).exists()]
    for path in written:
        (generated / path).parent.mkdir(parents=True, exist_ok=True)
        # It may be a link to a file of the old site.
        (generated / path).unlink(missing_ok=True)
        shutil.copyfile(generated.parent / path, generated / path)
    return new


def run_mkdocs(workspace: Workspace, earlier: EarlierBuild, pages: Iterable[str]) -> None:
    """The old site stays until the new one is whole.

    MkDocs skips a page whose HTML is newer than its source, so each of `pages` that is unchanged
    is first taken from the old site. Not those in an owner's menu, which may read their titles.
    """
    _delete(unfinished := workspace.private / "site")
    menu = read_settings(workspace).get("nav")
    is_ours = menu == yaml.safe_load((workspace.root / BASE_SETTINGS).read_bytes())["nav"]
    frame = earlier.owners_files, file_hash(workspace.root / BASE_SETTINGS)
    for page in pages:
        is_written = (workspace.generated_pages.parent / page).exists()
        if not is_written and (is_ours or (menu and page not in str(menu))):
            recipe = digest(frame, file_hash(workspace.generated_pages / page))
            if earlier.reuse(html := f"{page.removesuffix('.md')}.html", recipe, unfinished):
                (unfinished / html).touch()
    try:
        settings = load_config(str(workspace.root / SETTINGS_FILE), site_dir=str(unfinished))
        build(settings, dirty=unfinished.exists())
    except MkDocsException as error:
        raise WellbeingError(f"MkDocs can't build the site from mkdocs.yml: {error}") from error
    _delete(workspace.site)
    shutil.move(unfinished, workspace.site)


def _write_base_settings(workspace: Workspace, navigation: Navigation) -> None:
    base = yaml.safe_load((SITE_FILES / "base_settings.yml").read_bytes())
    base |= {"docs_dir": GENERATED, "hooks": [str(SITE_FILES / "mkdocs_hook.py")]}
    base["theme"]["custom_dir"] = f"{GENERATED}/{THEME}"
    text = yaml.safe_dump({**base, "nav": navigation}, sort_keys=False)
    (workspace.root / BASE_SETTINGS).write_text(text, encoding="utf-8")


def _delete(folder: Path) -> None:
    """A failure must stop the build, since what stays may hold text that was switched off."""
    if folder.is_symlink():
        raise WellbeingError(f"{folder} is a link, and a build replaces it whole. Delete the link.")
    if folder.exists():
        # Some disks take milliseconds to free each file, but can free many at once.
        with ThreadPoolExecutor(16) as threads:
            files = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
            list(threads.map(Path.unlink, files))
        shutil.rmtree(folder)
