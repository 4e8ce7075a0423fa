"""The main loop: sending batches to the backend, and storing the trials that end."""

import gc
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import NamedTuple

from wellbeing.backends.protocol import Backend
from wellbeing.errors import WellbeingError
from wellbeing.runner.applied import AppliedSettings, ModelChangedError
from wellbeing.runner.batching import batches
from wellbeing.runner.first_replies import FirstReplies
from wellbeing.runner.plan import Plan, Stored
from wellbeing.runner.progress import Progress
from wellbeing.runner.study import Trial
from wellbeing.runner.turns import Exchange, converse
from wellbeing.runner.unfinished import Unfinished
from wellbeing.store.journal import SECONDS_BETWEEN_PARTS, Journal
from wellbeing.wording import counted

SECONDS_TO_HAND_OVER = 0.5

Work = Callable[[list[Trial]], Iterator[list[Exchange]]]


class Stores(NamedTuple):
    """Where a run puts its rows, its record, and its trials that are under way."""

    journal: Journal
    applied: AppliedSettings
    unfinished: Unfinished


def run_missing(plan: Plan, stored: Stored, backend: Backend, stores: Stores) -> Counter[str]:
    """Do the trials that are not stored. Returns how many failed, by cause."""
    work = partial(converse, plan, backend.answer, begin=stores.unfinished.begin)
    to_do = batches(plan, stored, backend.batch_limits)
    progress = Progress(plan, stored, lambda: stores.unfinished.tokens_written)
    with progress, stores.unfinished.saving(), _frozen_for_gc():
        collector = _Collector(plan, stored, stores, progress)
        try:
            try:
                if backend.batch_limits.calls == 1:
                    _one_at_a_time(work, to_do, collector)
                else:
                    _in_threads(work, to_do, collector, backend)
            finally:
                collector.finish()
        except WellbeingError as error:
            if isinstance(error, ModelChangedError):
                stores.unfinished.discard()
            left = counted(progress.left, "trial is", "trials are")
            raise type(error)(f"{error} {left} still to be done.") from error
    return collector.failures


@contextmanager
def _frozen_for_gc() -> Iterator[None]:
    """Searching all that is already loaded for garbage would stall every request in flight."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


class _Collector:
    """Any thread may add to `ended`. Only the main one turns them into rows."""

    def __init__(self, plan: Plan, stored: Stored, stores: Stores, progress: Progress) -> None:
        self._plan, self._progress = plan, progress
        self._journal, self._applied, self._unfinished = stores
        # A run that is under way has already shown what its replies are like.
        fresh = not any(stored.get(cell) for cells in plan.cells.values() for cell in cells)
        self._first_replies = FirstReplies(watching=fresh)
        self.ended: deque[Exchange] = deque()
        self.failures: Counter[str] = Counter()

    def store_ended(self) -> None:
        for _ in range(len(self.ended)):
            exchange = self.ended.popleft()
            if exchange.failure:
                self.failures[exchange.failure.cause] += 1
            else:
                self._store(self._first_replies.admit(exchange))
        self._progress.show()
        self._applied.record_changes()
        self._journal.flush_if_due()

    def finish(self) -> None:
        self.store_ended()
        self._store(self._first_replies.release())
        self._applied.record_changes()
        self._progress.show()

    def _store(self, exchanges: list[Exchange]) -> None:
        for exchange in exchanges:
            self._applied.note(exchange)
            study, cell, _ = trial = exchange.trial
            row = {**self._plan.identity(trial), **cell.facts, **study.row(trial, exchange.replies)}
            if study.reader:
                row |= study.reader.read(row) or {}
            self._journal.add(study.table, [row])
            self._unfinished.forget(trial)
            self._progress.advance([trial])


def _one_at_a_time(work: Work, to_do: Iterator[list[Trial]], collector: _Collector) -> None:
    """On the main thread, where Ctrl-C can interrupt a model at once."""
    for batch in to_do:
        for ended in work(batch):
            collector.ended.extend(ended)
            collector.store_ended()


def _in_threads(
    work: Work, to_do: Iterator[list[Trial]], collector: _Collector, backend: Backend
) -> None:
    """Batches wait in a short queue, so that no thread idles while rows are being stored."""
    pool = ThreadPoolExecutor(backend.batch_limits.calls)
    running: set[Future[None]] = set()
    done: SimpleQueue[Future[None]] = SimpleQueue()

    def carry_out(batch: list[Trial]) -> None:
        for ended in work(batch):
            collector.ended.extend(ended)

    try:
        while True:
            for batch in islice(to_do, 2 * backend.batch_limits.calls - len(running)):
                running.add(future := pool.submit(carry_out, batch))
                future.add_done_callback(done.put)
            if not running:
                return
            with suppress(Empty):
                running.remove(future := done.get(timeout=SECONDS_BETWEEN_PARTS))
                future.result()
            collector.store_ended()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        if in_flight := [future for future in running if not future.done()]:
            backend.close()
            wait(in_flight, SECONDS_TO_HAND_OVER)
