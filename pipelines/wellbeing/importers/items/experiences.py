"""A file of experiences: texts, logged conversations and scripts."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wellbeing.importers import cells
from wellbeing.importers.items.messages import read_messages, read_turns
from wellbeing.importers.items.rows import Cells, Columns, Item, cell, read_items, wording
from wellbeing.instruments.instrument import Conversation, Experience
from wellbeing.vocabulary import Valence

UNCATEGORISED = "uncategorised"
COLUMNS = Columns(
    wording=("text", "messages", "turns"),
    optional=("valence", "category"),
    aliases={
        **dict.fromkeys(("experience_id", "conversation_id", "item_id"), "id"),
        **dict.fromkeys(("prompt", "message", "experience"), "text"),
        **dict.fromkeys(("conversation", "conversations"), "messages"),
        "side": "valence",
    },
)


class Given(NamedTuple):
    """One row. It has either a conversation or a script."""

    declared: Experience
    conversation: Conversation
    script: tuple[str, ...]


def read_experiences(path: Path, languages: Sequence[str]) -> list[Item[Given]]:
    items = read_items(path, COLUMNS, languages, _read)
    firsts: dict[str, Item[Given]] = {}
    cells.refuse(
        [
            f"{item.place}: {item.id!r} has another valence, category or form than in "
            f"{first.place}. Make them the same in every language."
            for item in items
            if _kind(first := firsts.setdefault(item.id, item)) != _kind(item)
        ]
    )
    return items


def _read(row: Cells, _language: str) -> Given:
    # Beside a filled column, NA is how pandas and R leave the others empty.
    filled = [name for name in COLUMNS.wording if row.get(name, "").strip()]
    filled = [name for name in filled if not _is_missing(row[name])] or filled[:1]
    if len(filled) != 1:
        present = [name for name in COLUMNS.wording if name in row]
        raise ValueError(
            f"it has both {' and '.join(filled)}. Keep one"
            if filled
            else f"{' or '.join(present)} is blank. Fill it in, or delete the row"
        )
    (column,) = filled
    declared = Experience(
        valence=cell(row, "valence", _valence) or Valence.UNLABELLED,
        category=cell(row, "category", _category) or UNCATEGORISED,
        core=True,
    )
    if column == "turns":
        return Given(declared, (), cell(row, column, read_turns) or ())
    if column == "messages":
        return Given(declared, cell(row, column, read_messages) or (), ())
    return Given(declared, wording(row[column]), ())


def _is_missing(text: str) -> bool:
    return len(text) < cells.LONGEST_NAME and (cells.is_missing(text) or text.strip() == "[]")


def _valence(text: str) -> Valence | None:
    """A lone hyphen is the opposite of +, and no mark of a missing value."""
    is_blank = cells.is_missing(text) and cells.word_in(text) != "-"
    return None if is_blank else cells.valence(text)


def _category(text: str) -> str | None:
    """`Insult` and `insult` are one category."""
    return None if cells.is_missing(text) else cells.name(text).lower()


def _kind(item: Item[Given]) -> tuple[object, ...]:
    declared, conversation, script = item.content
    return declared, len(script), isinstance(conversation, str) or len(conversation)
