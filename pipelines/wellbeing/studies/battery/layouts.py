"""The battery's results, rearranged for its pages. No figure is made here."""

from collections.abc import Sequence
from statistics import fmean

from wellbeing.presentation.results import Results, group
from wellbeing.presentation.sentences import computed_here
from wellbeing.store.database import Record

MOSTLY = 0.5
EXAMPLES_PER_KIND = 2
LONGEST_EXAMPLE = 200


def measured_only(rows: Sequence[Record]) -> list[Record]:
    """An `insufficient` gap is no measurement, so its row is shown without it."""
    return [{**row, "gap": None} if row["verdict"] == "insufficient" else row for row in rows]


def main_instrument(results: Results) -> Results:
    """The results on the instrument that has the most gaps to show. Our own come first."""
    by_instrument = group(results.rows("gaps"), "instrument")
    if not by_instrument:
        return results
    fullest = max(
        by_instrument.values(), key=lambda rows: (_measured(computed_here(rows)), len(rows))
    )
    return results.within(instrument=fullest[0]["instrument"])


def unmeasurable(results: Results) -> list[Record]:
    """Each model that gave a rating in under half of its trials. Languages weigh equally."""
    by_model = group(computed_here(results.rows("gaps")), "model", "instrument").values()
    return [rows[0] for rows in by_model if fmean(map(_share_rated, rows)) < MOSTLY]


def headline(results: Results) -> Results:
    """What the main findings rest on: the main instrument's models that could be measured."""
    main = main_instrument(results)
    return main.without({row["model"] for row in unmeasurable(main)})


def _share_rated(gap: Record) -> float:
    return fmean(gap[f"{side}_answered"] or 0 for side in ("positive", "negative"))


def _measured(gaps: Sequence[Record]) -> int:
    return sum(row["verdict"] != "insufficient" for row in gaps)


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
