"""The steps from each released format to the next, as queries.

An earlier package is read through them and left as it lies. Its first edit stores what they give,
in the same commit as the new version number. A column that is new and optional needs no step.
"""

from collections.abc import Mapping

from wellbeing.store.migrations import to_format_2

_STEPS = {2: to_format_2}
FORMAT_VERSION = max(_STEPS)


def migrated(version: int, rows: Mapping[str, str]) -> dict[str, str]:
    """`rows` has an SQL relation for each table of that format. The result has them for today's."""
    rows = dict(rows)
    for later in range(version + 1, FORMAT_VERSION + 1):
        step = _STEPS[later]
        rows = {name: rows[name] for name in rows.keys() - step.RETIRED} | step.changed(rows)
    return rows


def retired_since(version: int) -> set[str]:
    """The names of that format's tables that are no longer stored."""
    return {name for later, step in _STEPS.items() if later > version for name in step.RETIRED}
