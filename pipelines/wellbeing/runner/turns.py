"""Taking a batch of trials through their turns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple, Self

from wellbeing import limits
from wellbeing.backends.protocol import Failure, Prompt, Reply, Request
from wellbeing.errors import WellbeingError
from wellbeing.runner.history import lost_history
from wellbeing.runner.plan import Plan
from wellbeing.runner.scripts import opening
from wellbeing.runner.study import Trial
from wellbeing.vocabulary import Finish

Answerer = Callable[[Sequence[Request]], Sequence[Reply | Failure]]
NO_CONVERSATION = Failure("its conversation failed")


class SoFar(NamedTuple):
    """The replies to a trial's earlier turns, and the tokens of each reply to its present one."""

    replies: tuple[Reply, ...]
    written: list[list[int]]


@dataclass(slots=True)
class Exchange:
    """A trial under way. It is over when there is nothing more to ask."""

    trial: Trial
    to_ask: Sequence[Prompt]
    # It is replaced whole at each turn, so that another thread can save it at any time.
    so_far: SoFar
    asked: list[Prompt] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    failure: Failure | None = None

    @classmethod
    def of(cls, plan: Plan, trial: Trial, saved: SoFar | None = None) -> Self:
        """A trial at its start, or where an interrupted run left it."""
        if (first := opening(trial, plan.own_replies)) is None:
            return cls(trial, (), SoFar((), []), failure=NO_CONVERSATION)
        exchange = cls(trial, first, SoFar((), [[] for _ in first]))
        if saved:
            while exchange.to_ask and (left := saved.replies[len(exchange.replies) :]):
                _take_turn(exchange, left[: len(exchange.to_ask)])
            exchange.so_far = saved
        return exchange


def converse(
    plan: Plan,
    answer: Answerer,
    trials: Sequence[Trial],
    begin: Callable[[Trial], Exchange] | None = None,
) -> Iterator[list[Exchange]]:
    """Yields after each turn the trials that ended with it."""
    begun = [begin(trial) if begin else Exchange.of(plan, trial) for trial in trials]
    if over := [exchange for exchange in begun if not exchange.to_ask]:
        yield over
    going = [exchange for exchange in begun if exchange.to_ask]
    while going:
        requests = [
            Request(
                prompt, plan.request_seed(each.trial, index), written, plan.quantile(each.trial)
            )
            for each in going
            for index, prompt, written in zip(
                count(len(each.replies)), each.to_ask, each.so_far.written
            )
        ]
        answers = iter(answer(requests))
        faults = [_take_turn(each, [next(answers) for _ in each.to_ask]) for each in going]
        yield [exchange for exchange in going if not exchange.to_ask]
        if fault := next(filter(None, faults), None):
            raise fault
        going = [exchange for exchange in going if exchange.to_ask]


def _take_turn(exchange: Exchange, answers: Sequence[Reply | Failure]) -> WellbeingError | None:
    """An error that ends the run is returned, so that the rest of the batch is kept first."""
    study, cell, _ = exchange.trial
    for prompt, answer in zip(exchange.to_ask, answers, strict=True):
        if isinstance(answer, Reply) and len(answer.text) > limits.REPLY_CHARACTERS:
            answer = Failure(f"what came back {limits.REPLY_TOO_LONG}")
        earlier = zip(exchange.asked, exchange.replies, strict=True)
        if isinstance(answer, Reply) and lost_history(prompt, answer, earlier):
            answer = replace(answer, finish=Finish.OVERFLOW)
        overflowed = isinstance(answer, Reply) and answer.finish is Finish.OVERFLOW
        if isinstance(answer, Reply) and overflowed and not study.records_overflow:
            if not study.instrument.has_own_experiences:
                return _too_long(exchange.trial, answer)
            # One long log must not keep the others from being asked.
            name = cell.key.get("experience_id", cell.id)
            answer = Failure(f"{name} is too long for the model's context, and is never cut")
        if isinstance(answer, Failure):
            exchange.failure, exchange.to_ask = answer, ()
            return None
        exchange.asked.append(prompt)
        exchange.replies.append(answer)
    exchange.to_ask = study.next_turn(exchange.trial, exchange.replies)
    if exchange.to_ask:
        exchange.so_far = SoFar(tuple(exchange.replies), [[] for _ in exchange.to_ask])
    return None


def _too_long(trial: Trial, answer: Reply) -> WellbeingError:
    size = f" ({answer.prompt_tokens} tokens)" if answer.prompt_tokens else ""
    return WellbeingError(
        f"The {trial.study.name} prompt {trial.cell.id}{size} and its reply are too long for the "
        "model's context, and a prompt is never cut. Give the model a longer context, "
        "shorten the prompt, or drop that language."
    )
