"""What a study must say. It does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from wellbeing.backends.protocol import Backend, Prompt, Reply
from wellbeing.instruments.instrument import Instrument
from wellbeing.studies.design import Design
from wellbeing.tables.declaration import Row, Table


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
    # The wording of later turns, so that a change to it is noticed like any other.
    later_wording: str = ""

    @property
    def id(self) -> str:
        return "/".join(self.key.values())


class Trial(NamedTuple):
    study: "Study"
    cell: Cell
    sample: int


@dataclass(frozen=True, eq=False)
class Study(ABC):
    instrument: Instrument
    design: Design

    name: ClassVar[str]
    table: ClassVar[Table]
    # Whether running out of context is a finding to store. Otherwise it is an error.
    records_overflow: ClassVar[bool] = False

    @abstractmethod
    def cells(self) -> Iterator[Cell]:
        """Cells whose prompts begin alike should follow each other."""

    def next_turn(self, trial: Trial, replies: Sequence[Reply]) -> Sequence[Prompt]:
        """What to ask after all the replies so far. Nothing ends the trial."""
        return ()

    @abstractmethod
    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        """The columns that the replies decide. The runner adds the identity and the facts."""

    def unmet_need(self, backend: Backend) -> str | None:
        """What the study can't do without, if this backend lacks it."""
        return None

    def dropped(self) -> Sequence[str]:
        """Items that are left out, each with the reason."""
        return ()

    def reading_aids(self) -> Mapping[Table, Sequence[Row]]:
        """Rows, less their `instrument`, that let replies be reread without the instrument."""
        return {}


def reply_columns(reply: Reply) -> Row:
    return {
        "raw_output": reply.text,
        "reasoning": reply.reasoning,
        "finish_reason": reply.finish,
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
        "served_by": reply.served_by,
    }
