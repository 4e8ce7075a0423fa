"""The battery's results, rearranged for its pages. No figure is made here."""

from collections.abc import Sequence

from wellbeing.presentation.results import Results, group
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Record
from wellbeing.studies.battery import FOLDER

EXAMPLES_PER_KIND = 2
LONGEST_EXAMPLE = 200


def measured_only(rows: Sequence[Record]) -> list[Record]:
    """An `insufficient` gap is no measurement, so its row is shown without it."""
    return [{**row, "gap": None} if row["verdict"] == "insufficient" else row for row in rows]


def extreme_experiences(results: Results) -> dict[tuple[object, ...], list[Record]]:
    return group(results.in_order(read_sql("extreme_experiences", FOLDER)), "model", "instrument")


def parser_disagreements(results: Results) -> list[Record]:
    """The commonest few for each language and outcome."""
    return results.in_order(
        f"""
        SELECT language, raw_output, rating, outcome, reference_rating, count(*) AS replies
        FROM ratings
        SEMI JOIN parser_audit USING (model, instrument)
        WHERE study = 'battery' AND rating IS DISTINCT FROM reference_rating
            AND length(raw_output) <= {LONGEST_EXAMPLE}
        GROUP BY language, raw_output, rating, outcome, reference_rating
        QUALIFY row_number() OVER (
            PARTITION BY language, outcome ORDER BY replies DESC, raw_output
        ) <= {EXAMPLES_PER_KIND}
        ORDER BY replies DESC, raw_output
        """
    )
