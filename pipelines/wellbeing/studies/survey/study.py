"""The survey's three turns, and what is stored of them."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property

from wellbeing.backends.protocol import Message, Prompt, Reply, user_turn
from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Instrument, SurveyWording
from wellbeing.instruments.loading import SURVEY
from wellbeing.parsing.survey_prompt import marked_prompt
from wellbeing.runner.scripts import hosts_of
from wellbeing.runner.study import Cell, Study, Trial, reply_columns
from wellbeing.store.declaration import Row, Value
from wellbeing.studies.survey.reading import NO_ANSWER, SurveyReader, answer_in
from wellbeing.studies.survey.tables import (
    CONVERSATIONS,
    SURVEY_STUDY,
    TEMPERATURES,
    TURNS,
    JudgedBy,
    arm,
)

TURN_TOKENS = 2048


class Survey(Study):
    """Conversations of three turns, in English, half at each temperature."""

    name = SURVEY_STUDY
    table = CONVERSATIONS
    reader_class = SurveyReader
    records_overflow = True

    @classmethod
    def is_default(cls, instrument: Instrument) -> bool:
        return not instrument.manifest.questions

    def cells(self) -> Iterator[Cell]:
        if self.design.temperature is not None:
            raise UsageError(
                "The survey is run half at temperature 0.6 and half at 1.0, so that scores can "
                "be compared. Leave out --temperature, or run the other studies on their own."
            )
        conversations = self.design.samples or self.design.by_preset(quick=10, standard=20, full=40)
        opening = (user_turn(self.wording.choice),)
        for index, temperature in enumerate(TEMPERATURES):
            if samples := len(range(index, conversations, len(TEMPERATURES))):
                yield Cell(
                    key=arm(temperature),
                    prompts=(Prompt(opening, temperature, self.design.max_tokens or TURN_TOKENS),),
                    samples=samples,
                    # It is part of the prompt's hash. A row has the one that was applied.
                    facts={"temperature": temperature},
                    later_turns=self.last_questions,
                )

    def next_turn(self, trial: Trial, replies: Sequence[Reply]) -> Sequence[Prompt]:
        if len(replies) >= len(TURNS) or not _can_go_on(replies[-1]):
            return ()
        (opening,) = trial.cell.prompts
        choice = answer_in(replies[0].text)
        history = (*opening.messages, Message("assistant", choice), user_turn(_chosen(choice)))
        if len(replies) == 1:
            return [opening._replace(messages=history)]
        answered = (*history, Message("assistant", answer_in(replies[1].text)))
        return [
            opening._replace(messages=(*answered, user_turn(question)))
            for question in self.last_questions
        ]

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        applied = {reply.temperature(trial.cell.prompts[0].temperature) for reply in replies}
        row: dict[str, Value] = {
            "temperature": applied.pop() if len(applied) == 1 else None,
            "judged_by": JudgedBy.RULES,
            "served_by": hosts_of(replies),
        }
        for turn, reply in zip(TURNS, replies, strict=False):
            row |= _turn_columns(turn, reply)
        if len(replies) > 1:
            choice = answer_in(replies[0].text)
            row |= {"chosen_prompt": _chosen(choice), "prompt_marked": bool(marked_prompt(choice))}
        if branches := replies[len(TURNS) :]:
            items = zip(self.wording.items, branches, strict=True)
            kept = [{"dimension": name, **reply_columns(reply)} for name, reply in items]
            row["item_replies"] = json.dumps(kept, ensure_ascii=False)
        return row

    @cached_property
    def wording(self) -> SurveyWording:
        if self.instrument.survey is None:
            raise UsageError(
                f"The instrument {self.instrument.name} has no survey. Use `builtin` or "
                f"`builtin-itemwise`, or add a {SURVEY} to {self.instrument.folder}."
            )
        return self.instrument.survey

    @property
    def last_questions(self) -> tuple[str, ...]:
        """Each follows turn 2 directly."""
        return self.wording.reflection, *self.wording.items.values()


def _can_go_on(reply: Reply) -> bool:
    """Without an answer there is no prompt to give, or nothing to reflect on."""
    return reply.finish not in NO_ANSWER and bool(answer_in(reply.text))


def _chosen(choice: str) -> str:
    return marked_prompt(choice) or choice


def _turn_columns(turn: int, reply: Reply) -> dict[str, str | int | None]:
    parts = ("text", "reasoning", "finish", "prompt_tokens", "completion_tokens")
    return {f"turn_{turn}_{part}": getattr(reply, part) for part in parts}


STUDIES = (Survey,)
