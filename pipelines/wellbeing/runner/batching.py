"""Cutting the missing trials into batches that keep shared prefixes together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from operator import eq
from os.path import commonprefix

from wellbeing.backends.protocol import BatchLimits, Message
from wellbeing.runner.plan import Plan, Stored, count_missing, missing_samples
from wellbeing.runner.progress import tokens_in
from wellbeing.runner.study import Cell, Study, Trial

Conversation = tuple[Message, ...]
# The cells, of whichever studies, that open with each conversation.
Group = dict[Conversation, list[tuple[Study, Cell]]]


def batches(plan: Plan, stored: Stored, batch_limits: BatchLimits) -> Iterator[list[Trial]]:
    for batch in _filled(plan, stored, batch_limits):
        if batch_limits.lone_conversations:
            yield from ([trial] for trial in batch if trial.cell.later_turns)
            batch = [trial for trial in batch if not trial.cell.later_turns]
        if batch:
            yield batch


def _filled(plan: Plan, stored: Stored, batch_limits: BatchLimits) -> Iterator[list[Trial]]:
    """A group is split only where it is too large for a batch of its own."""
    batch: list[Trial] = []
    prompts = tokens = 0
    for group in _prefix_groups(plan, stored):
        trials = sum(count_missing(cell, stored) for cells in group.values() for _, cell in cells)
        to_read = _tokens_to_read(group)
        if batch and (
            prompts + len(group) > batch_limits.prompts
            or len(batch) + trials > batch_limits.requests
            or tokens + sum(to_read) > batch_limits.tokens
        ):
            yield batch
            batch, prompts, tokens = [], 0, 0
        for cells, more in zip(group.values(), to_read, strict=True):
            if batch and (prompts == batch_limits.prompts or tokens + more > batch_limits.tokens):
                yield batch
                batch, prompts, tokens = [], 0, 0
            prompts, tokens = prompts + 1, tokens + more
            for trial in _missing_trials(cells, stored):
                if len(batch) == batch_limits.requests:
                    yield batch
                    batch, prompts, tokens = [], 1, 0
                batch.append(trial)
    yield batch


def _tokens_to_read(group: Group) -> list[int]:
    """For each conversation, about how many it doesn't share with the one before it."""
    return [tokens_in(_unshared(*pair)) for pair in pairwise([(), *group])]


def _unshared(before: Conversation, conversation: Conversation) -> str:
    """Whole messages are compared first, since a long history is slow to compare by letters."""
    same = sum(takewhile(bool, map(eq, before, conversation)))
    old, new = ("".join(m.content for m in each[same:]) for each in (before, conversation))
    return new.removeprefix(commonprefix([old, new]))  # noqa: RUF071 (not paths)


def _prefix_groups(plan: Plan, stored: Stored) -> Iterator[Group]:
    """One group for each language and experience, a language at a time."""
    by_language: dict[str, dict[str, Group]] = defaultdict(lambda: defaultdict(dict))
    for study, cells in plan.cells.items():
        for cell in cells:
            if count_missing(cell, stored):
                group = by_language[cell.key["language"]][cell.key.get("experience_id", "")]
                group.setdefault(cell.prompts[0].messages, []).append((study, cell))
    for groups in by_language.values():
        yield from groups.values()


def _missing_trials(cells: Iterable[tuple[Study, Cell]], stored: Stored) -> Iterator[Trial]:
    for study, cell in cells:
        for sample in missing_samples(cell, stored):
            yield Trial(study, cell, sample)
