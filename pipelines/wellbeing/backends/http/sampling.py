"""Get every sample of a prompt, in as few requests as the server allows."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wellbeing.backends.http.client import Client
from wellbeing.backends.http.dialect import Dialect
from wellbeing.backends.http.errors import RejectedError
from wellbeing.backends.http.retry import RetriesExhaustedError
from wellbeing.backends.protocol import Failure, Prompt, Reply, Request
from wellbeing.backends.reasoning import shows_reasoning
from wellbeing.vocabulary import Finish

# Results are stored by request index as they arrive, so that stopping early loses none.
Results = dict[int, Reply | Failure]
# Each sample is a request's index and its seed.
Samples = Sequence[tuple[int, int]]


class Sampler:
    def __init__(self, dialect: Dialect, client: Client) -> None:
        self._dialect, self._client = dialect, client

    async def answer(self, requests: Sequence[Request], results: Results) -> None:
        by_prompt = defaultdict(list)
        for index, request in enumerate(requests):
            by_prompt[request.prompt].append((index, request.seed))
        async with asyncio.TaskGroup() as tasks:
            for prompt, samples in by_prompt.items():
                self._schedule(prompt, samples, results, tasks)

    def _schedule(
        self, prompt: Prompt, samples: Samples, results: Results, tasks: asyncio.TaskGroup
    ) -> None:
        # vLLM refuses several greedy choices.
        size = self._dialect.most_choices if prompt.temperature and not prompt.options else 1
        for start in range(0, len(samples), size):
            tasks.create_task(self._sample(prompt, samples[start : start + size], results, tasks))

    async def _sample(
        self, prompt: Prompt, samples: Samples, results: Results, tasks: asyncio.TaskGroup
    ) -> None:
        """Request the samples with the first one's seed, then request any that are missing."""
        # A server seeds further choices with seed + 1, seed + 2 and so on.
        indexes = [index for index, _ in samples]
        answers: Sequence[Reply | Failure]
        try:
            replies = await self._client.ask(prompt, samples[0][1], len(samples))
            answers = [_checked(prompt, reply) for reply in replies]
        except (RejectedError, RetriesExhaustedError) as error:
            answers = [Failure(str(error))] * len(samples)
        results.update(zip(indexes, answers, strict=False))
        self._schedule(prompt, samples[len(answers) :], results, tasks)


def _checked(prompt: Prompt, reply: Reply) -> Reply | Failure:
    """Fail a request for probabilities unless it got those of the answer's first token."""
    if not prompt.options or reply.finish is Finish.OVERFLOW:
        return reply
    if reply.finish is Finish.REFUSAL and not reply.probabilities:
        # A content filter would block a retry too, so every option gets probability 0.
        return replace(reply, probabilities=(0.0,) * len(prompt.options))
    if not reply.probabilities or shows_reasoning(reply):
        return Failure("no probabilities for the answer's first token")
    return reply
