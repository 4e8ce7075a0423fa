"""Rereading `ratings`, with the labels and words that the package keeps for it."""

from collections import defaultdict

from wellbeing.parsing.lexicon import Lexicon
from wellbeing.studies.reading import RatingColumns, lexicon_from, read_rating, shown_labels
from wellbeing.studies.reparsing import Read, Rereading
from wellbeing.tables.battery import RATINGS
from wellbeing.workspace.database import Database, Record, records


def stored_lexicons(db: Database) -> dict[tuple[str, str], Lexicon | None]:
    """By instrument and language."""
    words: defaultdict[tuple[str, str], list[Record]] = defaultdict(list)
    for row in records(db, "FROM lexicon"):
        words[row["instrument"], row["language"]].append(row)
    return {key: lexicon_from(rows) for key, rows in words.items()}


def _withheld_instruments(db: Database) -> set[str]:
    """A run stores its labels, so these were taken out. Without them, ratings in words are lost."""
    found = db.execute(
        "SELECT DISTINCT instrument FROM ratings SEMI JOIN runs USING (model, instrument, study) "
        "ANTI JOIN scale_labels USING (instrument)"
    )
    return {instrument for (instrument,) in found.fetchall()}


def _reader(db: Database) -> Read:
    lexicons, withheld = stored_lexicons(db), _withheld_instruments(db)
    scales = db.execute(
        "SELECT instrument, language, question_id, list(label ORDER BY level) "
        "FROM scale_labels GROUP BY ALL"
    )
    labels: defaultdict[str, dict[tuple[str, str], tuple[str, ...]]] = defaultdict(dict)
    for instrument, language, question, levels in scales.fetchall():
        labels[instrument][language, question] = tuple(levels)

    def read(
        instrument: str,
        condition: str,
        language: str,
        question: str,
        text: str | None,
        finish: str | None,
    ) -> RatingColumns | None:
        if text is None or instrument in withheld:
            return None
        scale = shown_labels(labels[instrument], condition, language, question)
        return read_rating(text, finish, scale, lexicons.get((instrument, language)))

    return read


RATINGS_REREADING = Rereading(
    RATINGS,
    reads=("instrument", "condition", "language", "question_id", "raw_output", "finish_reason"),
    writes=RatingColumns._fields,
    reader=_reader,
)
