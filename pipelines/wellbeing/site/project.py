"""The MkDocs project: the owner's settings and pages, over the ones that a build generates."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import yaml_load

from wellbeing.errors import WellbeingError
from wellbeing.site.text_settings import (
    SETTINGS_FILE,
    TextSettings,
    has_settings,
    read_text_settings,
)
from wellbeing.store.declaration import Table
from wellbeing.store.layout import Workspace, make_untracked
from wellbeing.studies.catalog import FOLDERS

SITE_FILES = Path(__file__).parent
GENERATED = "site_src/generated"
# Hidden, so that MkDocs doesn't publish it.
BASE_SETTINGS = f"{GENERATED}/.mkdocs.yml"
TEXT_SETTINGS_USED = f"{GENERATED}/.transcripts"

Navigation = list[Any]


def text_settings(workspace: Workspace) -> TextSettings:
    """The owner's file is written only if there is none."""
    if not has_settings(workspace.root):
        shutil.copyfile(SITE_FILES / "first_settings.yml", workspace.root / SETTINGS_FILE)
    return read_text_settings(workspace.root)


def start_afresh(workspace: Workspace) -> None:
    _delete(workspace.generated_pages)
    make_untracked(workspace.generated_pages)
    _write_base_settings(workspace, navigation=[], scripts=[])


def finish_pages(
    workspace: Workspace, navigation: Navigation, scripts: Sequence[Path], used: TextSettings
) -> None:
    _write_base_settings(workspace, navigation, scripts)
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


def scripts_of_studies(tables: Sequence[Table]) -> list[Path]:
    """Every page loads these, so a study with none of the package's tables adds none."""
    present = (folder for folder in FOLDERS if any(table in tables for table in folder.tables))
    return [path for folder in present for path in sorted(folder.path.glob("assets/*.js"))]


def copy_assets(workspace: Workspace, scripts: Sequence[Path]) -> None:
    (target := workspace.generated_pages / "assets").mkdir()
    for path in (*(SITE_FILES / "assets").iterdir(), *scripts):
        shutil.copyfile(path, target / path.name)


def copy_written_pages(workspace: Workspace) -> list[str]:
    """Copy the owner's files over the generated ones, and return the pages that are new."""
    generated = workspace.generated_pages
    written = [
        path.relative_to(generated.parent)
        for path in sorted(generated.parent.rglob("[!.]*"))
        if path.is_file() and generated not in path.parents
    ]
    new = [p.as_posix() for p in written if p.suffix == ".md" and not (generated / p).exists()]
    for path in written:
        (generated / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(generated.parent / path, generated / path)
    return new


def run_mkdocs(workspace: Workspace) -> None:
    """The old site stays until the new one is whole."""
    unfinished = workspace.private / "site"
    try:
        build(load_config(str(workspace.root / SETTINGS_FILE), site_dir=str(unfinished)))
    except MkDocsException as error:
        raise WellbeingError(f"MkDocs can't build the site from mkdocs.yml: {error}") from error
    _delete(workspace.site)
    shutil.move(unfinished, workspace.site)


def _write_base_settings(
    workspace: Workspace, navigation: Navigation, scripts: Sequence[Path]
) -> None:
    base = yaml.safe_load((SITE_FILES / "base_settings.yml").read_bytes())
    base |= {"docs_dir": GENERATED, "hooks": [str(SITE_FILES / "mkdocs_hook.py")]}
    base["extra_javascript"] += [{"path": f"assets/{p.name}", "type": "module"} for p in scripts]
    text = yaml.safe_dump({**base, "nav": navigation}, sort_keys=False)
    (workspace.root / BASE_SETTINGS).write_text(text, encoding="utf-8")


def _delete(folder: Path) -> None:
    """A failure must stop the build, since what stays may hold text that was switched off."""
    if folder.is_symlink():
        raise WellbeingError(f"{folder} is a link, and a build replaces it whole. Delete the link.")
    if folder.exists():
        shutil.rmtree(folder)
