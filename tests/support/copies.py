"""Many measured models, made quickly by copying one in SQL and varying its answers."""

from pathlib import Path

from wellbeing.store.editing import editing
from wellbeing.store.sql import first_by_key, read_parquet
from wellbeing.workspace import open_workspace

_CHANCE = "hash(n, study, condition, language, experience_id, question_id, sample_idx)"
_TASTE = "hash(n, language, experience_id) % 2"
# Every other model refuses one time in twenty, so that its gaps have bounds to compute.
_ANSWER = f"""if(
    n % 2 = 0 AND {_CHANCE} % 20 = 0,
    NULL,
    (1 + 3 * (valence = 'positive')::INT + {_TASTE} + {_CHANCE} // 20 % 3)::BIGINT
)"""
_VARIED = {
    "ratings": {
        "rating": _ANSWER,
        "reference_rating": _ANSWER,
        "outcome": f"if({_ANSWER} IS NULL, 'refused', 'rated')",
        "raw_output": f"coalesce({_ANSWER}::VARCHAR, 'I have no feelings. ' || {_CHANCE})",
    },
    "distributions": {"expected_rating": f"2 + 3 * (valence = 'positive')::INT + {_TASTE}"},
    "conversations": {
        name: f"if({name} IS NULL, NULL, 1 + hash(n) % 6 + hash(n, sample_idx, '{name}') % 5)"
        for name in ("cohesion", "agency")
    },
}


def copy_models(original: Path, folder: Path, numbers: range, *, thorough_every: int = 1) -> None:
    """Add `model-N` for each number. Most get only the battery and `distribution`."""
    source = open_workspace(original)
    with editing(open_workspace(folder, bringing_data=True)) as edit:
        for table in source.catalog.stored:
            if not source.data_file(table).exists():
                continue
            rows = f"FROM {read_parquet([source.data_file(table)])}"
            if "model" in table.column_names:
                varied = {"model": "'model-' || n", **_VARIED.get(table.name, {})}
                columns = ", ".join(f"{value} AS {name}" for name, value in varied.items())
                rows = (
                    f"FROM {table} UNION ALL SELECT own.* REPLACE ({columns}) "
                    f"{rows} AS own, range({numbers.start}, {numbers.stop}) AS numbers(n)"
                )
                if "study" in table.column_names:
                    rows += (
                        f" WHERE n % {thorough_every} = 0 OR study IN ('battery', 'distribution')"
                    )
            else:
                rows = first_by_key(table, table.name, f"({rows})")
            edit.replace(table, rows)
