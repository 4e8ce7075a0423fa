"""Figures that were imported without their replies, and so can't be computed again.

Each is one row of a result table, kept as JSON. Two tables hold those of every result.
"""

import json
from dataclasses import replace

from wellbeing.store.columns import INSTRUMENT, MODEL
from wellbeing.store.declaration import Column, Table, text
from wellbeing.store.kinds import stored
from wellbeing.store.sql import SQL_TYPES, quoted


def _holder(name: str, about: str, *owner: Column) -> Table:
    table = stored(
        name,
        f"One row per result row about {about} that was imported without its replies.",
        (
            *owner,
            text("result", "The result table that lists it. `published_RESULT` unpacks its rows."),
            text("subject", "The rest of its key in that table, separated by slashes."),
        ),
        text("figures", "Its other columns, as a JSON object without nulls."),
    )
    return replace(table, rules=(("json_valid(figures)", "column figures must be JSON"),))


PUBLISHED_FIGURES = _holder("published_figures", "one model", MODEL, INSTRUMENT)
PUBLISHED_SUMMARIES = _holder("published_summaries", "many models", INSTRUMENT)
PUBLISHED = (PUBLISHED_FIGURES, PUBLISHED_SUMMARIES)


def holder_of(result: Table) -> Table:
    return PUBLISHED_FIGURES if "model" in result.key else PUBLISHED_SUMMARIES


def packed(result: str, key: tuple[str, ...], rows: str) -> str:
    """A query that turns a result's rows into rows of the table that keeps them."""
    owner = [name for name in key if name in ("model", "instrument")]
    subject = quoted(name for name in key if name not in owner) or "''"
    # A null in a merge patch removes its field, so the patches drop every null and the owner.
    without_owner = json.dumps(dict.fromkeys(owner))
    return (
        f"SELECT {quoted(owner)}, '{result}' AS result, concat_ws('/', {subject}) AS subject, "
        f"json_merge_patch('{{}}', to_json(packing), '{without_owner}')::VARCHAR AS figures "
        f"FROM {rows} AS packing"
    )


def unpacked(result: Table) -> str:
    """A query for the kept figures of a result, in that result's own columns."""
    holder = holder_of(result)
    types = {c.name: SQL_TYPES[c.type] for c in result.columns if c.name not in holder.key[:-2]}
    return (
        f"SELECT {quoted(result.column_names)} FROM (SELECT {quoted(holder.key[:-2])}, "
        f"unnest(from_json(figures, '{json.dumps(types)}')) "
        f"FROM {holder} WHERE result = '{result}')"
    )
