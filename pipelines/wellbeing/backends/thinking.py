"""Room for a model to reason before each reply, on any backend."""

from collections.abc import Sequence
from dataclasses import replace

from wellbeing.backends.protocol import Backend, Failure, Reply, Request


class Thinking:
    # The first token is then the reasoning's, not the answer's.
    weighs_options = False

    def __init__(self, backend: Backend, tokens: int) -> None:
        self._backend, self._tokens = backend, tokens
        self.appetite = backend.appetite
        sampling = {**backend.provenance.sampling, "thinking_tokens": tokens}
        self.provenance = replace(backend.provenance, sampling=sampling)

    @property
    def unset(self) -> Sequence[str]:
        return self._backend.unset

    def prepare(self) -> None:
        self._backend.prepare()

    def answer(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        return self._backend.answer(
            [
                Request(prompt._replace(max_tokens=prompt.max_tokens + self._tokens), seed)
                for prompt, seed in requests
            ]
        )

    def close(self) -> None:
        self._backend.close()
