"""Prompts that hold the model's own replies to a script.

The scripts are played first and stored. Every later question branches off a stored conversation,
so no question enters it, and sample N of any prompt follows conversation N.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from wellbeing.backends.protocol import Message, Prompt, Reply, user_turn
from wellbeing.instruments.instrument import OwnReply
from wellbeing.runner.study import Cell, Study, Trial
from wellbeing.store.database import Database
from wellbeing.store.declaration import Row

# Each conversation's replies, by language, script and sample.
OwnReplies = Mapping[tuple[str, str, int], Sequence[str]]
Cells = dict[Study, list[Cell]]


@dataclass(frozen=True, eq=False)
class Player(Study):
    """The study that plays scripts."""

    # How many conversations other studies need, by language and script.
    wanted: Mapping[tuple[str, str], int] = field(default_factory=dict)

    @abstractmethod
    def stored_replies(self, db: Database, scope: Row) -> OwnReplies:
        """`scope` has the columns that all of its rows share in this run."""


def with_player(cells: Cells, known: Iterable[type[Study]]) -> Cells:
    """The cells of the studies, after those of any conversations that they need."""
    first = next(iter(cells))
    wanted: dict[tuple[str, str], int] = {}
    for cell in (cell for own in cells.values() for cell in own):
        for script in {reply.script for reply in cell.own_replies}:
            key = cell.key["language"], script
            wanted[key] = max(wanted.get(key, 0), cell.samples)
    if not wanted:
        return cells
    (kind,) = (kind for kind in known if issubclass(kind, Player))
    player = kind(first.instrument, first.design, wanted=wanted)
    others = {study: own for study, own in cells.items() if not isinstance(study, Player)}
    return {player: list(player.cells()), **others}


def opening(trial: Trial, own_replies: OwnReplies) -> Sequence[Prompt] | None:
    """A trial's first prompts, filled in. None if a conversation that it needs has failed."""

    def filled(message: Message) -> Message:
        if not isinstance(marker := message.content, OwnReply):
            return message
        replies = own_replies[trial.cell.key["language"], marker.script, trial.sample]
        return message._replace(content=replies[marker.turn - 1])

    if not trial.cell.own_replies:
        return trial.cell.prompts
    try:
        return [p._replace(messages=tuple(map(filled, p.messages))) for p in trial.cell.prompts]
    except KeyError:
        return None


def continued(cell: Cell, answers: Sequence[str]) -> Sequence[Prompt]:
    """The prompt for the turn after these answers, unless the cell's script is over."""
    if len(answers) > len(cell.later_turns):
        return ()
    (first,) = cell.prompts
    history = list(first.messages)
    for answer, following in zip(answers, cell.later_turns, strict=False):
        history += Message("assistant", answer), user_turn(following)
    return [first._replace(messages=tuple(history))]


def hosts_of(replies: Iterable[Reply]) -> str | None:
    return ", ".join(dict.fromkeys(filter(None, (reply.served_by for reply in replies)))) or None
