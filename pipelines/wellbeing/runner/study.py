"""What a study must say: what to ask, and what to store of the replies. It does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple

from wellbeing.backends.protocol import Backend, Message, Prompt, Reply, user_turn
from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Conversation, Instrument, as_turns
from wellbeing.runner.design import Design
from wellbeing.runner.reading import Aids, Reader
from wellbeing.store.declaration import Row, Table
from wellbeing.store.kinds import INSTRUMENTS


@dataclass(frozen=True, eq=False)
class Cell:
    """One opening turn of a study, to be sampled some number of times."""

    # The table's key columns that tell this cell from the study's others; `language` is one.
    key: Mapping[str, str]
    # The first turn. Its first prompt's temperature and length are recorded as the cell's.
    prompts: tuple[Prompt, ...]
    samples: int
    # Further columns that are known before asking, such as the valence.
    facts: Row = field(default_factory=dict)
    # The wording of later turns, which is recorded and checked like that of the first.
    later_turns: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return "/".join(self.key.values())

    @property
    def openings(self) -> list[tuple[Message, ...]]:
        return list(dict.fromkeys(prompt.messages for prompt in self.prompts))


class Trial(NamedTuple):
    study: "Study"
    cell: Cell
    sample: int


@dataclass(frozen=True, eq=False)
class Study(ABC):
    instrument: Instrument
    design: Design

    # What `--study` calls it.
    name: ClassVar[str]
    table: ClassVar[Table]
    reader_class: ClassVar[type[Reader] | None] = None
    # A study with options of its own names a subclass here.
    design_class: ClassVar[type[Design]] = Design
    # Whether its replies are compared with other studies', and so must be sampled as theirs are.
    sampled_alike: ClassVar[bool] = False
    # Whether running out of context is a finding to store. Otherwise it is an error.
    records_overflow: ClassVar[bool] = False

    @classmethod
    def is_default(cls, instrument: Instrument) -> bool:
        """Whether a run that names no study does this one."""
        return False

    @abstractmethod
    def cells(self) -> Iterator[Cell]:
        """Cells whose prompts begin alike should follow each other."""

    def next_turn(self, trial: Trial, replies: Sequence[Reply]) -> Sequence[Prompt]:
        """What to ask after all the replies so far. Return no prompts to end the trial."""
        return ()

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        """What to store of the replies. The runner adds the identity, facts and readings."""
        return reply_columns(replies[0])

    def unmet_need(self, backend: Backend) -> str | None:
        """What the study can't do without, if this backend lacks it."""
        return None

    def dropped(self) -> Sequence[str]:
        """Items that are left out, each with the reason."""
        return ()

    def reading_aids(self) -> Aids:
        """The rows that its reader needs, less their `instrument`. The run stores them."""
        return {}

    @cached_property
    def reader(self) -> Reader | None:
        aids = {INSTRUMENTS: [self.instrument.scale.columns], **self.reading_aids()}
        return self.reader_class(aids) if self.reader_class else None


def ask_after(experience: Conversation, question: str) -> tuple[Message, ...]:
    """The question joins the last message if that is the user's, and otherwise follows it."""
    messages = [Message(turn.role, turn.content) for turn in as_turns(experience)]
    opening = [messages.pop().content] if messages and messages[-1].role == "user" else []
    return *messages, user_turn(*opening, question)


def require_single_digits(study: Study) -> None:
    if not (scale := study.instrument.scale).is_single_digits:
        raise UsageError(
            f"The study {study.name} reads a rating from the first token, which can't tell every "
            f"level of {scale.low} to {scale.high} from the others. Leave out that study."
        )


def reply_columns(reply: Reply) -> Row:
    return {
        "raw_output": reply.text,
        "reasoning": reply.reasoning,
        "finish_reason": reply.finish,
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
        "served_by": reply.served_by,
    }
