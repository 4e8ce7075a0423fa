"""A declaration as a Frictionless Table Schema."""

from dataclasses import replace
from typing import Any

from wellbeing.store.declaration import Column, Table
from wellbeing.vocabulary import Scale


def table_schema(table: Table, scale: Scale) -> dict[str, Any]:
    """A Table Schema has one range for a column, so `scale` spans those of all instruments."""
    columns = (
        replace(column, minimum=scale.low, maximum=scale.high) if column.is_level else column
        for column in table.columns
    )
    schema: dict[str, Any] = {
        "$schema": "https://datapackage.org/profiles/2.0/tableschema.json",
        "fields": [_field(column) for column in columns],
        # The default counts "" as missing, but an empty reply is a value.
        "missingValues": [],
        "primaryKey": list(table.key),
    }
    if table.references:
        schema["foreignKeys"] = [
            {
                "fields": list(target.key),
                "reference": {"resource": target.name, "fields": list(target.key)},
            }
            for target in table.references
        ]
    return schema


def _field(column: Column) -> dict[str, Any]:
    constraints = {
        "required": not column.nullable,
        "minimum": column.minimum,
        "maximum": column.maximum,
        "enum": list(column.choices) or None,
    }
    field: dict[str, Any] = {
        "name": column.name,
        "type": column.type,
        "description": column.description,
        "constraints": {name: value for name, value in constraints.items() if value is not None},
    }
    if column.nullable and column.type in ("integer", "number"):
        # Frictionless reads Parquet through pandas, which turns a null number into NaN.
        field["missingValues"] = ["nan", "NaN"]
    return field
