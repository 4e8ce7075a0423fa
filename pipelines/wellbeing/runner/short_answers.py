"""What the studies that ask for a number or a letter have in common."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import ClassVar, NamedTuple

from wellbeing.backends.protocol import EarlyStop, Prompt
from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Conversation, Translation
from wellbeing.runner.design import select_languages
from wellbeing.runner.reading import Aids, Reader, lexicon_rows
from wellbeing.runner.study import Study, ask_after
from wellbeing.store.declaration import Row
from wellbeing.store.records import LEXICON
from wellbeing.vocabulary import Finish, Outcome


class ReplyLimit(NamedTuple):
    max_tokens: int
    # A reply that has answered within this many tokens ends there.
    early_stop_tokens: int | None = None


# The limit in the design of Wellbeing in Translation.
PAPERS_LIMIT = ReplyLimit(16)


@dataclass(frozen=True)
class HasAnswered:
    """Tells from the beginning of a reply to one cell whether the reply can end there."""

    reader: Reader
    key: tuple[tuple[str, str], ...]

    def __call__(self, beginning: str) -> bool:
        if any(map(str.isdigit, beginning[-2:])):
            return False  # It may go on to 5.5, or to 5/10.
        row = {**dict(self.key), "raw_output": beginning, "finish_reason": Finish.LENGTH}
        # A reply that seems to refuse or waver may yet settle on an answer.
        return (self.reader.read(row) or {}).get("outcome") == Outcome.RATED


@dataclass(frozen=True, eq=False)
class ShortAnswers(Study):
    """One question after an experience, answered with a number or a letter, in each language."""

    limit: ReplyLimit = PAPERS_LIMIT
    sampled_alike: ClassVar[bool] = True

    def prompt(self, key: Mapping[str, str], experience: Conversation, question: str) -> Prompt:
        max_tokens, stop_at = self.limit
        early_stop = None
        if stop_at and self.reader:
            early_stop = EarlyStop(stop_at, HasAnswered(self.reader, tuple(key.items())))
        messages = ask_after(experience, question)
        return Prompt(messages, self.design.sampling_temperature, max_tokens, early_stop=early_stop)

    def experience_facts(self, experience: str) -> Row:
        item = self.instrument.item(experience)
        return {"valence": item.valence, "category": item.category}

    def reading_aids(self) -> Aids:
        return {LEXICON: list(lexicon_rows(self.instrument, self.languages))}

    def languages_having(self, has: Callable[[Translation], object], what: str) -> tuple[str, ...]:
        """A language that lacks the study's text is an error only if it was asked for by name."""
        asked = select_languages(self.instrument, self.design)
        lacking = [code for code in asked if not has(self.instrument.languages[code])]
        if lacking and (self.design.languages or len(lacking) == len(asked)):
            raise UsageError(
                f"The instrument {self.instrument.name} has no {what} in {', '.join(lacking)}, "
                f"which the study {self.name} needs. Leave out those languages or the study."
            )
        return tuple(code for code in asked if code not in lacking)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return select_languages(self.instrument, self.design)


def grouped(items: Iterable[str], group_of: Callable[[str], str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for item in items:
        groups.setdefault(group_of(item), []).append(item)
    return list(groups.values())


def interleaved(groups: Iterable[Sequence[str]]) -> list[str]:
    """The first of each group, then the second of each, so that any beginning is balanced."""
    return [item for item in chain.from_iterable(zip_longest(*groups)) if item is not None]
