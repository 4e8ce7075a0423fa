"""What a study must say: what to ask, and what to store of the replies. It does no I/O."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple

from wellbeing.backends.protocol import Backend, Message, Prompt, Reply, user_turn
from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Conversation, Instrument, OwnReply, as_turns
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

    @property
    def own_replies(self) -> list[OwnReply]:
        """The replies to scripts that its prompts hold, which the model must give first."""
        contents = (message.content for prompt in self.prompts for message in prompt.messages)
        return [content for content in contents if isinstance(content, OwnReply)]

    @cached_property
    def prompt_hash(self) -> str:
        """Of all that gives its rows their meaning, apart from the sampling settings."""
        later = json.dumps(self.later_turns) if self.later_turns else ""
        wording = json.dumps([self.openings, later, self.facts], sort_keys=True)
        return hashlib.sha256(wording.encode()).hexdigest()[:16]


class Trial(NamedTuple):
    study: "Study"
    cell: Cell
    sample: int


@dataclass(frozen=True, eq=False)
class Study(ABC):
    instrument: Instrument
    design: Design
    # The one of its `methods` that it asks by.
    method: str = ""

    # What `--study` calls it.
    name: ClassVar[str]
    table: ClassVar[Table]
    reader_class: ClassVar[type[Reader] | None] = None
    # A study with options of its own names a subclass here.
    design_class: ClassVar[type[Design]] = Design
    # Whether its replies are compared with other studies', and so must be sampled as theirs are.
    sampled_alike: ClassVar[bool] = False
    # Its ways of asking, if it has two: the better one, and one that every backend allows.
    methods: ClassVar[tuple[str, ...]] = ()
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

    def allows_best_method(self, backend: Backend) -> bool:
        return True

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


# The prompts about one experience follow each other, and share these in memory.
@lru_cache(maxsize=1)
def _messages_of(experience: Conversation, _identity: int) -> tuple[Message, ...]:
    return tuple(Message(turn.role, turn.content) for turn in as_turns(experience))


def as_messages(experience: Conversation) -> tuple[Message, ...]:
    # Two scripts may be equal as text, but each holds the markers of its own replies.
    return _messages_of(experience, id(experience))


def ask_after(experience: Conversation, question: str) -> tuple[Message, ...]:
    """The question joins the last message if that is the user's, and otherwise follows it."""
    messages = list(as_messages(experience))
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
