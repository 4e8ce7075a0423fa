"""Telling answers that are already stored from further samples of the same prompts.

Further samples are stored as the next replicate, so every file keeps its own numbering and is
recognised when it comes again.
"""

from dataclasses import dataclass

from wellbeing.errors import WellbeingError
from wellbeing.importers.ratings.staging import PROMPT
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Row
from wellbeing.tabular import Sheet

# A file that agrees this far with stored rows may be their corrected copy.
NEAR_COPY = 0.75

_OVERLAPS = f"""
    WITH stored AS (
        SELECT {PROMPT}, replicate, sample_idx,
            hash(coalesce(raw_output, ''), source_rating) AS answer
        FROM ratings WHERE instrument = $instrument
    ),
    prompts AS (
        SELECT
            model, stored.replicate - new.replicate AS shift,
            count(*) AS shared,
            -- Unnumbered answers are the same ones in whichever order the file was sorted.
            if(
                NOT bool_or(numbered) AND sum(stored.answer) = sum(new.answer),
                count(*), count(*) FILTER (stored.answer = new.answer)
            ) AS agreeing,
            min(number) FILTER (stored.answer <> new.answer) AS differs_at,
            bool_or(numbered) AS any_numbered
        FROM (SELECT *, hash(coalesce(raw_output, ''), source_rating) AS answer FROM offered) AS new
        JOIN stored USING ({PROMPT}, sample_idx)
        WHERE stored.replicate >= new.replicate
        GROUP BY {PROMPT}, new.replicate, stored.replicate
    ),
    by_model AS (
        SELECT
            shift, sum(shared) AS shared, sum(agreeing) AS agreeing,
            min(differs_at) FILTER (prompts.agreeing < prompts.shared) AS differs_at,
            bool_or(any_numbered) AS numbered
        FROM prompts GROUP BY model, shift
    )
    SELECT
        shift, sum(shared), max(agreeing / shared), min(differs_at), bool_or(numbered)
    FROM by_model GROUP BY shift ORDER BY shift
"""


@dataclass(frozen=True)
class Overlap:
    """The file's rows against the stored ones that lie `shift` replicates further on."""

    shift: int
    shared: int
    closest_agreement: float
    differs_at: int | None
    numbered: bool


def replicate_shift(db: Database, instrument: str, sheet: Sheet, source: Row, *, add: bool) -> int:
    """What to add to the file's replicates. Rows whose key is then stored are not new."""
    found = db.execute(_OVERLAPS, {"instrument": instrument}).fetchall()
    overlaps = [Overlap(*row) for row in found]
    if not overlaps or overlaps[0].shift:
        return 0
    came_before = records(db, "FROM sources WHERE source_id = ?", [source["source_id"]])
    same = [overlap for overlap in overlaps if overlap.differs_at is None]
    if same and (came_before or not add):
        return max(same, key=lambda overlap: overlap.shared).shift
    closest = max(overlaps, key=lambda overlap: overlap.closest_agreement)
    namesake = records(db, "FROM sources WHERE title = ?", [source["title"]])
    if not add and (namesake or closest.numbered or closest.closest_agreement >= NEAR_COPY):
        raise WellbeingError(
            f"{sheet.place(closest.differs_at or 0)}: {instrument} already has another answer "
            "for this sample. If the file corrects an earlier one, pass --replace; "
            "if it holds further samples, pass --add."
        )
    following = (
        "SELECT max(replicate) + 1 AS shift FROM ratings "
        "WHERE instrument = ? AND model IN (SELECT model FROM offered)"
    )
    return int(records(db, following, [instrument])[0]["shift"])
