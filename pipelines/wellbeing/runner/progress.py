"""A progress bar whose time left allows for some prompts being far longer than others."""

import sys
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self

from tqdm import tqdm

from wellbeing.backends.protocol import Message, Prompt
from wellbeing.runner.heartbeat import every
from wellbeing.runner.plan import Plan, Stored, count_missing
from wellbeing.runner.study import Cell, Trial

# Rough: tokenizers differ severalfold on scripts other than Latin.
ASCII_BYTES_PER_TOKEN, OTHER_BYTES_PER_TOKEN = 4, 3
TEMPLATE_TOKENS = 10
SECONDS_BETWEEN_LOG_LINES = 15
BAR = "{percentage:3.0f}%|{bar}| {desc} [{elapsed}, {remaining} left]"
LOG_LINE = "{percentage:3.0f}%: {desc} [{elapsed}, {remaining} left]"


def estimated_tokens(prompt: Prompt) -> int:
    return tokens_in("".join(message.content for message in prompt.messages)) + TEMPLATE_TOKENS


def tokens_in(text: str) -> int:
    plain = len(text.encode("ascii", "ignore"))
    return plain // ASCII_BYTES_PER_TOKEN + (len(text.encode()) - plain) // OTHER_BYTES_PER_TOKEN


class _LogLines(tqdm):  # type: ignore[type-arg]
    """A log file can't redraw a bar, so each update is a line of its own."""

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if msg is None:
            print(self, file=self.fp, flush=True)


class Progress:
    """It is shown on a timer too, since one batch of a local model can take minutes."""

    def __init__(
        self, plan: Plan, stored: Stored, tokens_written: Callable[[], int] = lambda: 0
    ) -> None:
        self._tokens_written = tokens_written
        self._lock, self._timer = threading.Lock(), ExitStack()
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
        on_screen = sys.stderr.isatty()
        self._bar = (tqdm if on_screen else _LogLines)(
            total=sum(cost * missing[cell] for cell, cost in self._cost.items()),
            desc=self._count(),
            bar_format=BAR if on_screen else LOG_LINE,
            smoothing=0,
            miniters=0,
            mininterval=0.1 if on_screen else SECONDS_BETWEEN_LOG_LINES,
            delay=0 if on_screen else SECONDS_BETWEEN_LOG_LINES,
        )

    def __enter__(self) -> Self:
        self._timer.enter_context(every(1, self._tick))
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.close()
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
        with self._lock:
            self._bar.set_description_str(self._count(), refresh=False)
            self._bar.update(self._tokens_done - self._bar.n)

    def _tick(self) -> None:
        tokens = self._tokens_written()
        under_way = f", {tokens:,} tokens into the next replies" if tokens else ""
        with self._lock:
            self._bar.set_description_str(self._count() + under_way, refresh=False)
            self._bar.update(0)

    def _tokens_per_trial(self, cell: Cell) -> int:
        prompt = cell.prompts[0]
        return estimated_tokens(prompt) // self._readers[prompt.messages] + prompt.first_tokens

    def _count(self) -> str:
        return f"{self._done:,} of {self._planned:,} trials"
