"""Wrap any backend to raise each token limit, so that the model can reason before it answers."""

from collections.abc import Sequence
from dataclasses import replace

from wellbeing.backends.protocol import Backend, Failure, Provenance, Reply, Request


class Thinking:
    # The first token belongs to the reasoning, so its probabilities say nothing about the answer.
    weighs_options = False

    def __init__(self, backend: Backend, tokens: int) -> None:
        self._backend, self._tokens = backend, tokens
        self.batch_limits = backend.batch_limits

    @property
    def provenance(self) -> Provenance:
        inner = self._backend.provenance
        return replace(inner, sampling={**inner.sampling, "thinking_tokens": self._tokens})

    @property
    def takes_tools(self) -> bool:
        return self._backend.takes_tools

    @property
    def unset(self) -> Sequence[str]:
        return self._backend.unset

    def prepare(self) -> None:
        self._backend.prepare()

    def answer(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        return self._backend.answer(list(map(self._with_higher_limit, requests)))

    def close(self) -> None:
        self._backend.close()

    def _with_higher_limit(self, request: Request) -> Request:
        limit = request.prompt.max_tokens + self._tokens
        return request._replace(prompt=request.prompt._replace(max_tokens=limit))
