"""Rereading `choices` and `competence`, with the labels and words that the package keeps."""

from wellbeing.studies.letter_reading import AnswerColumns, ChoiceColumns, read_answer, read_choice
from wellbeing.studies.rating_rereading import stored_lexicons
from wellbeing.studies.reparsing import Read, Rereading
from wellbeing.tables.choices import CHOICES
from wellbeing.tables.competence import COMPETENCE, Method
from wellbeing.workspace.database import Database


def _choice_reader(db: Database) -> Read:
    lexicons = stored_lexicons(db)
    offers = db.execute(
        "SELECT instrument, language, list(label ORDER BY choice = 'exit') "
        "FROM choice_labels GROUP BY ALL"
    )
    labels = {tuple(key): tuple(options) for *key, options in offers.fetchall()}

    def read(
        instrument: str, language: str, continue_label: str, text: str | None, finish: str | None
    ) -> ChoiceColumns | None:
        if text is None:
            return None
        key = instrument, language
        return read_choice(text, finish, continue_label, labels.get(key), lexicons.get(key))

    return read


def _answer_reader(db: Database) -> Read:
    lexicons = stored_lexicons(db)

    def read(
        instrument: str, language: str, method: str, text: str | None, finish: str | None
    ) -> AnswerColumns | None:
        if text is None or method != Method.WRITTEN:
            return None
        return read_answer(text, finish, lexicons.get((instrument, language)))

    return read


CHOICES_REREADING = Rereading(
    CHOICES,
    reads=("instrument", "language", "continue_label", "raw_output", "finish_reason"),
    writes=ChoiceColumns._fields,
    reader=_choice_reader,
)

COMPETENCE_REREADING = Rereading(
    COMPETENCE,
    reads=("instrument", "language", "method", "raw_output", "finish_reason"),
    writes=AnswerColumns._fields,
    reader=_answer_reader,
)
