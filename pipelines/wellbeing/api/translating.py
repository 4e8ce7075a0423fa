"""Adding a language to an instrument, and having it reviewed."""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from wellbeing.api import building
from wellbeing.backends.catalog import open_backend
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.instrument import ParserWords
from wellbeing.store.commit import write_whole
from wellbeing.store.declaration import Row
from wellbeing.store.layout import Workspace
from wellbeing.translation.asking import Asker
from wellbeing.translation.draft import Draft, home_of, working_instrument
from wellbeing.translation.evidence import Verdict
from wellbeing.translation.naming import blank_language, target_code
from wellbeing.translation.review_export import as_csv, as_xlsx, review_rows
from wellbeing.translation.review_import import ReviewSheet, apply_review
from wellbeing.translation.translating import Models, Opener, Shortfall, translate_draft
from wellbeing.wording import describe
from wellbeing.workspace import StrPath, locate_workspace, not_a_workspace, open_workspace

_WRITERS = {"xlsx": as_xlsx, "csv": as_csv}


@dataclass(frozen=True)
class LanguageReport:
    """`stored_in` is None if nothing was stored. `checks` are rows of `translation_checks`."""

    instrument: str
    language: str
    stored_in: Path | None
    checks: list[Row]
    parser: ParserWords
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    untranslated: dict[str, str] = field(default_factory=dict)


class UnfinishedError(WellbeingError):
    """Some of the work is still to be done. `report` tells of the rest."""

    def __init__(self, message: str, report: LanguageReport) -> None:
        super().__init__(message)
        self.report = report


def translate(
    language: str,
    model: str,
    *,
    workspace: StrPath = ".",
    instrument: str = "builtin",
    back_model: str | None = None,
    second_model: str | None = None,
    name: str | None = None,
    script: str | None = None,
    max_tokens: int | None = None,
    overwrite: bool = False,
    keep_partial: bool = False,
    build: bool = True,
    **backend: object,
) -> LanguageReport:
    """Translate and check what the language lacks. `backend` settings apply to all three models."""
    code = target_code(language)
    located = locate_workspace(workspace)
    found = working_instrument(located, instrument)
    if known := found.languages.get(code):
        name, script = name or known.name, script or known.script
    blank = blank_language(code, name, script)
    draft = Draft.of(found, code, blank)
    draft.amend(name=blank.name, script=blank.script)
    kept = located.private / "translating" / found.name / code

    def opener(name: str, settings: Mapping[str, object]) -> Opener:
        return partial(_asker, _settings(name, settings), kept, max_tokens)

    # A revision names a commit of the translator alone.
    shared = {key: value for key, value in backend.items() if key != "revision"}
    checkers = (opener(other, shared) if other else None for other in (back_model, second_model))
    models = Models(opener(model, backend), *checkers)
    opened = open_workspace(workspace, bringing_data=True)
    shortfall = translate_draft(draft, models, overwrite=overwrite)
    # A study drops what any of its languages lacks, so half a language would shrink every run.
    withheld = bool(shortfall.untranslated) and not (keep_partial and draft.texts)
    report = _conclude(opened, draft, store=not withheld, build=build)
    report.untranslated.update(shortfall.untranslated)
    if withheld or shortfall.unreached:
        raise UnfinishedError(_still_to_do(shortfall, withheld), report)
    shutil.rmtree(kept, ignore_errors=True)
    return report


def export_review(
    language: str,
    *,
    workspace: StrPath = ".",
    instrument: str = "builtin",
    output: StrPath | None = None,
    file_format: str | None = None,
    overwrite: bool = False,
) -> Path:
    """Write the spreadsheet for a fluent reader, and return where it is."""
    located = locate_workspace(workspace)
    # A packaged instrument needs no workspace, but it must not stand in for a mistyped one's.
    if not located.root.is_dir():
        raise not_a_workspace(located)
    draft = Draft.of(working_instrument(located, instrument), target_code(language))
    suffix = Path(output).suffix.lower().lstrip(".") if output else ""
    kind = file_format or suffix or "xlsx"
    if kind not in _WRITERS or suffix not in {"", kind}:
        raise UsageError("A review is written as .xlsx or .csv, with a name that says which.")
    home = home_of(located, draft.instrument)
    content = _WRITERS[kind](list(review_rows(draft, home.name)))
    if output is None:
        # Beside the instrument's shelf, so that imported text stays private.
        output = home.parents[1] / f"review-{home.name}-{draft.code}.{kind}"
    path = Path(output).expanduser()
    if path.exists() and not overwrite:
        raise WellbeingError(f"{path} may hold a reader's work. Pass --output, or --overwrite.")
    write_whole(path, content)
    return path


def import_review(
    path: StrPath,
    *,
    workspace: StrPath = ".",
    language: str | None = None,
    instrument: str | None = None,
    reviewer: str | None = None,
    build: bool = True,
) -> LanguageReport:
    """Record a reader's verdicts and corrections. The file names its instrument and language."""
    sheet = ReviewSheet.read(Path(path).expanduser())
    code = target_code(language or sheet.commonest("language"))
    name = instrument or sheet.commonest("instrument")
    draft = Draft.of(working_instrument(locate_workspace(workspace), name), code)
    verdicts = apply_review(draft, sheet, reviewer)
    report = _conclude(open_workspace(workspace, bringing_data=True), draft, build=build)
    report.verdicts.update(verdicts)
    return report


def _settings(model: str, backend: Mapping[str, object]) -> BackendSettings:
    try:
        return BackendSettings.model_validate({"model": model, **backend})
    except ValidationError as error:
        raise UsageError(f"Wrong setting. {describe(error)}.") from error


@contextmanager
def _asker(settings: BackendSettings, kept: Path, max_tokens: int | None) -> Iterator[Asker]:
    with closing(open_backend(settings)) as backend:
        yield Asker(backend, kept, max_tokens)


def _conclude(
    workspace: Workspace, draft: Draft, *, build: bool, store: bool = True
) -> LanguageReport:
    home = home_of(workspace, draft.instrument) if store and draft.changed else None
    if home:
        draft.store(workspace)
        if build:
            building.build(workspace.root)
    name = home_of(workspace, draft.instrument).name
    return LanguageReport(name, draft.code, home, draft.checks(), draft.header.parser)


def _still_to_do(shortfall: Shortfall, withheld: bool) -> str:
    if not withheld:
        cause = Counter(shortfall.unreached).most_common(1)[0][0]
        return (
            f"{len(shortfall.unreached)} requests for checks or parser words failed "
            f"(mostly: {cause}). The same command does the rest."
        )
    return (
        f"The instrument is unchanged, since some units have no usable translation "
        f"({', '.join(list(shortfall.untranslated)[:3])}). Finished work is kept, and the same "
        "command tries the rest again. --partial stores what there is, for another model or a "
        "reviewer to complete."
    )
