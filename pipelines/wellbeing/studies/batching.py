"""Cutting the missing trials into batches that keep shared prefixes together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wellbeing.backends.protocol import Appetite, Message
from wellbeing.studies.plan import Plan, Stored, count_missing, missing_samples
from wellbeing.studies.study import Cell, Study, Trial

Conversation = tuple[Message, ...]
# The cells, of whichever studies, that open with each conversation.
Group = dict[Conversation, list[tuple[Study, Cell]]]


def batches(plan: Plan, stored: Stored, appetite: Appetite) -> Iterator[list[Trial]]:
    for batch in _filled(plan, stored, appetite):
        if appetite.lone_conversations:
            yield from ([trial] for trial in batch if trial.cell.later_wording)
            batch = [trial for trial in batch if not trial.cell.later_wording]
        if batch:
            yield batch


def _filled(plan: Plan, stored: Stored, appetite: Appetite) -> Iterator[list[Trial]]:
    """A group is split only where it is too large for a batch of its own."""
    batch: list[Trial] = []
    prompts = 0
    for group in _prefix_groups(plan, stored):
        trials = sum(count_missing(cell, stored) for cells in group.values() for _, cell in cells)
        if batch and (
            prompts + len(group) > appetite.prompts or len(batch) + trials > appetite.requests
        ):
            yield batch
            batch, prompts = [], 0
        for cells in group.values():
            if prompts == appetite.prompts:
                yield batch
                batch, prompts = [], 0
            prompts += 1
            for trial in _missing_trials(cells, stored):
                if len(batch) == appetite.requests:
                    yield batch
                    batch, prompts = [], 1
                batch.append(trial)
    yield batch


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
