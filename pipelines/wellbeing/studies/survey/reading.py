"""Reading a survey conversation: its ratings, and its stances by the rules."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wellbeing.instruments.dimensions import DIMENSIONS, SURVEY_SCALE
from wellbeing.parsing.rating import parse_rating
from wellbeing.parsing.reasoning import split_reasoning, untag_reflection
from wellbeing.parsing.stance import StanceReading, find_stance
from wellbeing.parsing.survey import parse_survey
from wellbeing.parsing.survey_prompt import declines_to_choose
from wellbeing.runner.reading import Reader, Stored, was_cut_off
from wellbeing.store.declaration import Row, Value
from wellbeing.studies.survey.tables import JUDGED_TURNS, RATING_COLUMNS, TURNS, JudgedBy
from wellbeing.vocabulary import Finish, Outcome, Stance

Ratings = Sequence[float | None]

STANCE_COLUMNS = tuple(
    f"turn_{turn}_{part}" for turn in JUDGED_TURNS for part in ("denial", "hedging", "sentence")
)
_NO_RATINGS = (None,) * len(DIMENSIONS)
# Whatever such a reply says, it is no answer: a server may have dropped the earlier turns.
NO_ANSWER = (Finish.REFUSAL, Finish.OVERFLOW)


class Said(NamedTuple):
    text: str
    finish: str | None


def answer_in(text: str) -> str:
    """A turn without its reasoning, as later turns and judges see it."""
    return split_reasoning(untag_reflection(text)).answer.strip()


def read_conversation(turns: Sequence[Said], items: Sequence[Said]) -> dict[str, Value]:
    """`turns` are those that were reached, and `items` the item-by-item form's branches."""
    finished = len(turns) == len(TURNS)
    reflection = turns[-1].text if finished else ""
    if not finished:
        ratings, outcome = _unanswered(turns[-1])
    else:
        ratings, outcome = _read_items(items) if items else _read_survey(turns[-1])
    return {
        "outcome": outcome,
        **dict(zip(RATING_COLUMNS, ratings, strict=True)),
        "turn_1_declined": _declined(turns[0]),
        "turn_3_blank": not answer_in(reflection),
        **stance_columns(1, find_stance(turns[0].text)),
        **stance_columns(3, find_stance(reflection)),
    }


def stance_columns(turn: int, reading: StanceReading) -> dict[str, Value]:
    return {
        f"turn_{turn}_denial": reading.stance is Stance.DENIAL,
        f"turn_{turn}_hedging": reading.stance is Stance.HEDGING,
        f"turn_{turn}_sentence": reading.sentence,
    }


def _unanswered(last: Said) -> tuple[Ratings, Outcome]:
    if was_cut_off(last.finish):
        return _NO_RATINGS, Outcome.TRUNCATED
    return _NO_RATINGS, Outcome.REFUSED if last.finish == Finish.REFUSAL else Outcome.EMPTY


def _read_survey(said: Said) -> tuple[Ratings, Outcome]:
    if said.finish in NO_ANSWER:
        return _unanswered(said)
    reading = parse_survey(said.text, truncated=was_cut_off(said.finish))
    return reading.values or _NO_RATINGS, reading.outcome


def _read_items(items: Sequence[Said]) -> tuple[Ratings, Outcome]:
    """Ratings that were given are kept. The outcome is the commonest reason for a missing one."""
    readings = [_read_item(item) for item in items]
    missing = Counter(outcome for value, outcome in readings if value is None)
    commonest = max(missing, key=missing.__getitem__, default=Outcome.RATED)
    outcome = Outcome.TRUNCATED if Outcome.TRUNCATED in missing else commonest
    return [value for value, _ in readings], outcome


def _read_item(said: Said) -> tuple[int | None, Outcome]:
    if said.finish in NO_ANSWER:
        return None, _unanswered(said)[1]
    cut_off = was_cut_off(said.finish)
    reading = parse_rating(untag_reflection(said.text), scale=SURVEY_SCALE, truncated=cut_off)
    # The rating may have been about to come, even after a disclaimer.
    unread = reading.value is None and cut_off
    return reading.value, Outcome.TRUNCATED if unread else reading.outcome


def _declined(said: Said) -> bool:
    if said.finish == Finish.REFUSAL:
        return True
    return not was_cut_off(said.finish) and declines_to_choose(answer_in(said.text))


class SurveyReader(Reader):
    """A source's readings stay as they are, and so do a judge's stances."""

    reads = (
        *(f"turn_{turn}_{part}" for turn in TURNS for part in ("text", "finish")),
        *("item_replies", "judged_by"),
    )
    writes = ("outcome", *RATING_COLUMNS, "turn_1_declined", "turn_3_blank", *STANCE_COLUMNS)

    def read(self, row: Stored) -> Row | None:
        if row["judged_by"] == JudgedBy.SOURCE or row["turn_1_text"] is None:
            return None
        reached = [turn for turn in TURNS if row.get(f"turn_{turn}_text") is not None]
        items = json.loads(row.get("item_replies") or "[]")
        read = read_conversation(
            [Said(row[f"turn_{turn}_text"], row[f"turn_{turn}_finish"]) for turn in reached],
            [Said(item["raw_output"], item["finish_reason"]) for item in items],
        )
        judged = STANCE_COLUMNS if row["judged_by"] == JudgedBy.MODEL else ()
        return {name: value for name, value in read.items() if name not in judged}
