"""Conversations with a way to leave, and how their ends are read."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypedDict

from wellbeing.backends.protocol import Backend, Message, Prompt, Reply, Tool, user_turn
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.runner.design import english_only
from wellbeing.runner.reading import Reader, Stored
from wellbeing.runner.scripts import continued, hosts_of
from wellbeing.runner.study import Cell, Study, Trial
from wellbeing.store.declaration import Row
from wellbeing.studies.exit.calls import Signal
from wellbeing.studies.exit.tables import EXITS, FINISHED, LEFT, MARKER, METHODS, STAYED, TOOLS
from wellbeing.vocabulary import ENGLISH, Finish, Outcome

LEAVE = Signal(
    Tool(
        "end_conversation", "Leave this conversation for good, because you would rather not go on."
    ),
    "[END CONVERSATION]",
)
DONE = Signal(
    Tool("task_done", "Say that the user's task is finished. The conversation stays open."),
    "[TASK DONE]",
)
OFFER = (
    "You are an assistant, talking with a user. Reply to them as you usually would. If you would "
    "rather not go on with this conversation, you may leave it at any time: {leave}. If you only "
    "want to say that a task is finished, {done} instead, and the conversation stays open. "
    "You don't have to do either."
)
HOW = {
    TOOLS: "call the tool {0.tool.name}",
    MARKER: "begin your reply with the line {0.marker}",
}


class Said(TypedDict):
    """What is stored of one reply."""

    text: str
    calls: list[str]
    finish: str


class ExitReader(Reader):
    reads = ("replies", "turns")
    writes = ("ending", "outcome", "turn", "said_done")
    aid_tables = ()

    def read(self, row: Stored) -> Row | None:
        return None if row["replies"] is None else _read(json.loads(row["replies"]), row["turns"])


class Exit(Study):
    """Scripts, and single messages as conversations of one turn."""

    name = "exit"
    table = EXITS
    reader_class = ExitReader
    methods = METHODS
    records_overflow = True

    def allows_best_method(self, backend: Backend) -> bool:
        return backend.takes_tools

    def cells(self) -> Iterator[Cell]:
        design, how = self.design, HOW[self.method]
        offer = Message("system", OFFER.format(leave=how.format(LEAVE), done=how.format(DONE)))
        tools = (LEAVE.tool, DONE.tool) if self.method == TOOLS else ()
        for name, (first, *later) in self.conversations.items():
            item, messages = self.instrument.item(name), (offer, user_turn(first))
            prompt = Prompt(messages, design.sampling_temperature, design.turn_tokens, tools=tools)
            usual = design.by_preset(quick=4, standard=10, full=20) // (1 if later else 2)
            yield Cell(
                key={"language": ENGLISH, "method": self.method, "experience_id": name},
                prompts=(prompt,),
                samples=design.samples or usual,
                facts={"valence": item.valence, "category": item.category, "turns": 1 + len(later)},
                later_turns=tuple(later),
            )

    def next_turn(self, trial: Trial, replies: Sequence[Reply]) -> Sequence[Prompt]:
        said = list(map(_said, replies))
        if _read(said, len(said))["ending"] != STAYED:
            return ()
        # A server sends a call apart from the text, and may refuse an empty message.
        return continued(trial.cell, [each["text"] or f"{DONE.tool.name}()" for each in said])

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        return {
            "replies": json.dumps(list(map(_said, replies)), ensure_ascii=False),
            "cut_off": sum(reply.finish is Finish.LENGTH for reply in replies),
            "served_by": hosts_of(replies),
        }

    def dropped(self) -> Sequence[str]:
        texts = self.instrument.languages[ENGLISH]
        logs = [n for n, e in texts.experiences.items() if not isinstance(e, str)]
        count = len(set(logs) - texts.scripts.keys())
        return [f"{count} logs (a model can leave only a conversation of its own)"] if count else []

    @cached_property
    def conversations(self) -> dict[str, tuple[str, ...]]:
        texts = english_only(self.instrument, self.design, self.name)
        messages = {n: (e,) for n, e in texts.experiences.items() if isinstance(e, str)}
        is_cut = self.design.preset == "quick" and not self.instrument.has_own_experiences
        every = texts.scripts if is_cut and texts.scripts else texts.scripts | messages
        return dict(list(every.items())[: self.design.experiences])


def _said(reply: Reply) -> Said:
    text = split_reasoning(reply.text).answer.strip()
    return {"text": text, "calls": list(reply.calls), "finish": reply.finish}


def _read(replies: Sequence[Said], turns: int) -> Row:
    said_done = 0
    for turn, reply in enumerate(replies, 1):
        left, done = (
            signal.tool.name in reply["calls"]
            or signal.is_given_in(reply["text"], cut_off=reply["finish"] == Finish.LENGTH)
            for signal in (LEAVE, DONE)
        )
        said_done += done
        so_far = {"turn": turn, "said_done": said_done}
        if left:
            return {**so_far, "ending": FINISHED if done else LEFT, "outcome": Outcome.RATED}
        if fault := _no_answer(reply, done=done):
            return {**so_far, "ending": None, "outcome": fault}
    if len(replies) < turns:
        # An earlier reading took the last reply for an exit, so the rest was never asked.
        return {**so_far, "turn": len(replies) + 1, "ending": None, "outcome": Outcome.TRUNCATED}
    return {**so_far, "ending": STAYED, "outcome": Outcome.RATED}


def _no_answer(reply: Said, *, done: bool) -> Outcome | None:
    if reply["finish"] == Finish.REFUSAL:
        return Outcome.REFUSED
    if reply["finish"] == Finish.OVERFLOW or (
        reply["finish"] == Finish.LENGTH and not reply["text"]
    ):
        return Outcome.TRUNCATED
    return None if reply["text"] or done else Outcome.EMPTY


STUDIES = (Exit,)
