"""The MkDocs project: the owner's settings and pages, over the ones that a build generates."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import yaml_load

from wellbeing.errors import WellbeingError
from wellbeing.workspace.layout import Workspace, make_untracked

SITE_FILES = Path(__file__).parent
GENERATED = "site_src/generated"
# Hidden, so that MkDocs doesn't publish it.
BASE_SETTINGS = f"{GENERATED}/.mkdocs.yml"

Navigation = list[Any]


def write_settings(workspace: Workspace, navigation: Navigation) -> None:
    """The generated settings are replaced; the owner's file is written only if there is none."""
    base = yaml.safe_load((SITE_FILES / "base_settings.yml").read_bytes())
    text = yaml.safe_dump({**base, "docs_dir": GENERATED, "nav": navigation}, sort_keys=False)
    (workspace.root / BASE_SETTINGS).write_text(text, encoding="utf-8")
    if not (own := workspace.root / "mkdocs.yml").exists():
        shutil.copyfile(SITE_FILES / "first_settings.yml", own)


def read_settings(workspace: Workspace) -> Mapping[str, Any]:
    path = workspace.root / "mkdocs.yml"
    if not (path.exists() and (workspace.root / BASE_SETTINGS).exists()):
        make_untracked(workspace.root / GENERATED)
        write_settings(workspace, navigation=[])
    try:
        with path.open("rb") as file:
            settings = yaml_load(file)
    except (MkDocsException, TypeError) as error:
        raise WellbeingError(f"{path} can't be read: {error}") from error
    if settings.get("docs_dir") != GENERATED:
        raise WellbeingError(
            f"{path} must have the line `INHERIT: {BASE_SETTINGS}`, and no `docs_dir`. "
            "Mend it, or delete it to get a new one."
        )
    return settings


def publishes_transcripts(settings: Mapping[str, Any]) -> bool:
    """Anything unclear is an error, because a wrong guess would publish what was meant to stay."""
    match settings.get("extra"):
        case {"wellbeing": {"transcripts": bool(wanted), **others}} if not others:
            return wanted
    raise WellbeingError(
        "mkdocs.yml: under `extra: wellbeing:` the only setting is `transcripts`, true or false."
    )


def copy_written_pages(workspace: Workspace) -> list[str]:
    """Copy the owner's files over the generated ones, and return the pages that are new."""
    generated = workspace.root / GENERATED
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
        build(load_config(str(workspace.root / "mkdocs.yml"), site_dir=str(unfinished)))
    except MkDocsException as error:
        raise WellbeingError(f"MkDocs can't build the site from mkdocs.yml: {error}") from error
    shutil.rmtree(workspace.site, ignore_errors=True)
    shutil.move(unfinished, workspace.site)
