"""Splitting work so that memory stays bounded, however much is asked at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local.tree import shared_length


class Job(NamedTuple):
    """Sorts by prompt, which puts prompts with a shared beginning side by side."""

    prompt: Tokens
    max_tokens: int  # 0 when only the first token's probabilities are wanted.
    request: int


@dataclass(frozen=True)
class Limits:
    cached_tokens: int  # Bounds keys and values.
    rows: int  # Bounds the logits.


class _Size(NamedTuple):
    last: Tokens = ()
    prompts: int = 0
    trunk: int = 0
    longest: int = 0
    written: int = 0
    rows: int = 0

    def plus(self, job: Job) -> Self:
        grown = self._replace(written=self.written + job.max_tokens, rows=self.rows + 1)
        if job.prompt == self.last:
            return grown
        shared = shared_length(self.last, job.prompt)
        return grown._replace(
            last=job.prompt,
            prompts=self.prompts + 1,
            trunk=min(self.trunk, shared) if self.prompts else len(job.prompt),
            longest=max(self.longest, len(job.prompt)),
        )

    def fits(self, limits: Limits) -> bool:
        cached = self.trunk + self.prompts * (self.longest - self.trunk) + self.written
        return self.rows <= limits.rows and cached <= limits.cached_tokens


def chunks(jobs: Iterable[Job], limits: Limits) -> Iterator[list[Job]]:
    chunk: list[Job] = []
    size = _Size()
    for job in sorted(jobs):
        size = size.plus(job)
        if chunk and not size.fits(limits):
            yield chunk
            chunk, size = [], _Size().plus(job)
        chunk.append(job)
    if chunk:
        yield chunk
