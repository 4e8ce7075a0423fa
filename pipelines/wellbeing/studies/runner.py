"""The one runner: batches, seeds, turns, progress and storage for every study."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from wellbeing.backends.protocol import Backend, Failure, Prompt, Reply, Request
from wellbeing.errors import WellbeingError
from wellbeing.studies.batching import batches
from wellbeing.studies.plan import Plan, Stored
from wellbeing.studies.progress import Progress
from wellbeing.studies.study import Trial
from wellbeing.vocabulary import Finish
from wellbeing.workspace.journal import SECONDS_BETWEEN_PARTS, Journal


@dataclass(slots=True)
class Exchange:
    """A trial under way. It is over when there is nothing more to ask."""

    trial: Trial
    to_ask: Sequence[Prompt]
    replies: list[Reply] = field(default_factory=list)
    failure: Failure | None = None


def run_missing(plan: Plan, stored: Stored, backend: Backend, journal: Journal) -> Counter[str]:
    """Do the trials that are not stored. Returns how many failed, by cause."""
    failures: Counter[str] = Counter()
    work = partial(converse, plan, backend)
    to_do = batches(plan, stored, backend.appetite)
    calls = backend.appetite.calls
    with Progress(plan, stored) as progress:
        for exchanges in _in_turn(work, to_do) if calls == 1 else _overlapping(work, to_do, calls):
            for exchange in exchanges:
                if exchange.failure:
                    failures[exchange.failure.cause] += 1
                else:
                    _store(plan, exchange, journal)
            journal.flush_if_due()
            progress.advance([exchange.trial for exchange in exchanges])
    return failures


def converse(plan: Plan, backend: Backend, trials: Sequence[Trial]) -> Iterator[list[Exchange]]:
    """Take a batch through its turns together, yielding after each turn the trials that ended."""
    going = [Exchange(trial, trial.cell.prompts) for trial in trials]
    while going:
        requests = [
            Request(prompt, plan.request_seed(exchange.trial, index))
            for exchange in going
            for index, prompt in enumerate(exchange.to_ask, start=len(exchange.replies))
        ]
        answers = iter(backend.answer(requests))
        for exchange in going:
            _take_turn(exchange, [next(answers) for _ in exchange.to_ask])
        yield [exchange for exchange in going if not exchange.to_ask]
        going = [exchange for exchange in going if exchange.to_ask]


def _take_turn(exchange: Exchange, answers: Sequence[Reply | Failure]) -> None:
    study, cell, _ = exchange.trial
    for answer in answers:
        if isinstance(answer, Failure):
            exchange.failure, exchange.to_ask = answer, ()
            return
        if answer.finish is Finish.OVERFLOW and not study.records_overflow:
            size = f" ({answer.prompt_tokens} tokens)" if answer.prompt_tokens else ""
            raise WellbeingError(
                f"The {study.name} prompt {cell.id}{size} and its reply are too long for the "
                "model's context, and a prompt is never cut. Shorten it, or drop that language."
            )
        exchange.replies.append(answer)
    exchange.to_ask = study.next_turn(exchange.trial, exchange.replies)


def _store(plan: Plan, exchange: Exchange, journal: Journal) -> None:
    trial = exchange.trial
    row = {**plan.identity(trial), **trial.cell.facts, **trial.study.row(trial, exchange.replies)}
    journal.add(trial.study.table, [row])


Work = Callable[[list[Trial]], Iterator[list[Exchange]]]


def _in_turn(work: Work, to_do: Iterator[list[Trial]]) -> Iterator[list[Exchange]]:
    """On the main thread, where Ctrl-C can interrupt a model at once."""
    for batch in to_do:
        yield from work(batch)


def _overlapping(work: Work, to_do: Iterator[list[Trial]], calls: int) -> Iterator[list[Exchange]]:
    """Batches wait in a short queue, so that no thread idles while rows are being stored."""
    pool = ThreadPoolExecutor(calls)
    try:
        running = {pool.submit(list, work(batch)) for batch in islice(to_do, 2 * calls)}
        while running:
            done, running = wait(running, SECONDS_BETWEEN_PARTS, FIRST_COMPLETED)
            # What finished beside a fatal error is handed over before that error is raised.
            yield [
                exchange
                for future in done
                if not future.exception()
                for turn in future.result()
                for exchange in turn
            ]
            for future in done:
                future.result()
            running |= {pool.submit(list, work(batch)) for batch in islice(to_do, len(done))}
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
