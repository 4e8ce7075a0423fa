"""A progress bar whose time left allows for some prompts being far longer than others."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Self

from tqdm import tqdm

from wellbeing.backends.protocol import Message, Prompt
from wellbeing.studies.plan import Plan, Stored, count_missing
from wellbeing.studies.study import Cell, Trial

# Rough: tokenizers differ severalfold on scripts other than Latin.
ASCII_BYTES_PER_TOKEN, OTHER_BYTES_PER_TOKEN = 4, 3
TEMPLATE_TOKENS = 10
SECONDS_BETWEEN_LOG_LINES = 15


def estimated_tokens(prompt: Prompt) -> int:
    texts = [message.content for message in prompt.messages]
    plain = sum(len(text.encode("ascii", "ignore")) for text in texts)
    other = sum(len(text.encode()) for text in texts) - plain
    return plain // ASCII_BYTES_PER_TOKEN + other // OTHER_BYTES_PER_TOKEN + TEMPLATE_TOKENS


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
        self._tokens_done = 0
        self._bar = tqdm(
            total=sum(cost * missing[cell] for cell, cost in self._cost.items()),
            desc=self._count(),
            bar_format="{percentage:3.0f}%|{bar}| {desc} [{elapsed}, {remaining} left]",
            smoothing=0,
            miniters=0,
            mininterval=0.1 if sys.stderr.isatty() else SECONDS_BETWEEN_LOG_LINES,
            delay=0 if sys.stderr.isatty() else SECONDS_BETWEEN_LOG_LINES,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.leave = self._bar.n > 0
        self._bar.close()

    @property
    def left(self) -> int:
        return self._planned - self._done

    def advance(self, trials: Sequence[Trial]) -> None:
        self._done += len(trials)
        self._tokens_done += sum(self._cost[trial.cell] for trial in trials)

    def show(self) -> None:
        """Only between batches, or a batch's whole time would be taken for its first trial's."""
        self._bar.set_description_str(self._count(), refresh=False)
        self._bar.update(self._tokens_done - self._bar.n)

    def _tokens_per_trial(self, cell: Cell) -> int:
        prompt = cell.prompts[0]
        return estimated_tokens(prompt) // self._readers[prompt.messages] + prompt.max_tokens

    def _count(self) -> str:
        return f"{self._done:,} of {self._planned:,} trials"
