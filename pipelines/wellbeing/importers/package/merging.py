"""Adding another package's stored rows and published figures. Results are left to a build."""

from collections.abc import Iterable
from contextlib import ExitStack

import pyarrow as pa

from wellbeing.errors import WellbeingError
from wellbeing.importers.package.comparing import (
    Comparison,
    compare_models,
    differing_figures,
    reworded_instruments,
)
from wellbeing.importers.report import Report
from wellbeing.store.database import create_views, records
from wellbeing.store.declaration import Table
from wellbeing.store.editing import Edit, editing
from wellbeing.store.layout import Workspace
from wellbeing.store.published import PUBLISHED
from wellbeing.store.records import UNLICENSED_TRANSCRIPTS
from wellbeing.store.removal import no_run_of
from wellbeing.store.sql import first_by_key, quoted
from wellbeing.store.transcripts import Label, labels_with_text
from wellbeing.wording import counted, listed

_TAKEN = "JOIN taken USING (model, instrument)"


def merge(workspace: Workspace, other: Workspace, *, replace: bool, licensed: bool) -> Report:
    """With `replace`, the other package wins every conflict but one of wording.

    Unless the package is `licensed`, its text is marked so that it is not published again.
    """
    with ExitStack() as held, editing(workspace) as edit:
        edit.db.execute("CREATE SCHEMA theirs")
        create_views(edit.db, other, schema="theirs")
        tables = edit.catalog.stored
        comparison = compare_models(edit.db, tables)
        _refuse_conflicts(edit, comparison, replace=replace)
        overwritten = comparison.extended | comparison.conflicting
        for model in {label.model for label in overwritten}:
            held.enter_context(no_run_of(workspace, model))
        _register(edit, "taken", taken := comparison.new | overwritten)
        _register(edit, "conflicting", comparison.conflicting)
        for table in tables:
            if _is_touched(edit, table):
                edit.replace(table, _merged(table, replace=replace))
        unlicensed = (
            set() if licensed else taken & labels_with_text(edit.db, edit.catalog, "theirs")
        )
        if unlicensed:
            edit.upsert(UNLICENSED_TRANSCRIPTS, [label._asdict() for label in unlicensed])
    return _report(comparison, unlicensed)


def _refuse_conflicts(edit: Edit, comparison: Comparison, *, replace: bool) -> None:
    for instrument, example in reworded_instruments(edit.db):
        raise WellbeingError(
            f"The instrument {instrument} is worded differently there ({example}), so its models "
            "can't be compared with those here. Import it into another workspace."
        )
    conflicts = _named(comparison.conflicting) or ", ".join(
        f"the published figures on {name}" for name in sorted(differing_figures(edit.db))
    )
    if conflicts and not replace:
        raise WellbeingError(
            f"The package conflicts with what is stored here for {conflicts}. --replace takes the "
            "package's in its place; to keep both, they need different labels or workspaces."
        )


def _register(edit: Edit, name: str, labels: Iterable[Label]) -> None:
    schema = pa.schema([(field, pa.string()) for field in Label._fields])
    edit.db.register(name, pa.Table.from_pylist([label._asdict() for label in labels], schema))


def _is_touched(edit: Edit, table: Table) -> bool:
    """Published figures and shared records are small, so any that are offered are merged."""
    ours, theirs = table.name, f"theirs.{table.name}"
    if "model" not in table.column_names:
        changes = [theirs]
    else:
        offered = theirs if table in PUBLISHED else f"{theirs} SEMI {_TAKEN}"
        changes = [offered, f"{ours} SEMI {_TAKEN}"]
    return any(records(edit.db, f"SELECT 1 FROM {rows} LIMIT 1") for rows in changes)


def _merged(table: Table, *, replace: bool) -> str:
    ours, theirs = table.name, f"theirs.{table.name}"
    if "model" not in table.column_names:
        return first_by_key(table, theirs, ours) if replace else first_by_key(table, ours, theirs)
    kept = f"(FROM {ours} ANTI JOIN conflicting USING (model, instrument))"
    taken = f"(FROM {theirs} SEMI {_TAKEN})"
    if table in PUBLISHED:
        return first_by_key(table, kept, theirs)
    if table is UNLICENSED_TRANSCRIPTS:
        return first_by_key(table, kept, taken)
    return f"FROM {ours} ANTI {_TAKEN} UNION ALL BY NAME {_with_our_text(table, taken, kept)}"


def _with_our_text(table: Table, taken: str, kept: str) -> str:
    """Their rows, each with the text that is stored here if the package leaves that out."""
    if not table.transcript_names:
        return f"FROM {taken}"
    texts = ", ".join(f"coalesce(other.{n}, ours.{n}) AS {n}" for n in table.transcript_names)
    return (
        f"SELECT other.* REPLACE ({texts}) "
        f"FROM {taken} other LEFT JOIN {kept} ours USING ({quoted(table.key)})"
    )


def _report(comparison: Comparison, unlicensed: set[Label]) -> Report:
    kinds = {
        "new": comparison.new,
        "with more rows or figures": comparison.extended | comparison.more_figures,
        "in place of what was here": comparison.conflicting,
    }
    report = Report()
    for kind, labels in kinds.items():
        if labels:
            report.kept.append(f"{counted(len(labels), 'model')}, {kind}: {_named(labels)}")
    if known := comparison.nothing_new:
        report.skipped.append(f"{counted(len(known), 'model')}, already here: {_named(known)}")
    if unlicensed:
        report.notes.append(
            "The package states no licence, or its owner keeps its text in. So the text of "
            f"{_named(unlicensed)} is stored, but not published."
        )
    return report


def _named(labels: Iterable[Label]) -> str:
    return listed(map(str, sorted(labels)))
