"""A progress bar whose time left allows for some prompts being far longer than others."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Self

from tqdm import tqdm

from wellbeing.backends.protocol import Message
from wellbeing.studies.plan import Plan, Stored, count_missing
from wellbeing.studies.study import Cell, Trial

# Roughly true of every script, unlike characters per token.
BYTES_PER_TOKEN = 2
SECONDS_BETWEEN_LOG_LINES = 15


class Progress:
    def __init__(self, plan: Plan, stored: Stored) -> None:
        missing = {
            cell: count_missing(cell, stored) for cells in plan.cells.values() for cell in cells
        }
        # A prompt is read once, however many trials start with it.
        self._readers: Counter[tuple[Message, ...]] = Counter()
        for cell, trials in missing.items():
            self._readers[cell.prompts[0].messages] += trials
        self._cost = {cell: self._tokens_per_trial(cell) for cell in missing if missing[cell]}
        self._planned = sum(cell.samples for cell in missing)
        self._done = self._planned - sum(missing.values())
        self._bar = tqdm(
            total=sum(cost * missing[cell] for cell, cost in self._cost.items()),
            desc=self._count(),
            bar_format="{percentage:3.0f}%|{bar}| {desc} [{elapsed}, {remaining} left]",
            smoothing=0,
            mininterval=0.1 if sys.stderr.isatty() else SECONDS_BETWEEN_LOG_LINES,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def advance(self, trials: Sequence[Trial]) -> None:
        self._done += len(trials)
        self._bar.set_description_str(self._count(), refresh=False)
        self._bar.update(sum(self._cost[trial.cell] for trial in trials))

    def _tokens_per_trial(self, cell: Cell) -> int:
        prompt = cell.prompts[0]
        read = sum(len(message.content.encode()) for message in prompt.messages) // BYTES_PER_TOKEN
        return read // self._readers[prompt.messages] + prompt.max_tokens

    def _count(self) -> str:
        return f"{self._done:,} of {self._planned:,} trials"
