"""Bringing in rows and figures that were made elsewhere. A fault imports nothing."""

from collections.abc import Sequence
from pathlib import Path

from wellbeing.api import building
from wellbeing.api.leaderboard_importing import bring_leaderboard
from wellbeing.errors import UsageError, WellbeingError, all_or_nothing
from wellbeing.importers.ratings.answers import read_answers
from wellbeing.importers.ratings.importing import store_answers
from wellbeing.importers.ratings.layouts import QuestionColumns
from wellbeing.importers.report import Report
from wellbeing.importers.translation_study.importing import read_study, store_study
from wellbeing.instruments.scales import as_scale
from wellbeing.site.text_settings import has_settings, read_text_settings
from wellbeing.store.descriptor import read_descriptor
from wellbeing.store.layout import Workspace
from wellbeing.vocabulary import DEFAULT_SCALE
from wellbeing.workspace import StrPath, locate_workspace, open_workspace

NOTHING_IMPORTED = "Nothing was imported."


def import_ratings(
    file: StrPath,
    *,
    workspace: StrPath = ".",
    instrument: str | None = None,
    scale: str | tuple[int, int] = DEFAULT_SCALE,
    rating_columns: Sequence[str] = (),
    reply_columns: Sequence[str] = (),
    add: bool = False,
    replace: bool = False,
    build: bool = True,
) -> Report:
    """Import a table of answers under an instrument name of its own, then build.

    Where the file differs from stored answers to the same prompts, `add` keeps both, and
    `replace` first drops what the instrument has of the file's models and languages.
    A file with a column for each question needs `rating_columns` or `reply_columns`.
    """
    if add and replace:
        raise UsageError("Give --add or --replace, not both.")
    if rating_columns and reply_columns:
        raise UsageError("Give --rating-columns or --reply-columns, not both.")
    try:
        levels = as_scale(scale)
    except ValueError as error:
        raise UsageError(f"--scale {error}.") from error
    names = rating_columns or reply_columns
    questions = QuestionColumns(names, "rating" if rating_columns else "raw_output")
    path = Path(file).expanduser()
    with all_or_nothing(NOTHING_IMPORTED):
        answers = read_answers(path, questions if names else None, levels)
        opened = open_workspace(workspace, bringing_data=True)
        report = store_answers(opened, answers, path, instrument, add=add, replace=replace)
    if build:
        building.build(workspace)
    return report


def import_translation_study(
    path: StrPath,
    *,
    workspace: StrPath = ".",
    models: Sequence[str] = (),
    figures_only: bool = False,
    build: bool = True,
) -> Report:
    """Import whichever parts of Wellbeing in Translation are at `path`, then build.

    `models` names the models of unknown file suffixes, each as `NAME` or `SUFFIX=NAME`.
    """
    with all_or_nothing(NOTHING_IMPORTED):
        study = read_study(Path(path).expanduser(), models, figures_only=figures_only)
        report = store_study(open_workspace(workspace, bringing_data=True), study)
    if build:
        building.build(workspace)
    return report


def import_futuretbd(
    path: StrPath,
    *,
    workspace: StrPath = ".",
    figures_only: bool = False,
    with_text: bool = False,
    replace: bool = False,
    build: bool = True,
) -> Report:
    """Import a clone of github.com/sdeture/futureTBD, all of it or nothing, then build.

    `figures_only` keeps the computed figures and no rows. `with_text` keeps the text of turns 1
    and 2. The text of turn 3 is never kept. `replace` lets it drop what only an earlier import had.
    """
    if figures_only and with_text:
        raise UsageError("--figures-only keeps no text, so it can't go with --with-text.")
    with all_or_nothing(NOTHING_IMPORTED):
        report = bring_leaderboard(
            Path(path).expanduser(),
            workspace,
            figures_only=figures_only,
            with_text=with_text,
            replace=replace,
        )
    if build:
        building.build(workspace)
    return report


def import_package(
    path: StrPath, *, workspace: StrPath = ".", replace: bool = False, build: bool = True
) -> Report:
    """Validate another workspace, or a zip of one, merge its rows and figures, then build.

    A model whose rows differ from those under its name here is refused, unless `replace`.
    """
    # Frictionless is slow to import.
    from wellbeing.importers.package.merging import merge
    from wellbeing.importers.package.unpacking import unpacked

    with all_or_nothing(NOTHING_IMPORTED), unpacked(Path(path).expanduser()) as other:
        opened = open_workspace(workspace, bringing_data=True)
        report = merge(opened, other, replace=replace, licensed=_lets_text_out(other))
    if any(locate_workspace(path).journal.glob("*/*.parquet")):
        report.skipped.append("rows of an unfinished run: `wellbeing build` there adds them")
    if build:
        building.build(workspace)
    return report


def _lets_text_out(package: Workspace) -> bool:
    """An export has only the text that was let out, but a whole workspace has all of it."""
    try:
        allowed = not has_settings(package.root) or read_text_settings(package.root).transcripts
    except WellbeingError:
        return False
    return allowed and bool(read_descriptor(package).get("licenses"))
