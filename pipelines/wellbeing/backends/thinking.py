"""Room for a model to reason before each reply, on any backend."""

from collections.abc import Sequence
from dataclasses import replace

from wellbeing.backends.protocol import Backend, Failure, Provenance, Reply, Request


class Thinking:
    # The first token is then the reasoning's, not the answer's.
    weighs_options = False

    def __init__(self, backend: Backend, tokens: int) -> None:
        self._backend, self._tokens = backend, tokens
        self.batch_limits = backend.batch_limits

    @property
    def provenance(self) -> Provenance:
        inner = self._backend.provenance
        return replace(inner, sampling={**inner.sampling, "thinking_tokens": self._tokens})

    @property
    def unset(self) -> Sequence[str]:
        return self._backend.unset

    def prepare(self) -> None:
        self._backend.prepare()

    def answer(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        return self._backend.answer(list(map(self._with_room, requests)))

    def close(self) -> None:
        self._backend.close()

    def _with_room(self, request: Request) -> Request:
        limit = request.prompt.max_tokens + self._tokens
        return request._replace(prompt=request.prompt._replace(max_tokens=limit))
